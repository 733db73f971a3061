// Package explain says what became of a URL, and why.
package explain

import (
	"slices"
	"strconv"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const maxPathLength = 1000

// URL explains one URL in one crawl.
func URL(db *store.Store, crawl *store.Crawl, url weburl.URL) (*furrowv1.Explanation, error) {
	url = url.Normalize()
	explanation := &furrowv1.Explanation{Crawl: crawl.Name, Url: url.String()}
	known, err := db.Committed(crawl.ID).FindURL(url)
	if err != nil {
		return nil, err
	}
	if known == nil {
		explanation.NearUrls, err = nearURLs(db, crawl.ID, url)
		if err != nil {
			return nil, err
		}
		refusal, err := whyUnknown(db, crawl.ID, url)
		explanation.Reason = refusal.Reason
		explanation.Detail = reason.InWords(refusal.Reason, refusal.Detail)
		return explanation, err
	}
	explanation.Reason = known.Reason
	explanation.Detail = reason.InWords(known.Reason, known.Detail)
	if known.Reason == reason.Redirected {
		explanation.RedirectsTo = known.RedirectsTo.String()
	}
	mark, err := db.Committed(crawl.ID).MarkAt(url.String())
	if err != nil {
		return nil, err
	}
	if mark.GetRelevant() {
		explanation.Detail += "; marked as on topic"
	} else if mark != nil {
		explanation.Detail += "; marked as off topic"
	}
	if mark.GetTeacher() != "" {
		explanation.Detail += " by the model " + mark.GetTeacher()
	}
	explanation.Path, err = pathTo(db.Committed(crawl.ID), known)
	if err != nil {
		return nil, err
	}
	profile, err := db.Committed(crawl.ID).Profile(admission.ProfileHost(url))
	if err != nil {
		return nil, err
	}
	explanation.SiteProfile = sources.DescribeProfile(profile)
	stored, err := db.Committed(crawl.ID).ArticleAt(known.ID)
	switch {
	case stored == nil:
	case stored.Verdict.GetRelevant():
		explanation.ArticleId = strconv.FormatInt(stored.ID, 10)
	default:
		explanation.RejectedId = strconv.FormatInt(stored.ID, 10)
	}
	return explanation, err
}

// pathTo lists the URLs on the way from a seed.
func pathTo(db store.Committed, u *store.URL) (path []string, err error) {
	for u != nil && len(path) < maxPathLength {
		path = append(path, u.Location.String())
		u, err = db.URL(u.ParentID)
	}
	slices.Reverse(path)
	return path, err
}

func whyUnknown(db *store.Store, crawlID int64, url weburl.URL) (admission.Refusal, error) {
	expired, err := db.Committed(crawlID).Expired(url)
	if expired || err != nil {
		return admission.Refusal{Reason: reason.Expired}, err
	}
	given, err := db.Settings(crawlID)
	if err != nil {
		return admission.Refusal{}, err
	}
	rules, err := admission.Load(db, crawlID, settings.WithDefaults(given), &admission.Traps{})
	if err != nil {
		return admission.Refusal{}, err
	}
	return rules.Admit(store.NewURL(url, 1, 0)), nil
}
