package frontier

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func TestAListLeasesEachURLOnceAndNoneThatIsHeldBack(t *testing.T) {
	rules := newBench(openStore(t), 1, withDelay(0)).rules
	rapid.Check(t, func(t *rapid.T) {
		list, now := NewList(NewHostLimiter(nil), rules), time.Now()
		var waiting []int64
		for id, host := range rapid.SliceOf(rapid.IntRange(0, 3)).Draw(t, "hosts") {
			u := store.NewURL(must(weburl.Parse(fmt.Sprintf("http://h%d.test/same", host))), 0, 0)
			u.ID, u.Reason = int64(id), reason.Waiting
			list.Add(u)
			waiting = append(waiting, u.ID)
		}
		for len(waiting) > 0 {
			limit := rapid.SampledFrom([]int64{waiting[0] - 1, waiting[0], math.MaxInt64}).Draw(t, "limit")
			list.LeaseUpTo(limit)
			lease, _, err := list.Next(now)
			if must(0, err); (lease == nil) != (limit < waiting[0]) || lease != nil && lease.Entry.ID != waiting[0] {
				t.Fatalf("up to %d of %v: got %+v", limit, waiting, lease)
			}
			if lease == nil {
				continue
			}
			if !lease.Robots {
				lease.Entry.Reason, waiting = reason.Delivered, slices.Delete(waiting, 0, 1)
			}
			list.limiter.Release(lease, &job.Answer{}, now)
			list.Done(lease, &job.Answer{}, now)
		}
		if len(list.byOrigin)+len(list.byID) > 0 {
			t.Errorf("left over: %v, %v", list.byOrigin, list.byID)
		}
	})
}
