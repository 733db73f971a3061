package api

import (
	"net"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl"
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

// serveStream returns a way to commit articles of 400 words, and one to open a stream on a connection of its own.
func serveStream(b *testing.B) (commit func(articles int), open func(follow bool) furrowv1.CrawlerService_StreamArticlesClient) {
	db, news := must(store.Open(filepath.Join(b.TempDir(), "x.db"))), newsgen.New(1)
	listener, server := must(net.Listen("tcp", "127.0.0.1:0")), NewServer(db, &crawl.Manager{}, Tokens{})
	go func() { _ = server.Serve(listener) }()
	b.Cleanup(func() {
		server.Stop()
		_ = db.Close()
	})
	var crawlID int64
	must(0, db.Update(func(t *store.Tx) { crawlID = t.AddCrawl("bench", time.Now()) }))
	commit = func(articles int) {
		must(0, db.Update(func(t *store.Tx) {
			for range articles {
				headline, text := news.Report(news.Event(), 400)
				t.AddArticle(crawlID, &store.Article{Page: &furrowv1.Page{Headline: headline, Text: text}, Story: &dedup.Story{}, Verdict: &furrowv1.Verdict{Relevant: true}, SeenAt: time.Now()})
			}
		}))
	}
	return commit, func(follow bool) furrowv1.CrawlerService_StreamArticlesClient {
		conn := must(grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials())))
		b.Cleanup(func() { _ = conn.Close() })
		return must(furrowv1.NewCrawlerServiceClient(conn).StreamArticles(b.Context(), &furrowv1.StreamArticlesRequest{Follow: follow}))
	}
}

func nextArticle(stream furrowv1.CrawlerService_StreamArticlesClient) {
	for article := (*furrowv1.Article)(nil); article == nil; {
		article = must(stream.Recv()).GetArticle()
	}
}

func BenchmarkReplay(b *testing.B) {
	const articles = 50_000
	commit, open := serveStream(b)
	commit(articles)
	for b.Loop() {
		stream := open(false)
		for range articles {
			nextArticle(stream)
		}
	}
	b.ReportMetric(float64(b.N*articles)/b.Elapsed().Seconds(), "articles/s")
}

// BenchmarkHundredFollowers times each article from before its commit, which has five, to each client.
func BenchmarkHundredFollowers(b *testing.B) {
	const clients, group = 100, 5
	commit, open := serveStream(b)
	commit(1)
	var streams []furrowv1.CrawlerService_StreamArticlesClient
	for i := range clients {
		streams = append(streams, open(true))
		nextArticle(streams[i])
	}
	var delays []time.Duration
	for b.Loop() {
		for range 100 {
			start, took := time.Now(), make([]time.Duration, clients*group)
			var readers sync.WaitGroup
			for i, stream := range streams {
				readers.Go(func() {
					for j := range group {
						nextArticle(stream)
						took[i*group+j] = time.Since(start)
					}
				})
			}
			commit(group)
			readers.Wait()
			delays = append(delays, took...)
		}
	}
	slices.Sort(delays)
	b.ReportMetric(delays[len(delays)*99/100].Seconds()*1000, "p99-ms")
}
