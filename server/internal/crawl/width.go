package crawl

import (
	"cmp"
	"time"
)

// Without a setting, a crawl has as many requests under way as it takes to keep the machine busy.
const (
	leastWidth, mostWidth = 16, 512
	// pageTime is about the least that a page takes a coordinator, so one more request fits into each such wait.
	pageTime = time.Millisecond
	// Shorter waits are the machine's own, and more requests would only lengthen them.
	ownWait = 50 * time.Millisecond
	// The scorer has not learnt from the requests under way, so they stay one in blindShare of those so far.
	blindShare = 20
)

// latency follows the median time that hosts take to answer. One that hangs moves it no more than any other.
type latency time.Duration

func (l *latency) note(took time.Duration) {
	if step := *l/16 + latency(time.Millisecond); latency(took) > *l {
		*l += step
	} else {
		*l = max(*l-step, 0)
	}
}

func (l latency) width(requests int64) int {
	return leastWidth + int(min(max(int64((time.Duration(l)-ownWait)/pageTime), 0), requests/blindShare, mostWidth-leastWidth))
}

// width is how many requests may be under way.
func (r *run) width() int {
	return cmp.Or(int(r.settings.GetConcurrency()), r.latency.width(r.record.Requests))
}
