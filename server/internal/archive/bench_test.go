package archive

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/newsgen"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fill stores articles of 400 words, three on each event.
func fill(b *testing.B, articles int) *store.Store {
	db, news := must(store.Open(filepath.Join(b.TempDir(), "x.db"))), newsgen.New(1)
	b.Cleanup(func() { _ = db.Close() })
	must(0, db.Update(func(t *store.Tx) {
		crawlID, event := t.AddCrawl("bench", time.Now()), news.Event()
		for i := range articles {
			if i%3 == 0 {
				event = news.Event()
			}
			headline, text := news.Report(event, 400)
			t.AddJudged(crawlID, &store.Judged{Page: &furrowv1.Page{Headline: headline, Text: text}, Story: &dedup.Story{}, Verdict: &furrowv1.Verdict{Relevant: true}, SeenAt: time.Now()})
		}
	}))
	return db
}

// BenchmarkSearch asks for the first 20 results among 100,000 articles. Words go by their rank in the language.
func BenchmarkSearch(b *testing.B) {
	db, word := fill(b, 100_000), newsgen.Word
	must(db.Search(must(query.Parse(word(1000))), nil, 1)) // it finishes the index
	for name, text := range map[string]string{
		"one word": word(1000), "two words": word(300) + " " + word(2000), "phrase": `"` + word(200) + " " + word(400) + `"`, "very common word": word(60),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if results, _, err := Search(db, text, nil, 0, 20); len(results) == 0 {
					b.Fatal("nothing found: ", err)
				}
			}
			b.ReportMetric(float64(len(must(db.Search(must(query.Parse(text)), nil, 100_000)))), "matches")
		})
	}
	b.Run("similar", func(b *testing.B) {
		for b.Loop() {
			must(Similar(db, 500, nil, 0, 10))
		}
	})
}

func BenchmarkClusters(b *testing.B) {
	db := fill(b, 50_000)
	for b.Loop() {
		_, clusters, err := Clusters(b.Context(), db, &furrowv1.ListClustersRequest{}, MaxItems)
		b.ReportMetric(float64(len(must(clusters, err))), "clusters")
	}
}

// BenchmarkIndex builds the search index of 10,000 articles.
func BenchmarkIndex(b *testing.B) {
	const articles = 10_000
	for b.Loop() {
		b.StopTimer()
		db := fill(b, articles)
		before := must(db.UsedBytes())
		b.StartTimer()
		must(0, db.BuildIndex(b.Context()))
		b.ReportMetric(float64(must(db.UsedBytes())-before)/articles, "B/article")
	}
}
