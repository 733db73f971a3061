package crawl

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/weburl"
)

const (
	// provenYield is the number of articles from which a site is watched.
	provenYield = 3
	// A site is silent after silentGaps of its usual gaps between articles, and at least leastSilence
	// times max_revisit. While its usual gap is unknown, it takes firstSilence times max_revisit.
	silentGaps   = 10
	leastSilence = 3
	firstSilence = 14
	// A site has shrunk after shrunkRun articles in a row below shortShare of its usual length, which
	// takes leastTexts to know. After newNormal of them, that is its usual length.
	shortShare = 0.4
	shrunkRun  = 5
	leastTexts = 8
	newNormal  = 200
)

// siteOf returns the record of a site, which the settlement then saves.
func (r *run) siteOf(s *settlement, name string) (*store.Site, error) {
	if i := slices.IndexFunc(s.sites, func(site *store.Site) bool { return site.Name == name }); i >= 0 {
		return s.sites[i], nil
	}
	site, err := r.db.Site(r.record.ID, name)
	s.sites = append(s.sites, site)
	return site, err
}

// promote has a site watched, unless it is already or the user has decided otherwise.
func (s *settlement) promote(site *store.Site) bool {
	if site.Status != furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE {
		return false
	}
	site.Status, s.promoted = furrowv1.SourceStatus_SOURCE_STATUS_DISCOVERED, append(s.promoted, site)
	return true
}

func noteSeed(site *store.Site, entry *store.URL) {
	if site.Home = cmp.Or(site.Home, entry.Address.Origin()); entry.Depth() == 0 && site.Status == furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE {
		site.Status = furrowv1.SourceStatus_SOURCE_STATUS_SEED
	}
}

func noteRequest(site *store.Site, entry *store.URL, result *job.Result, now time.Time) {
	if site.Pages, site.VisitedAt = site.Pages+1, now; site.FirstVisitAt.IsZero() {
		site.FirstVisitAt = now
	}
	if result.Reason == furrowv1.Reason_REASON_DOWNLOAD {
		site.Downloads++
	}
	answered := result.Page != nil || result.Unchanged() || result.Reason == furrowv1.Reason_REASON_REDIRECTED
	if answered && site.Failure != "" && (site.FailingID == 0 || site.FailingID == entry.ID) {
		site.Failure, site.FailingID, site.Health = "", 0, furrowv1.SourceHealth_SOURCE_HEALTH_HEALTHY
	}
}

// noteFailure blames one page, or with no id the host.
func noteFailure(site *store.Site, urlID int64, why string) {
	site.Failure, site.FailingID, site.Health = clip(why, maxContextBytes), urlID, furrowv1.SourceHealth_SOURCE_HEALTH_FAILING
}

func (r *run) noteHostDown(entry *store.URL, why string) error {
	site, err := r.db.Site(r.record.ID, entry.Address.Site())
	// A dead host of images or adverts is no failure of the site that it belongs to.
	if noteSeed(site, entry); err != nil || entry.Address.Origin() != site.Home && entry.Depth() > 0 {
		return err
	}
	noteFailure(site, 0, entry.Address.Host+": "+why)
	return r.stage(func(t *store.Tx) { t.SaveSite(r.record.ID, site) })
}

// noteOutcome counts a newly read article for its site, and for the listing that led to it.
func (r *run) noteOutcome(s *settlement, result *job.Result) error {
	if s.judged == nil {
		return nil
	}
	site := s.sites[0]
	noteLength(site, int64(len(result.Page.GetText())))
	if s.judged.Verdict.GetRelevant() { // a copy shows as well as an original that the site is alive
		if site.LastArticleAt = r.db.Now(); s.entry.Fresh {
			site.FreshArticles++
		}
		if site.Health == furrowv1.SourceHealth_SOURCE_HEALTH_SILENT {
			site.Health = furrowv1.SourceHealth_SOURCE_HEALTH_HEALTHY
		}
	}
	if !s.judged.Delivered() {
		return nil
	}
	if site.Articles++; site.Articles >= provenYield && s.promote(site) {
		if err := r.addFrontPage(s); err != nil {
			return err
		}
	}
	return r.creditLead(s)
}

// addFrontPage gives a newly watched site a page to be watched at.
func (r *run) addFrontPage(s *settlement) error {
	address := weburl.URL{Scheme: s.entry.Address.Scheme, Host: s.entry.Address.Host, Path: "/"}
	if !r.settings.GetWatch() || address == s.entry.Address {
		return nil
	}
	front, err := r.pending(&s.found, address, s.entry.Depth(), s.entry.ID)
	if !wasRequested(front.Reason) && front.Reason != furrowv1.Reason_REASON_NOFOLLOW {
		front.Priority, front.Candidate.HopsSinceHit = freshPriority, 0
		r.admit(front)
	}
	return err
}

func noteLength(site *store.Site, length int64) {
	if site.Texts >= leastTexts && float64(length) < shortShare*float64(site.UsualLength) && site.ShortRun < newNormal {
		site.ShortRun++
	} else {
		if site.ShortRun == newNormal {
			site.Texts = 0
		}
		site.Texts, site.ShortRun = site.Texts+1, 0
		// One very long text must not make the ordinary ones look short.
		site.UsualLength += (min(length, cmp.Or(2*site.UsualLength, length)) - site.UsualLength) / min(site.Texts, 20)
	}
	switch {
	case site.Failure != "":
	case site.ShortRun >= shrunkRun:
		site.Health = furrowv1.SourceHealth_SOURCE_HEALTH_SHRUNK
	case site.Health == furrowv1.SourceHealth_SOURCE_HEALTH_SHRUNK:
		site.Health = furrowv1.SourceHealth_SOURCE_HEALTH_HEALTHY
	}
}

// noteQuiet takes in that one of a site's listings has been read and had nothing new.
func noteQuiet(site *store.Site, now time.Time, schedule frontier.Schedule) {
	limit := firstSilence * schedule.Max.Seconds()
	if site.FreshArticles >= provenYield {
		usualGap := site.LastArticleAt.Sub(site.FirstVisitAt).Seconds() / float64(site.FreshArticles)
		limit = max(leastSilence*schedule.Max.Seconds(), silentGaps*usualGap)
	}
	if site.Failure == "" && now.Sub(quietSince(site)).Seconds() > limit {
		site.Health = furrowv1.SourceHealth_SOURCE_HEALTH_SILENT
	}
}

func quietSince(site *store.Site) time.Time {
	return cmp.Or(site.LastArticleAt, site.FirstVisitAt)
}

// healthInWords is empty for a healthy site.
func healthInWords(site *store.Site) string {
	switch site.Health {
	case furrowv1.SourceHealth_SOURCE_HEALTH_SILENT:
		return "it answers, but has given no article since " + quietSince(site).UTC().Format("2006-01-02 15:04 MST")
	case furrowv1.SourceHealth_SOURCE_HEALTH_SHRUNK:
		return fmt.Sprintf("its latest articles are far shorter than its usual %d bytes: look for a paywall or a redesign", site.UsualLength)
	default:
		return site.Failure
	}
}
