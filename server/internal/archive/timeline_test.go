package archive

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
)

func TestTimelineCountsEachRequestAndArticleInItsPeriod(t *testing.T) {
	db, now := must(store.Open(filepath.Join(t.TempDir(), "x.db"))), time.Date(2026, 1, 1, 0, 0, 7, 0, time.UTC)
	t.Cleanup(func() { _ = db.Close() })
	db.Clock = func() time.Time { return now }
	rapid.Check(t, func(t *rapid.T) {
		now = now.Add(time.Second)
		crawl := &store.Crawl{CreatedAt: now}
		must(0, db.Update(func(tx *store.Tx) { crawl.ID = tx.AddCrawl(now.String(), now) }))
		var times []time.Time
		gaps := rapid.SampledFrom([]time.Duration{0, time.Second, time.Minute, 5 * time.Hour, 900 * time.Hour})
		for i, gap := range rapid.SliceOfN(gaps, 0, 12).Draw(t, "gaps") {
			now = now.Add(gap)
			times = append(times, now)
			must(0, db.Update(func(tx *store.Tx) {
				tx.AddUsage(-1, 0, 0, store.Cost{}) // of another crawl
				tx.AddUsage(crawl.ID, 0, 0, store.Cost{})
				tx.AddArticle(crawl.ID, &store.Article{
					Page: &furrowv1.Page{}, SeenAt: now, Story: &dedup.Story{Site: []string{"a", "b"}[i%2]},
					Verdict: &furrowv1.Verdict{Relevant: i%3 != 0},
				})
			}))
		}
		got := must(Timeline(db, crawl, []string{"a"}))
		n := len(got.GetPages())
		pages, articles, ofSite := make([]int64, n), make([]int64, n), make([]int64, n)
		for i, at := range times {
			period := at.Sub(got.GetStart().AsTime()) / got.GetPeriod().AsDuration()
			pages[period]++
			if i%3 != 0 {
				articles[period]++
				ofSite[period] += int64(1 - i%2)
			}
		}
		if n < 1 || n > maxPeriods || !slices.Equal(got.GetPages(), pages) || !slices.Equal(got.GetArticles(), articles) ||
			!slices.Equal(got.GetSites()[0].GetArticles(), ofSite) {
			t.Fatalf("got %v, want %v, %v and %v", got, pages, articles, ofSite)
		}
	})
}
