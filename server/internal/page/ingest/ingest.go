// Package ingest decides what a result means for a crawl, and alone gives URLs their reasons. Its functions
// change nothing: each reads the crawl's records and returns a Change, which can be written or thrown away.
package ingest

import (
	"fmt"
	"time"

	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Crawl is all that a decision depends on.
type Crawl struct {
	Records  *Overlay
	Rules    *admission.Rules
	Schedule revisit.Schedule
	// SearchTerms are the topic's, for search forms.
	SearchTerms []string
	// Started is a time at which any visit is due.
	Started time.Time
}

// Visit is a lease with what came of it.
type Visit struct {
	URLID int64
	// Target is the URL as it was asked for.
	Target weburl.URL
	// Imported is true of a capture, which has no URLID.
	Imported bool
	// Planned is true of a later visit.
	Planned bool
	// Sitemaps are those of the origin's robots.txt. NoSitemap is true if that names none.
	Sitemaps  []string
	NoSitemap bool
	// Result has only a reason and a detail if the lease was refused.
	Result *job.Result
	// Cost is nil if no request was made.
	Cost *store.Cost
	// Spent includes this visit.
	Spent *store.Spent
	At    time.Time
	// DoubtfulWait is true if a new article that is only doubtfully on topic is left for a later fit to deliver.
	DoubtfulWait bool
}

// Page decides what became of a leased URL, with its article and its links.
func (c Crawl) Page(v Visit) (*Change, error) {
	if v.Imported {
		return c.importedPage(v)
	}
	b := c.newBuilder(v.At)
	b.doubtfulWait = v.DoubtfulWait
	// The lease's own copy may be out of date, since other pages went on linking to it during the request.
	entry := b.urlByID(v.URLID)
	if entry == nil {
		b.fail(fmt.Errorf("find the record of %s: %w", v.Target, store.ErrNotFound))
		return b.finish()
	}
	b.setPage(entry, v.Cost)
	b.change.Spent = v.Spent
	p := page{builder: b, Visit: v, entry: entry, site: b.siteOf(entry.Location.Site())}
	p.noteRequest()
	if v.Planned || entry.Depth() == 0 || len(entry.Candidate.GetRedirects()) > 0 {
		p.history = b.revisitOf(entry.ID)
	}
	switch {
	case v.Planned && p.history == nil: // retention has called the visit off
	case entry.Flags.Has(store.Held):
		firstVisit{p}.judgeHeld()
	case v.Planned && reason.WasRead(entry.Reason):
		laterVisit{page: p, cued: p.history.Cued}.decide()
	default:
		firstVisit{p}.decide()
	}
	return b.finish()
}

// Rejected is Page for a visit that the scorer has failed on. The scorer is not told of it again.
func (c Crawl) Rejected(v Visit, cause error) (*Change, error) {
	answer := *v.Result.Answer
	answer.Reason, answer.Detail = reason.PluginFailed, cause.Error()
	v.Result = &job.Result{Answer: &answer}
	change, err := c.Page(v)
	if err != nil {
		return nil, err
	}
	change.Page.Outcome, change.Unscored = nil, nil
	return change, nil
}

// page is a visit with the records that it is about.
type page struct {
	*builder
	Visit
	entry *store.URL
	site  *store.Site
	// history is the record of earlier visits, if this one was planned.
	history *store.Revisit
}

func (p page) noteRequest() {
	sources.NoteURL(p.site, p.entry)
	if p.Cost == nil {
		return
	}
	result := p.Result
	sources.NoteRequest(p.site, p.entry, result, p.now)
	if result.RetryAfter > 0 {
		p.change.Hold = &store.Hold{Host: p.Target.Host, Until: p.now.Add(result.RetryAfter)}
	}
	hasContent := result.Story != nil || len(result.Links) > 0
	if result.Rendered && hasContent && p.Rules.RendersOnDemand(p.Target) {
		p.site.NeedsRendering = true
	}
}

// HostDown takes in that the host of a URL counts as down.
func (c Crawl) HostDown(u *store.URL, why string) (*Change, error) {
	b := c.newBuilder(time.Time{})
	site, err := c.Records.Site(u.Location.Site())
	b.fail(err)
	sources.NoteURL(site, u)
	// A dead host of images or adverts is no failure of the site that it belongs to.
	if u.Location.Origin() == site.Home || u.Depth() == 0 {
		sources.NoteFailure(site, 0, u.Location.Host+": "+why)
		b.change.Sites = append(b.change.Sites, site)
	}
	return b.finish()
}
