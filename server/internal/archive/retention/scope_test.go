package retention_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/furrow/furrow/server/internal/archive/retention"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/store"
)

func TestLimitsForOneCrawlRemoveNothingOfAnother(t *testing.T) {
	for _, limits := range []retention.Limits{{Age: day}, {Bytes: 1}} {
		db := Open(t)
		limited, other := New(db, nil), New(db, nil)
		for _, c := range []*Crawl{limited, other} {
			c.Visit("/", Listing("/a", "/z"))
			c.Visit("/a", Article("a"))
			c.Now = c.Now.Add(10 * day)
			c.Visit("/z", Listing(links(600)...))
			Must(0, c.Session.Commit())
		}
		holdings := func(c *Crawl) string { return fmt.Sprint(len(c.Events()), " events, ", len(c.All()), " URLs") }
		before := holdings(other)

		sweeper := retention.Sweeper{Limits: limits, DB: db, Scope: retention.NewScope()}
		sweeper.Scope.Add(limited.Session.CrawlID())
		sweeper.Exclusively = func(_ context.Context, _ *store.Crawl, work func(func(int64) bool) error) error {
			return work(func(int64) bool { return false })
		}
		err := sweeper.Sweep(t.Context())
		if holdings(other) != before || len(limited.Events()) > 0 || limits.Age > 0 && err != nil {
			t.Errorf("%+v: of %s, one has %s and the other %s: %v", limits, before, holdings(limited), holdings(other), err)
		}
	}
}

func TestASizeLimitForOneCrawlDoesNotCountTheOthers(t *testing.T) {
	db := Open(t)
	fill := func(articles int) (c *Crawl, bytes int64) {
		before := Must(db.UsedBytes())
		c = New(db, nil)
		c.Visit("/", Listing(links(articles)...))
		for _, ref := range links(articles) {
			c.Now = c.Now.Add(time.Minute)
			c.Visit(ref, Article(fmt.Sprint(articles, ref)))
		}
		Must(0, c.Session.Commit())
		return c, Must(db.UsedBytes()) - before
	}
	other, _ := fill(500)
	limited, size := fill(150)
	sweeper := retention.Sweeper{DB: db, Scope: retention.NewScope()}
	sweeper.Scope.Add(limited.Session.CrawlID())
	sweeper.Exclusively = func(_ context.Context, _ *store.Crawl, work func(func(int64) bool) error) error {
		return work(func(int64) bool { return false })
	}
	leftUnder := func(limit int64) int64 {
		sweeper.Bytes = limit
		if err := sweeper.Sweep(t.Context()); err != nil {
			t.Errorf("with a limit of %d bytes: %v", limit, err)
		}
		return int64(len(Must(db.Committed(limited.Session.CrawlID()).PagesToJudge(store.AllPages))))
	}
	if left := leftUnder(2 * size); left != 150 {
		t.Errorf("a crawl of half its limit keeps %d of 150 articles", left)
	}
	if left := leftUnder(size); left < 40 || left > 125 {
		t.Errorf("a crawl that has reached its limit keeps %d of 150 articles", left)
	}
	if kept := len(Must(db.Committed(other.Session.CrawlID()).PagesToJudge(store.AllPages))); kept != 500 {
		t.Errorf("the other keeps %d of 500", kept)
	}
}
