package dashboard

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/api"
	"github.com/furrow/furrow/server/internal/crawl"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/newsgen"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fillArchive stores a year of 400-word articles from 200 sites, with one rejected article for every five.
func fillArchive(db *store.Store, articles int) {
	const sites = 200
	news, now := newsgen.New(1), time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	db.Clock = func() time.Time { return now }
	var crawlID int64
	must(0, db.Update(func(t *store.Tx) {
		crawlID = t.AddCrawl("bench", now)
		t.SetSettings(crawlID, &furrowv1.CrawlSettings{})
		t.SetState(crawlID, furrowv1.CrawlState_CRAWL_STATE_PAUSED, "")
		labels := map[weburl.URL]store.Labels{}
		for i := range sites {
			seed := must(weburl.Parse(fmt.Sprintf("https://site%d.test", i)))
			labels[seed] = store.Labels{"tier": fmt.Sprint(i % 5), "name": fmt.Sprint("site", i)}
			t.SaveSite(crawlID, &store.Site{Name: fmt.Sprintf("site%d.test", i), Articles: int64(articles / sites)})
		}
		t.SetLabels(crawlID, labels, nil)
	}))
	for batch := range articles / 1000 {
		now = now.Add(365 * 24 * time.Hour / time.Duration(articles/1000))
		must(0, db.Update(func(t *store.Tx) {
			for i := range 1200 {
				site, relevant := fmt.Sprintf("site%d.test", i%sites), i < 1000
				u := store.NewURL(must(weburl.Parse(fmt.Sprintf("https://%s/%d/%d", site, batch, i))), 1, 0)
				u.Reason = map[bool]reason.Reason{true: reason.Delivered, false: reason.OffTopic}[relevant]
				t.SaveURL(crawlID, u)
				t.AddUsage(crawlID, u.ID, u.Reason, store.Cost{})
				headline, text := news.Report(news.Event(), 400)
				t.AddArticle(crawlID, &store.Article{
					URLID: u.ID, SeenAt: now, Story: &dedup.Story{Site: site, Published: now},
					Page: &furrowv1.Page{
						Url: u.Location.String(), Headline: headline, Text: text, Summary: text[:200], Language: "en",
					},
					Verdict: &furrowv1.Verdict{Relevant: relevant, Relevance: float64(i%97) / 100, Category: fmt.Sprint("c", i%7)},
				})
			}
		}))
	}
}

func cpuTime() time.Duration {
	var used syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// BenchmarkPages serves whole pages of an archive of 100,000 articles, through the API.
func BenchmarkPages(b *testing.B) {
	db := must(store.Open(filepath.Join(b.TempDir(), "x.db")))
	fillArchive(db, 100_000)
	must(db.Search(must(query.Parse(newsgen.Word(1000))), nil, 1)) // it builds the index, as furrowd does at its start
	crawls := must(crawl.NewManager(db, crawl.Config{}, slog.New(slog.DiscardHandler)))
	listener, server := bufconn.Listen(1<<16), api.NewServer(db, crawls, api.Tokens{})
	go func() { _ = server.Serve(listener) }()
	conn := must(grpc.NewClient("passthrough:bench", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) })))
	b.Cleanup(func() {
		_ = conn.Close()
		server.Stop()
		_ = db.Close()
	})
	handler := New(Config{API: conn, MaxRequestBytes: 1 << 20})
	for _, page := range []struct{ name, path, has string }{
		{"latest", "articles?", "Next page"},
		{"search", "articles?query=" + newsgen.Word(1000), "<mark>"},
		{"site", "articles?site=site7.test", "Next page"},
		{"category", "articles?category=c3", "Next page"},
		{"label", "articles?label=tier=2", "Next page"},
		{"no such label", "articles?label=tier=9", "No article matches"},
		{"rare label", "articles?label=name=site7", "Next page"},
		{"label and search", "articles?label=tier=2&query=" + newsgen.Word(1000), "<mark>"},
		{"label and no such category", "articles?label=tier=2&category=none", "No article matches"},
		{"language", "articles?language=en", "Next page"},
		{"no such language", "articles?language=fi", "No article matches"},
		{"oldest week", "articles?to=2025-01-07", "Next page"},
		{"no such site", "articles?site=none.test", "No article matches"},
		{"no such category", "articles?category=none", "No article matches"},
		{"article", "article?id=500", "Why it matched"},
		{"similar", "article?id=500&similar=1", "Similar stories"},
		{"near misses", "near-misses?", "Next page"},
		{"sources", "sources?", "<rect"},
		{"progress", "progress?", "<rect"},
	} {
		b.Run(page.name, func(b *testing.B) {
			serve := func() {
				reply := httptest.NewRecorder()
				handler.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "http://localhost/"+page.path+"&crawl=bench", nil))
				if reply.Code != http.StatusOK || !strings.Contains(reply.Body.String(), page.has) {
					b.Fatal(reply.Code, reply.Body)
				}
			}
			before := cpuTime()
			for b.Loop() {
				serve()
			}
			b.ReportMetric((cpuTime()-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}
