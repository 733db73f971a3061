package e2e

import (
	"net/http"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// A limit on the size of the coordinator's files fails its writes as a full disk does.
func TestFullDiskPausesTheCrawlAndLosesNothing(t *testing.T) {
	d := startDaemon(t, serve(t, newsSite(100)))
	limit := func(bytes uint64) {
		check(t, unix.Prlimit(d.process.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	limit(2 << 20)
	name := d.begin(&settings{Concurrency: new(int32(2))}) // small groups, so that some fit
	crawl := d.wait(name)
	equal(t, "state", crawl.GetState(), furrowv1.CrawlState_CRAWL_STATE_PAUSED)
	contains(t, crawl.GetStateDetail(), "write to the database", "free some space")
	stored := len(d.articles(nil))
	equal(t, "some articles are readable", stored > 0 && stored < 100, true)

	limit(unix.RLIM_INFINITY)
	check(t, errOf(d.ResumeCrawl(limited(t), &furrowv1.ResumeCrawlRequest{Name: name})))
	d.wait(name)
	equal(t, "articles", len(d.articles(nil)), 100)
}

func TestAWatchOnAFullDiskSaysSoEverywhereAndGoesOnByItself(t *testing.T) {
	e := expose(t, serve(t, newsSite(100)))
	limit := func(bytes uint64) {
		check(t, unix.Prlimit(e.process.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	status := func() string { return furrow(t, "crawls", "--server", e.api).stdout }
	limit(2 << 20)
	e.ask(http.StatusOK, "POST /api/StartCrawl", `{"seeds": ["`+home+`"], "topic": "any", "delay": "0s", "watch": true, "concurrency": 2}`)
	eventually(t, "the disk is full", func() bool { return strings.Contains(status(), "CRAWL_STATE_PAUSED") })
	limit(1) // so that no retry gets anywhere
	eventually(t, "a retry fails", func() bool { return strings.Contains(status(), "goes on by itself") })
	contains(t, e.ask(http.StatusOK, "GET /metrics", ""), `furrow_crawl_state{crawl="any",state="paused"} 1`, `furrow_crawl_retrying{crawl="any"} 1`)
	contains(t, e.ask(http.StatusServiceUnavailable, "GET /healthz", ""), "a fault has stopped: 1")

	limit(unix.RLIM_INFINITY)
	eventually(t, "every article is stored", func() bool {
		return decode[furrowv1.Crawl](t, status())[0].GetProgress().GetArticles() == 100
	})
	e.ask(http.StatusOK, "GET /healthz", "")
}
