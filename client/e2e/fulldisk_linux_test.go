package e2e

import (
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
