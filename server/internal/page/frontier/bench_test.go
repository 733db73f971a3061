package frontier

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// BenchmarkFiveMillionWaiting adds URLs as a crawl does, 25 to a page and 64 pages to a commit, restarts, and leases some.
func BenchmarkFiveMillionWaiting(b *testing.B) {
	const hosts, waiting, leases, perPage, perCommit = 50_000, 5_000_000, 200_000, 25, 64
	for b.Loop() {
		path, random := filepath.Join(b.TempDir(), "x.db"), rand.New(rand.NewPCG(1, 1))
		f := newBench(must(store.Open(path)), 1, withDelay(0))
		var meter pluginhost.Meter
		var peak int64
		write := func(serial int, do func(*store.Tx)) {
			if must(0, f.db.Stage(do)); serial%perCommit == perCommit-1 {
				must(0, f.db.Commit())
				_, memory := meter.Read()
				peak = max(peak, memory)
			}
		}

		start := time.Now()
		for page := range waiting / perPage {
			host := page * 7919 % hosts
			change := &store.Change{}
			for range perPage {
				u := store.NewURL(must(weburl.Parse(fmt.Sprintf("http://host%d.test/news/story-%x", host, random.Uint64()))), 1, 0)
				u.Reason, u.Priority = reason.Waiting, random.Float64()
				change.URLs = append(change.URLs, u)
			}
			write(page, func(t *store.Tx) { t.Apply(f.db.CrawlID(), change) })
			must(0, f.Apply(change))
		}
		b.ReportMetric(waiting/time.Since(start).Seconds(), "adds/s")
		must(0, f.store.Close())

		start = time.Now()
		f = newBench(must(store.Open(path)), 1, withDelay(0))
		b.ReportMetric(time.Since(start).Seconds(), "restart-s")

		start = time.Now()
		var recording time.Duration
		for done := 0; done < leases; {
			lease, _, err := f.Next(f.now)
			answer := must(&job.Answer{}, err)
			if f.limiter.Release(lease, answer, f.now); !lease.Robots {
				lease.Entry.Reason = reason.NotArticle
				leasedAt := time.Now()
				write(done, func(t *store.Tx) { t.SaveURL(f.db.CrawlID(), lease.Entry) })
				recording, done = recording+time.Since(leasedAt), done+1
			}
			f.Done(lease, answer, f.now)
		}
		b.ReportMetric(leases/(time.Since(start)-recording).Seconds(), "leases/s")
		b.ReportMetric(leases/time.Since(start).Seconds(), "leases-with-outcomes/s")
		b.ReportMetric(float64(peak>>20), "peak-MiB")
		must(0, f.store.Close())
	}
}
