package archive

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/story"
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
			if i%10 == 0 { // a name that is also a word, and a word in two spellings
				text += fmt.Sprintf(". %s had a %s.", strings.ToUpper(newsgen.Word(500)), []string{"cyber-attack", "cyberattack"}[i/10%2])
			}
			page := &furrowv1.Page{
				Url: fmt.Sprintf("https://www.paper%d.test/%d", i%200, i), Headline: headline, Text: text,
				Language: []string{"en", "en", "en", "en", "de"}[i%5], Section: newsgen.Word(100 + i%8),
				Authors: []string{"Jo " + newsgen.Word(5000+i%1000)}, Tags: []string{newsgen.Word(200 + i%50), newsgen.Word(900 + i%3000)},
			}
			t.AddArticle(crawlID, &store.Article{Page: page, Story: &dedup.Story{}, Verdict: &furrowv1.Verdict{Relevant: true}, SeenAt: time.Now()})
		}
	}))
	return db
}

// reportCPU measures what a busy machine leaves unchanged.
func reportCPU(b *testing.B) (end func()) {
	spent := func() time.Duration {
		var usage syscall.Rusage
		must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	before := spent()
	return func() { b.ReportMetric((spent()-before).Seconds()*1000/float64(b.N), "cpu-ms/op") }
}

// BenchmarkSearch asks for the total and the first 20 results among 100,000 articles.
// Words go by their rank in the language.
func BenchmarkSearch(b *testing.B) {
	db, word := fill(b, 100_000), newsgen.Word
	must(db.Search(must(query.Parse(word(1000))), nil, 1)) // it finishes the index
	for _, c := range [][2]string{
		{"one word", word(1000)},
		{"two words", word(300) + " " + word(2000)},
		{"very common word", word(60)},
		{"or and not", word(300) + " OR " + word(301) + " -" + word(100)},
		{"phrase", `"` + word(200) + " " + word(400) + `"`},
		{"phrase with a stop word", `"` + word(30) + ` of ` + word(25) + `"`},
		{"stop word", word(200) + " of " + word(400)},
		{"prefix", word(1000)[:3] + "*"},
		{"name", strings.ToUpper(word(500))},
		{"exact", "=" + word(500)},
		{"two spellings", "cyberattack"},
		{"near", word(200) + " NEAR/5 " + word(400)},
		{"headline", "headline:" + word(300)},
		{"site", "site:paper7.test"},
		{"author", "author:" + word(5007)},
		{"not a tag", word(300) + " -tag:" + word(207)},
		{"section", "section:" + word(101)},
		{"language", "language:de"},
	} {
		b.Run(c[0], func(b *testing.B) {
			var results Results
			defer reportCPU(b)()
			for b.Loop() {
				if results = must(Search(db, must(query.Parse(c[1])), nil, 0, 20)); results.Total == 0 {
					b.Fatal("nothing found")
				}
			}
			b.ReportMetric(float64(results.Total), "matches")
		})
	}
	b.Run("similar", func(b *testing.B) {
		defer reportCPU(b)()
		for b.Loop() {
			must(Similar(db, 500, nil, 0, 10))
		}
	})
}

// BenchmarkStories asks its questions of 100,000 articles from 200 sites: a thousand a day, three on each event.
func BenchmarkStories(b *testing.B) {
	const articles = 100_000
	d := newDesk(b)
	now, event := d.now, d.Event()
	for first := 0; first < articles; first += 1000 {
		d.now = now.Add(-time.Duration(articles-1000-first) * day / 1000)
		var ofTheDay []*store.Article
		for i := range 1000 {
			if i%3 == 0 {
				event = d.Event()
			}
			ofTheDay = append(ofTheDay, d.report(event, fmt.Sprintf("paper%d.test", i%200), time.Duration(i)*day/1000))
		}
		d.add(ofTheDay...)
	}
	b.Run("grouping", func(b *testing.B) { // only the first round has work to do, so it is the only one
		before, end := must(d.db.UsedBytes()), reportCPU(b)
		must(story.CatchUp(b.Context(), d.db))
		end()
		b.ReportMetric(float64(must(d.db.UsedBytes())-before)/articles, "B/article")
	})
	must(story.CatchUp(b.Context(), d.db))
	must(0, d.db.BuildIndex(b.Context()))
	ask := func(name string, question func() (found int)) {
		b.Run(name, func(b *testing.B) {
			found := 0
			defer reportCPU(b)()
			for b.Loop() {
				found = question()
			}
			b.ReportMetric(float64(found), "found")
		})
	}
	ask("digest", func() int { return len(d.digest(&furrowv1.GetDigestRequest{})) })
	ask("digest by publication", func() int { return len(d.digest(&furrowv1.GetDigestRequest{ByPublication: true})) })
	for name, req := range map[string]*furrowv1.GetTrendsRequest{
		"trend":             {},
		"trend of a site":   {Filter: &furrowv1.ArticleFilter{Site: "paper7.test"}},
		"trend of a search": {Filter: &furrowv1.ArticleFilter{Match: newsgen.Word(300)}},
		"rising":            {Rising: 20},
	} {
		ask(name, func() int { return len(must(Trends(b.Context(), d.db, req)).GetPeriods()) })
	}
	ask("clusters", func() int {
		_, clusters, err := Clusters(b.Context(), d.db, &furrowv1.ListClustersRequest{}, MaxItems)
		return len(must(clusters, err))
	})
	ask("one more article", func() int {
		d.add(d.report(d.Event(), "paper0.test", 0))
		return int(must(story.CatchUp(b.Context(), d.db)))
	})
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
