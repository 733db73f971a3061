package revisit

import (
	"net/http"
	"time"
	"unicode/utf8"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/clip"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

const maxValidatorBytes = 200

// New returns the record of a page that has been visited once.
func New(u *store.URL, now time.Time) *store.Revisit {
	return &store.Revisit{URLID: u.ID, Origin: u.Address.Origin(), Site: u.Address.Site(), VisitedAt: now}
}

// NoteReading takes in what a page says of itself.
func NoteReading(page *store.Revisit, u *store.URL, result *job.Result) {
	noteValidators(page, result)
	isStory := result.Page.GetKind() == furrowv1.PageKind_PAGE_KIND_ARTICLE || u.Reason == reason.Delivered
	page.Listing = page.Listing || !isStory || u.Address.IsFrontPage()
	if !page.Listing {
		return
	}
	isIndex, hasLinks := result.Reason == reason.Feed, len(result.Links) > 0
	page.Title = clip.Title(result.Page.GetHeadline())
	page.Feed = isIndex && hasLinks && result.Links[0].GetPlace() == furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY
	page.Anchor = page.Anchor || u.Depth() == 0 || u.Address.IsFrontPage()
	page.Promising = page.Promising || hasLinks && (isIndex || result.Verdict.GetRelevant())
}

func noteValidators(page *store.Revisit, result *job.Result) {
	page.ETag = result.Header.Get("ETag")
	page.LastModified = result.Header.Get("Last-Modified")
	page.Unverified = 0
	both := page.ETag + page.LastModified
	// A shell stays the same whatever its scripts put in it.
	if result.Rendered || len(both) > maxValidatorBytes || !utf8.ValidString(both) {
		page.ETag, page.LastModified = "", ""
	}
}

// Validators makes a request conditional, unless it is time for a plain one.
func Validators(page *store.Revisit) http.Header {
	header := http.Header{}
	if !Conditional(page) {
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
	if result.Status == http.StatusNotFound || result.Status == http.StatusGone {
		return true
	}
	sentHome := result.Reason == reason.Redirected && result.Redirect.Normalize().IsFrontPage()
	return !page.Listing && (sentHome || result.Reason == reason.NoIndex)
}
