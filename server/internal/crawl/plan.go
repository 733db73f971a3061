package crawl

import (
	"cmp"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/weburl"
)

// planFor says when a page of a site is next visited. Listings are only if the site is watched.
func planFor(site *store.Site, schedule frontier.Schedule) func(*store.Revisit) time.Time {
	return func(page *store.Revisit) time.Time {
		if page.Listing && !site.Watched() {
			return time.Time{}
		}
		return schedule.Due(page)
	}
}

func (r *run) plan(s *settlement, site *store.Site, page *store.Revisit) {
	page.DueAt = planFor(site, r.rules.Schedule)(page)
	s.plans = append(s.plans, page)
}

func newRevisit(entry *store.URL, now time.Time) *store.Revisit {
	return &store.Revisit{URLID: entry.ID, Origin: entry.Address.Origin(), Site: entry.Address.Site(), VisitedAt: now}
}

func isFrontPage(address weburl.URL) bool {
	return address.Path == "/" && address.Query == ""
}

// planFirst decides whether a page is to be visited again: a listing for its new links,
// an article for its edits, and in a watching crawl an address that could not be reached.
func (r *run) planFirst(s *settlement, result *job.Result) {
	entry, site := s.entry, s.sites[0]
	page := cmp.Or(s.revisit, newRevisit(entry, time.Time{}))
	page.VisitedAt = r.db.Now()
	switch isSeed := entry.Depth() == 0; {
	case wasRead(entry.Reason):
		page.History = store.History{}
		if noteReading(page, entry, result); !page.Listing && entry.Reason != furrowv1.Reason_REASON_DELIVERED {
			return
		}
	case isSeed && slices.Contains(worthWarning(), entry.Reason):
		page.Listing, page.Anchor, page.Failures = true, true, page.Failures+1
		noteFailure(site, entry.ID, entry.Address.String()+": "+inWords(entry.Reason, entry.Detail))
		if !r.settings.GetWatch() { // the next run takes up failed addresses anyway
			return
		}
	case r.settings.GetWatch() && !entry.Waiting() && result.Retryable():
		page.Failures++
	default:
		return
	}
	r.plan(s, site, page)
}

// noteReading takes in what a page says of itself.
func noteReading(page *store.Revisit, entry *store.URL, result *job.Result) {
	const maxValidatorBytes = 200
	page.ETag, page.LastModified = result.Header.Get("ETag"), result.Header.Get("Last-Modified")
	// A shell stays the same whatever its scripts put in it.
	if both := page.ETag + page.LastModified; result.Rendered || len(both) > maxValidatorBytes || !utf8.ValidString(both) {
		page.ETag, page.LastModified = "", ""
	}
	page.Unverified = 0
	isStory := result.Page.GetKind() == furrowv1.PageKind_PAGE_KIND_ARTICLE || entry.Reason == furrowv1.Reason_REASON_DELIVERED
	if page.Listing = page.Listing || !isStory || isFrontPage(entry.Address); !page.Listing {
		return
	}
	isIndex := result.Reason == furrowv1.Reason_REASON_FEED
	page.Title = clip(result.Page.GetHeadline(), maxAnchorBytes)
	page.Feed = isIndex && len(result.Links) > 0 && result.Links[0].GetPlace() == furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY
	page.Anchor = page.Anchor || entry.Depth() == 0 || isFrontPage(entry.Address)
	page.Promising = page.Promising || len(result.Links) > 0 && (isIndex || result.Verdict.GetRelevant())
}

// validators makes a request conditional, unless it is time for a plain one.
func validators(page *store.Revisit) http.Header {
	header := http.Header{}
	for name, value := range map[string]string{"If-None-Match": page.ETag, "If-Modified-Since": page.LastModified} {
		if value != "" && frontier.Conditional(page) {
			header.Set(name, value)
		}
	}
	return header
}

// hasten repeats a visit at once after a round of redirects, which is how a site renews a cookie.
// If the repeat is redirected too, the page waits as any other that fails.
func (r *run) hasten(s *settlement, page *store.URL) (err error) {
	visit := s.revisit
	if page != s.entry {
		if visit, err = r.db.Revisit(page.ID); visit != nil {
			s.plans = append(s.plans, visit)
		}
	}
	if visit != nil && visit.Failures == 1 && !visit.DueAt.IsZero() {
		visit.DueAt = r.rules.Started
	}
	return err
}

// creditLead tells the listing that first showed a delivered article.
func (r *run) creditLead(s *settlement) error {
	if s.entry.LeadID == 0 {
		return nil
	}
	lead, err := r.db.Revisit(s.entry.LeadID)
	if lead == nil {
		return err
	}
	site, err := r.siteOf(s, lead.Site)
	if err != nil {
		return err
	}
	if lead.Leads++; s.entry.Fresh {
		lead.Yield, lead.Drought = lead.Yield+1, 0
	}
	if lead.Leads >= provenYield { // a hub is worth watching even if all of its articles are elsewhere
		s.promote(site)
	}
	r.plan(s, site, lead)
	return nil
}
