// Package crawltest gives the tests of a crawl's stages a real store and made-up results. It panics on any error.
package crawltest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Home is the site that URLs without a host are on.
const Home = "http://farm.test"

// Must returns the value, or panics.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// URL reads a URL that may be relative to Home.
func URL(ref string) weburl.URL {
	return Must(Must(weburl.Parse(Home)).Resolve(ref))
}

// Open opens a new store, which is closed when the test ends.
func Open(tb testing.TB) *store.Store {
	db := Must(store.Open(filepath.Join(tb.TempDir(), "x.db")))
	tb.Cleanup(func() { _ = db.Close() })
	return db
}

// Crawl is one crawl in a store, with a clock that only the test moves.
type Crawl struct {
	ingest.Crawl
	DB      *store.Store
	Session *store.Session
	Name    string
	Now     time.Time
	// NoSitemap has Run take robots.txt to name no sitemap, so that the usual place is tried.
	NoSitemap bool
}

// New adds a crawl. Its seeds may be relative to Home, which is the seed if there are none.
func New(db *store.Store, given *furrowv1.CrawlSettings) *Crawl {
	c := &Crawl{DB: db, Now: time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)}
	c.Name = fmt.Sprint("crawl", len(Must(db.Crawls(0, -1))))
	c.Started = c.Now
	db.Clock = func() time.Time { return c.Now }
	seeds := given.GetSeeds()
	if len(seeds) == 0 {
		seeds = []string{"/"}
	}
	Must(0, db.Update(func(t *store.Tx) {
		id := t.AddCrawl(c.Name, c.Now)
		c.Session = db.Session(id)
		for _, raw := range seeds {
			seed := store.NewURL(URL(raw), 0, 0)
			ingest.MakeSeed(seed, len(seeds))
			t.SaveURL(id, seed)
			site := Must(db.Committed(id).Site(seed.Location.Site()))
			sources.AddSeed(site, seed.Location)
			t.SaveSite(id, site)
		}
	}))
	c.Configure(given)
	return c
}

// Configure goes on under other settings, and like a restart forgets all that is not stored.
func (c *Crawl) Configure(given *furrowv1.CrawlSettings) {
	c.Records = Must(ingest.NewOverlay(c.Session))
	c.Rules = Must(admission.Load(c.DB, c.Session.CrawlID(), settings.WithDefaults(given), &admission.Traps{}))
	c.Schedule = revisit.ScheduleOf(given)
}

// Find returns a URL's record as it has been written, or nil.
func (c *Crawl) Find(ref string) *store.URL {
	return Must(c.Session.FindURL(URL(ref)))
}

// All lists the URLs that have one of the reasons, or all if none is given.
func (c *Crawl) All(reasons ...reason.Reason) []*store.URL {
	if len(reasons) == 0 {
		for number := range furrowv1.Reason_name {
			reasons = append(reasons, reason.Reason(number))
		}
	}
	return Must(c.Session.URLsAfter(0, reasons, -1))
}

// Short is a URL without Home.
func Short(url weburl.URL) string {
	return strings.TrimPrefix(url.String(), Home)
}

// VisitOf is a request for a URL with what it brought. It is a later visit if the URL is not waiting.
func (c *Crawl) VisitOf(u *store.URL, page Page) ingest.Visit {
	return ingest.Visit{
		URLID:   u.ID,
		Target:  u.Location,
		Planned: !u.Waiting(),
		Result:  page(u.Location),
		Cost:    &store.Cost{},
		Spent:   &store.Spent{},
		At:      c.Now,
	}
}

// Write writes a change that has been added to the records.
func (c *Crawl) Write(change *ingest.Change) {
	Must(0, c.Session.Stage(func(t *store.Tx) { t.Apply(c.Session.CrawlID(), &change.Change) }))
	c.Records.Release(change)
	change.UpdateRules(c.Rules)
}

// Take adds a change to the records and writes it.
func (c *Crawl) Take(change *ingest.Change, err error) *ingest.Change {
	c.Records.Add(Must(change, err))
	c.Write(change)
	return change
}

// Visit takes in one request for a known URL.
func (c *Crawl) Visit(ref string, page Page) *ingest.Change {
	return c.Take(c.Page(c.VisitOf(c.Find(ref), page)))
}

// Events lists the crawl's stream as "KIND URL", with "copy" after the events of duplicates.
func (c *Crawl) Events() (events []string) {
	Must(0, c.Session.Commit())
	filter := &furrowv1.ArticleFilter{Crawl: c.Name, IncludeDuplicates: true}
	for _, entry := range Must(c.DB.Changes(0, filter, 10_000)).Entries {
		kind := strings.TrimPrefix(entry.Kind.String(), "EVENT_KIND_")
		event := kind + " " + strings.TrimPrefix(entry.Article.GetUrl(), Home)
		if entry.Article.GetDuplicateOf() != "" {
			event += " copy"
		}
		events = append(events, event)
	}
	return events
}
