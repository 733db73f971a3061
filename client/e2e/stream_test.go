package e2e

import (
	"context"
	"encoding/binary"
	"fmt"
	"net/http"
	"os"
	"slices"
	"syscall"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

type streamRequest = furrowv1.StreamArticlesRequest

// take reads up to n articles from a stream, and returns their ids and the last cursor.
func take(ctx context.Context, c *client.Client, request *streamRequest, n int) (ids []string, cursor string, _ error) {
	for message, err := range c.Stream(ctx, request) {
		if err != nil {
			return ids, cursor, err
		}
		if ids, cursor = append(ids, message.GetArticle().GetId()), message.GetCursor(); len(ids) == n {
			break
		}
	}
	return ids, cursor, nil
}

func idsOf(articles []*furrowv1.Article) (ids []string) {
	for _, article := range articles {
		ids = append(ids, article.GetId())
	}
	return ids
}

func TestConsumerSeesEveryArticleOnceAcrossKilledCoordinators(t *testing.T) {
	const stories = 120
	site, answers := withQuota(newsSite(stories))
	d := startDaemon(t, serve(t, site))
	name := d.begin(&settings{})
	answers.allow(10)
	d.waitForArticles(name, 10) // so that the stream starts as a replay
	var seen []string
	done := make(chan error)
	go func() {
		var err error
		seen, _, err = take(limited(t), d.Client, &streamRequest{Follow: true, Consumer: "reader"}, stories)
		done <- err
	}()
	for _, stored := range []int64{25, 50, 75} {
		answers.allow(30)
		d.waitForArticles(name, stored)
		d.stop(syscall.SIGKILL)
		d.start()
	}
	answers.lift()
	check(t, <-done)
	d.wait(name)
	equal(t, "ids in order", fmt.Sprint(seen), fmt.Sprint(idsOf(d.articles(nil))))
	equal(t, "articles", len(seen), stories)
}

func TestNamedConsumerGoesOnAfterWhatItAcknowledged(t *testing.T) {
	d, ctx := startDaemon(t, serve(t, newsSite(5))), limited(t)
	all := idsOf(d.crawl(&settings{}))
	_, early, err := take(ctx, d.Client, &streamRequest{}, 1)
	check(t, err)
	_, _, err = take(ctx, d.Client, &streamRequest{Consumer: "c"}, 3) // breaking at the third leaves it unacknowledged
	check(t, err)
	check(t, errOf(d.Acknowledge(ctx, &furrowv1.AcknowledgeRequest{Consumer: "c", Cursor: early})))
	d.stop(syscall.SIGKILL)
	d.start()
	for _, want := range [][]string{all[2:], nil} {
		got, _, err := take(ctx, d.Client, &streamRequest{Consumer: "c"}, -1)
		check(t, err)
		equal(t, "ids", fmt.Sprint(got), fmt.Sprint(want))
	}
	got, _, err := take(ctx, d.Client, &streamRequest{After: early}, -1)
	check(t, err)
	equal(t, "ids after a cursor from before the restart", fmt.Sprint(got), fmt.Sprint(all[1:]))
}

func TestRunningReaderStartsAgainWhenItsConsumerIsReset(t *testing.T) {
	d, ctx := startDaemon(t, serve(t, newsSite(3))), limited(t)
	all := idsOf(d.crawl(&settings{}))
	var got []string
	for message, err := range d.Stream(ctx, &streamRequest{Consumer: "c", Follow: true}) {
		check(t, err)
		got = append(got, message.GetArticle().GetId())
		if len(got) == 2 {
			furrow(t, "consumers", "reset", "c", "--server", d.address)
		}
		if len(got) == 5 {
			break
		}
	}
	equal(t, "ids", fmt.Sprint(got), fmt.Sprint(slices.Concat(all[:2], all)))
	contains(t, fails(t, "stream", "--server", d.address, "--consumer", "c", "--site", "other.test"),
		"`furrow consumers reset c`", "--after")
}

func TestIdleStreamSendsProgressMarksPastFilteredArticles(t *testing.T) {
	d, ctx := startDaemon(t, serve(t, newsSite(3))), limited(t)
	d.crawl(&settings{})
	_, last, err := take(ctx, d.Client, &streamRequest{}, -1)
	check(t, err)
	stream, err := d.StreamArticles(ctx, &streamRequest{Follow: true, ProgressInterval: ms(20), Filter: &furrowv1.ArticleFilter{Site: "other.test"}})
	check(t, err)
	mark, err := stream.Recv()
	check(t, err)
	equal(t, "the mark has no article", mark.GetArticle() == nil, true)
	equal(t, "its cursor", mark.GetCursor(), last)
}

func TestCursorOfAnotherDatabaseIsRefused(t *testing.T) {
	w := serve(t, newsSite(2))
	first, second := startDaemon(t, w), startDaemon(t, w)
	first.crawl(&settings{})
	second.crawl(&settings{})
	_, cursor, err := take(limited(t), first.Client, &streamRequest{}, 1)
	check(t, err)
	_, _, err = take(limited(t), second.Client, &streamRequest{After: cursor}, 1)
	hasCode(t, err, codes.OutOfRange, "another database")
}

func TestStalledReaderSlowsNobodyAndKeepsTheLogSmall(t *testing.T) {
	const stories = 400
	site := newsSite(stories)
	for path := range site {
		if path != "/" {
			site[path] = byRequest(func(r *http.Request) any { return retold("Story", prose(r.URL.Path, 400)) })
		}
	}
	// Not beside other tests: under the race detector, filling the log takes the whole machine for a minute.
	d, ctx := startDaemon(t, alsoServe(t, site)), limited(t)
	stalled, err := client.New(d.address, grpc.WithInitialWindowSize(1<<16), grpc.WithInitialConnWindowSize(1<<16))
	check(t, err)
	defer func() { _ = stalled.Close() }()
	name := d.begin(&settings{})
	d.waitForArticles(name, 10)
	stream, err := stalled.StreamArticles(ctx, &streamRequest{Follow: true})
	check(t, err)
	live, _, err := take(ctx, d.Client, &streamRequest{Follow: true}, stories)
	check(t, err)

	// The log is begun anew every 32 MiB, unless a read holds it. Its header counts those times.
	log, err := os.ReadFile(d.db + "-wal")
	check(t, err)
	if resets := binary.BigEndian.Uint32(log[12:]); resets == 0 || len(log) > 48<<20 {
		t.Errorf("the write-ahead log has grown to %d MiB, and was begun anew %d times", len(log)>>20, resets)
	}
	var late []string
	for range stories {
		message, err := stream.Recv()
		check(t, err)
		late = append(late, message.GetArticle().GetId())
	}
	equal(t, "the stalled reader catches up", slices.Equal(late, live), true)
}
