package ingest

import (
	"cmp"
	"slices"
	"time"

	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// builder gathers one change. It hands out copies of records, and the same copy again once that is part of the
// change. A read that fails finds nothing, and finish then returns its error in place of the change.
type builder struct {
	Crawl
	now    time.Time
	change *Change
	saved  map[urlKey]*store.URL
	err    error
	// doubtfulWait is that of the visit, if there is one.
	doubtfulWait bool
}

func (c Crawl) newBuilder(now time.Time) *builder {
	return &builder{Crawl: c, now: now, change: &Change{}, saved: map[urlKey]*store.URL{}}
}

func (b *builder) fail(err error) {
	b.err = cmp.Or(b.err, err)
}

func (b *builder) finish() (*Change, error) {
	if b.err != nil {
		return nil, b.err
	}
	if page := b.change.Page; page != nil {
		slices.Sort(page.Links)
		page.Links = slices.Compact(page.Links)
	}
	if len(b.change.Unranked) > 0 {
		b.change.Since = b.Rules.Since()
	}
	return b.change, nil
}

func (b *builder) setPage(entry *store.URL, cost *store.Cost) {
	b.change.Page = &store.PageChange{URL: entry, Cost: cost}
	b.saved[b.Records.keyOf(entry.Location)] = entry
}

// link notes that the change's page links to a URL.
func (b *builder) link(urlID int64) {
	b.change.Page.Links = append(b.change.Page.Links, urlID)
}

// save makes a URL part of the change.
func (b *builder) save(u *store.URL) {
	if key := b.Records.keyOf(u.Location); b.saved[key] == nil {
		b.saved[key] = u
		b.change.URLs = append(b.change.URLs, u)
	}
}

// savedAt returns the change's own record of a URL, or nil.
func (b *builder) savedAt(url weburl.URL) *store.URL { return b.saved[b.Records.keyOf(url)] }

// latest swaps a record for the change's own, if there is one.
func (b *builder) latest(u *store.URL) *store.URL {
	if u == nil {
		return nil
	}
	return cmp.Or(b.savedAt(u.Location), u)
}

func (b *builder) urlByID(id int64) *store.URL {
	if page := b.change.Page; page != nil && page.ID == id { // an imported one may be in no record yet
		return page.URL
	}
	u, err := b.Records.URL(id)
	b.fail(err)
	return b.latest(u)
}

// urlAt returns nil for a URL that the crawl has not met.
func (b *builder) urlAt(url weburl.URL) *store.URL {
	if u := b.savedAt(url); u != nil {
		return u
	}
	found, err := b.Records.FindURLs([]weburl.URL{url})
	b.fail(err)
	return found[0]
}

func (b *builder) newURL(url weburl.URL, depth int32, parentID int64) *store.URL {
	u := store.NewURL(url, depth, parentID)
	u.ID = b.Records.db.NextURLID()
	return u
}

// urlOrNew is urlAt, with a new record in place of nil.
func (b *builder) urlOrNew(url weburl.URL, depth int32, parentID int64) *store.URL {
	if u := b.urlAt(url); u != nil {
		return u
	}
	return b.newURL(url, depth, parentID)
}

// hasExpired reports whether retention has removed a URL that the crawl fetched.
func (b *builder) hasExpired(url weburl.URL) bool {
	expired, err := b.Records.Expired(url)
	b.fail(err)
	return expired
}

// admit puts a URL in the frontier, or records the rule that keeps it out.
func (b *builder) admit(u *store.URL) {
	if u.Depth() > 0 && b.Rules.IsBackCatalogue(u) {
		u.Flags |= store.BackCatalogue
	} else {
		u.Flags &^= store.BackCatalogue
		u.Priority = max(u.Priority, 0)
	}
	// Only a lease may refuse an awaited URL, since its draft has to hear of that.
	if refusal := b.Rules.Admit(u); refusal.Refused() && !u.Flags.Has(store.Awaited) {
		setReason(u, refusal.Reason, refusal.Detail)
	} else if !u.Waiting() {
		setReason(u, reason.Waiting, "")
	}
	b.save(u)
}

func setReason(u *store.URL, r reason.Reason, detail string) {
	u.Reason = r
	u.Detail = detail
	u.RedirectsTo = weburl.URL{}
}

// siteOf makes a site's record part of the change.
func (b *builder) siteOf(name string) *store.Site {
	for _, site := range b.change.Sites {
		if site.Name == name {
			return site
		}
	}
	site, err := b.Records.Site(name)
	b.fail(err)
	b.change.Sites = append(b.change.Sites, site)
	return site
}

// revisitOf returns nil for a URL without a record of visits.
func (b *builder) revisitOf(urlID int64) *store.Revisit {
	if i := b.revisitIndex(urlID); i >= 0 {
		return b.change.Revisits[i]
	}
	visit, err := b.Records.Revisit(urlID)
	b.fail(err)
	return visit
}

func (b *builder) revisitIndex(urlID int64) int {
	return slices.IndexFunc(b.change.Revisits, func(visit *store.Revisit) bool { return visit.URLID == urlID })
}

func (b *builder) saveRevisit(visit *store.Revisit) {
	if i := b.revisitIndex(visit.URLID); i >= 0 {
		b.change.Revisits[i] = visit
	} else {
		b.change.Revisits = append(b.change.Revisits, visit)
	}
}

// plan gives a page its next visit.
func (b *builder) plan(visit *store.Revisit) {
	visit.DueAt = b.Schedule.On(b.siteOf(visit.Site))(visit)
	b.saveRevisit(visit)
}
