package fetch

import (
	"context"
	"fmt"
	"io"
	"time"
)

// Memory bounds the bytes of the pages in flight. Each size tier has a number of places, and a body that grows past a
// tier's size must take a place there. Places are taken in the tiers' order, which rules out deadlock.
type Memory struct {
	tiers []tier
	free  freeBodies
}

type tier struct {
	above  int
	places chan struct{}
}

func newMemory() *Memory {
	return &Memory{tiers: []tier{
		{above: 1 << 20, places: make(chan struct{}, 24)},
		{above: 3 << 20, places: make(chan struct{}, 2)},
	}}
}

// Reserve returns a reservation of nothing so far.
func (m *Memory) Reserve() *Reservation {
	return &Reservation{memory: m}
}

// Reservation holds the places of one page. The nil Reservation is free of any bound.
type Reservation struct {
	memory *Memory
	held   int
	waited time.Duration
}

// Release gives the places back.
func (r *Reservation) Release() {
	for _, t := range r.memory.tiers[:r.held] {
		<-t.places
	}
	r.held = 0
}

// Waited is how long the page has waited for its places.
func (r *Reservation) Waited() time.Duration {
	if r == nil {
		return 0
	}
	return r.waited
}

func (r *Reservation) grow(ctx context.Context, size int, limit *timeout) error {
	for r != nil && r.held < len(r.memory.tiers) && size > r.memory.tiers[r.held].above {
		start := time.Now()
		limit.pause()
		select {
		case r.memory.tiers[r.held].places <- struct{}{}:
		case <-ctx.Done():
			return fmt.Errorf("wait for memory: %w", context.Cause(ctx))
		}
		limit.resume()
		r.held++
		r.waited += time.Since(start)
	}
	return nil
}

type reservingReader struct {
	reader  io.Reader
	reserve func(size int) error
	size    int
}

func (r *reservingReader) Read(p []byte) (int, error) {
	if err := r.reserve(r.size); err != nil {
		return 0, err
	}
	n, err := r.reader.Read(p)
	r.size += n
	return n, err
}

// timeout is a time limit whose clock can be paused.
type timeout struct {
	timer *time.Timer
	left  time.Duration
	since time.Time
}

func startTimeout(limit time.Duration, expire func()) *timeout {
	return &timeout{timer: time.AfterFunc(limit, expire), left: limit, since: time.Now()}
}

func (t *timeout) pause() {
	t.timer.Stop()
	t.left -= time.Since(t.since)
}

func (t *timeout) resume() {
	t.since = time.Now()
	t.timer.Reset(t.left)
}
