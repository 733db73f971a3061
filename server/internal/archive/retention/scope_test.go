package retention_test

import (
	"context"
	"fmt"
	"testing"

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
