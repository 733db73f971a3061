package retention_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/retention"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

const day = 24 * time.Hour

// sweep returns the names of the crawls that it had to hold up.
func sweep(t *testing.T, db *store.Store, limits retention.Limits) (held map[string]bool, _ error) {
	held = map[string]bool{}
	sweeper := retention.Sweeper{Limits: limits, DB: db}
	sweeper.Exclusively = func(_ context.Context, crawl *store.Crawl, work func(func(int64) bool) error) error {
		held[crawl.Name] = true
		return work(func(int64) bool { return false })
	}
	return held, sweeper.Sweep(t.Context())
}

func links(count int) (refs []string) {
	for n := range count {
		refs = append(refs, fmt.Sprint("/n/", n))
	}
	return refs
}

func TestOnlyWhatIsOldAndDoneWithIsRemoved(t *testing.T) {
	db := Open(t)
	New(db, nil)
	c := New(db, nil)
	c.Visit("/", Listing("/waiting", "/old", "/dead", "http://other.test/", "/last"))
	c.Visit("/old", Article("old"))
	c.Visit("/dead", Status(http.StatusNotFound))
	c.Now = c.Now.Add(10 * day)
	c.Visit("/last", Article("recent"))
	Must(0, c.Session.Commit())

	held, err := sweep(t, db, retention.Limits{Age: day})
	var left []string
	for _, u := range c.All() {
		left = append(left, Short(u.Location))
	}
	if got := strings.Join(left, " "); err != nil || got != "/ /waiting /last" || len(held) != 1 {
		t.Errorf("%q is left, and %v were held up: %v", got, held, err)
	}

	Must(0, db.Update(func(tx *store.Tx) { tx.SetState(c.Session.CrawlID(), furrowv1.CrawlState_CRAWL_STATE_CANCELLED, "") }))
	Must(sweep(t, db, retention.Limits{Age: day}))
	if count := Must(c.Session.Count(reason.Waiting)); count != 0 || c.Find("/waiting") != nil {
		t.Errorf("a cancelled crawl keeps %d waiting URLs", count)
	}
}

func TestALimitTooSmallForTheFrontierIsAnErrorAndLosesNoURL(t *testing.T) {
	c := New(Open(t), nil)
	c.Visit("/", Listing(links(3000)...))
	Must(0, c.Session.Commit())
	_, err := sweep(t, c.DB, retention.Limits{Bytes: Must(c.DB.UsedBytes()) / 2})
	if err == nil || !strings.Contains(err.Error(), "too small for the frontier") || len(c.All(reason.Waiting)) != 3000 {
		t.Errorf("%d URLs are left: %v", len(c.All(reason.Waiting)), err)
	}
}

func TestAnUnreadRetractionIsKeptAndThenIsOutOfRange(t *testing.T) {
	c := New(Open(t), nil)
	c.Visit("/", Listing("/a", "/z"))
	c.Visit("/a", Article("a"))
	Must(0, c.Session.Commit())
	read := Must(c.DB.Head())
	c.Now = c.Now.Add(5 * day)
	for range 2 {
		c.Visit("/a", Status(http.StatusGone))
	}
	Must(0, c.Session.Commit())

	Must(sweep(t, c.DB, retention.Limits{Age: 2 * day}))
	if events := Must(c.DB.Changes(read, nil, 10)).Entries; len(events) != 1 || c.DB.CheckKept("", store.Position{Seq: read}) != nil {
		t.Fatalf("got %v", events)
	}
	c.Now = c.Now.Add(3 * day)
	Must(sweep(t, c.DB, retention.Limits{Age: 2 * day}))
	if _, removed := errors.AsType[*store.RemovedError](c.DB.CheckKept("", store.Position{Seq: read})); !removed {
		t.Error("the reader is not told that it has missed something")
	}
	if err := c.DB.CheckKept("", store.Position{Seq: Must(c.DB.Head())}); err != nil {
		t.Errorf("a reader that has missed nothing is told: %v", err)
	}
}

func TestDeletingACrawlGivesItsSpaceBackAndSparesSharedPages(t *testing.T) {
	db := Open(t)
	kept, deleted := New(db, nil), New(db, nil)
	kept.Run(Web{"/": Listing("/n/0"), "/n/0": Article("/n/0")})
	Must(0, kept.Session.Commit())
	before := Must(db.UsedBytes())
	deleted.Visit("/", Listing(links(300)...))
	for _, ref := range links(300) {
		deleted.Visit(ref, Article(ref))
	}
	Must(0, deleted.Session.Commit())
	grown := Must(db.UsedBytes())
	Must(0, db.DeleteCrawl(deleted.Session.CrawlID()))
	if after := Must(db.UsedBytes()); after > before+(grown-before)/10 || len(deleted.All()) > 0 || len(kept.Events()) != 1 {
		t.Errorf("%d bytes grew to %d, and %d are left, with the events %v", before, grown, after, kept.Events())
	}
}
