package engine

import "time"

// Without a setting, a crawl has as many requests under way as it takes to keep the machine busy.
const (
	leastConcurrency, mostConcurrency = 16, 512
	// pageTime is about the least that a page takes a coordinator, so one more request fits into each such wait.
	pageTime = time.Millisecond
	// Shorter waits are the machine's own, and more requests would only lengthen them.
	ownWait = 50 * time.Millisecond
	// The scorer has not learnt from the requests under way, so they stay one in unlearntShare of those so far.
	unlearntShare = 20
)

// latency follows the median time that hosts take to answer. One that hangs moves it no more than any other.
type latency time.Duration

func (l *latency) note(took time.Duration) {
	step := *l/16 + latency(time.Millisecond)
	if latency(took) > *l {
		*l += step
	} else {
		*l = max(*l-step, 0)
	}
}

func (l latency) concurrency(requests int64) int {
	fitting := max(int64((time.Duration(l)-ownWait)/pageTime), 0)
	return leastConcurrency + int(min(fitting, requests/unlearntShare, mostConcurrency-leastConcurrency))
}
