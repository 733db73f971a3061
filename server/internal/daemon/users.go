package daemon

import "sync"

// Use is what a furrow command does with a private coordinator.
type Use string

const (
	// Reading is for a command that runs no crawl. The coordinator stays until it is done.
	Reading Use = "read"
	// Crawling is for a command that runs a crawl. The coordinator stays until it is done.
	Crawling Use = "crawl"
	// Streaming is for a command that can go on with another coordinator, and so keeps none from stopping.
	Streaming Use = "stream"
)

// users counts the commands that a private coordinator serves, and stops it when none needs it.
type users struct {
	stop func()
	// pauseCrawls is called when the last crawling command has left, and others stay.
	pauseCrawls func()

	mu      sync.Mutex
	count   map[Use]int
	stopped bool
}

// add counts a command in. It reports false if the coordinator is stopping already.
func (u *users) add(use Use) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if !u.stopped {
		u.count[use]++
	}
	return !u.stopped
}

// remove counts a command out, and reports whether the coordinator stops as a result.
func (u *users) remove(use Use) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.count[use]--
	if u.count[Streaming] == 0 {
		u.stopIfUnneeded()
	}
	if !u.stopped && use == Crawling && u.count[Crawling] == 0 {
		u.pauseCrawls()
	}
	return u.stopped
}

// yield stops the coordinator if it serves only streams. It reports whether a crawl keeps it running.
func (u *users) yield() (crawling bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.stopIfUnneeded()
	return u.count[Crawling] > 0
}

func (u *users) stopIfUnneeded() {
	if u.count[Reading]+u.count[Crawling] == 0 {
		u.stopped = true
		u.stop()
	}
}
