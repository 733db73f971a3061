package revisit

import (
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const maxValidatorBytes = 200

// New returns the record of a page that has been visited once.
func New(u *store.URL, now time.Time) *store.Revisit {
	return &store.Revisit{URLID: u.ID, Origin: u.Location.Origin(), Site: u.Location.Site(), VisitedAt: now}
}

// NoteReading takes in what a page says of itself.
func NoteReading(page *store.Revisit, u *store.URL, result *job.Result) {
	noteValidators(page, result)
	isStory := result.Page.GetKind() == furrowv1.PageKind_PAGE_KIND_ARTICLE || u.Reason == reason.Delivered
	page.Listing = page.Listing || !isStory && !page.Stub || u.Location.IsFrontPage()
	if !page.Listing {
		return
	}
	isIndex, hasLinks := result.Reason == reason.Feed, len(result.Links) > 0
	page.Title = job.ClipTitle(result.Page.GetHeadline())
	page.Feed = isIndex && hasLinks && result.Links[0].GetPlace() == furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY
	page.Anchor = page.Anchor || u.Depth() == 0 || u.Location.IsFrontPage()
	page.Promising = page.Promising || hasLinks && (isIndex || result.Verdict.GetRelevant())
	page.SafetyNet = page.SafetyNet || isIndex && isSafetyNet(u, page.VisitedAt)
	noteStamps(page, result)
}

// isSafetyNet is true of a sitemap, and of a feed that a seed or a front page announces.
// A sitemap with an old date in its index is an archive, and is read again only if that date changes.
func isSafetyNet(u *store.URL, now time.Time) bool {
	const archiveAge = 60 * 24 * time.Hour
	return slices.ContainsFunc(u.Candidate.GetSightings(), func(s *pluginv1.Sighting) bool {
		if s.GetPlace() == furrowv1.LinkPlace_LINK_PLACE_SITEMAP {
			return s.GetPublishedAt() == nil || now.Sub(s.GetPublishedAt().AsTime()) < archiveAge
		}
		parent, err := weburl.Parse(s.GetParentUrl())
		return u.Depth() <= 1 || err == nil && parent.IsFrontPage()
	})
}

// IsStub is true of a new page that is no article on the topic, but may be the first lines of one.
func IsStub(u *store.URL, result *job.Result, now time.Time) bool {
	const maxBytes, maxAge = 600, 24 * time.Hour
	page := result.Page
	isShort := (u.Reason == reason.OffTopic || u.Reason == reason.Duplicate) && len(page.GetText()) < maxBytes
	isOfNoKind := page.GetKind() == furrowv1.PageKind_PAGE_KIND_OTHER || page.GetKindUncertain()
	isTooShort := u.Reason == reason.NotArticle && isOfNoKind
	isRecent := u.Fresh || now.Sub(admission.LikelyDate(u)) < maxAge || now.Sub(u.Published) < maxAge
	return (isShort || isTooShort) && isRecent && u.Depth() > 0 && !u.Location.IsFrontPage()
}

func noteValidators(page *store.Revisit, result *job.Result) {
	page.ETag = result.Header.Get("ETag")
	page.LastModified = result.Header.Get("Last-Modified")
	page.Unverified = 0
	both := page.ETag + page.LastModified
	// A rendered page's validators describe only its empty shell, which stays the same when the content changes.
	if result.Rendered || len(both) > maxValidatorBytes || !utf8.ValidString(both) {
		page.ETag, page.LastModified = "", ""
	}
}

// Validators makes a request conditional, unless it is time for a plain one.
func Validators(page *store.Revisit) http.Header {
	header := http.Header{}
	if !conditional(page) {
		return header
	}
	if page.ETag != "" {
		header.Set("If-None-Match", page.ETag)
	}
	if page.LastModified != "" {
		header.Set("If-Modified-Since", page.LastModified)
	}
	return header
}

// IsGone also knows the ways in which sites withdraw an article without saying 404.
func IsGone(page *store.Revisit, result *job.Result) bool {
	switch result.Status {
	case http.StatusNotFound, http.StatusGone, http.StatusUnavailableForLegalReasons:
		return true
	}
	sentHome := result.Reason == reason.Redirected && result.Redirect.Normalize().IsFrontPage()
	return !page.Listing && (sentHome || result.Reason == reason.NoIndex || result.Locked)
}
