package fetch

import (
	"bytes"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
)

const (
	// usualPageBytes is the room for a page whose size is not known.
	usualPageBytes = 128 << 10
	// maxFirstBytes is the most that is allocated on the strength of Content-Length alone.
	maxFirstBytes = 1 << 20
	// These bound the bodies that wait to be used again.
	maxFreeBytes  = 4 << 20
	maxFreeBodies = 64
)

// freeBodies saves allocating and clearing a body for each page, as BenchmarkBodies shows.
// A sync.Pool would lose them to the collector.
type freeBodies struct {
	mu sync.Mutex
	// bodies has the smallest first.
	bodies [][]byte
	bytes  int
}

// take gives the smallest body with room for size bytes. It takes none that would be more than half wasted.
func (f *freeBodies) take(size int) []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	i := f.placeOf(size)
	if i == len(f.bodies) || cap(f.bodies[i]) > 2*size {
		return nil
	}
	return f.remove(i)
}

func (f *freeBodies) put(body []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.bodies = slices.Insert(f.bodies, f.placeOf(cap(body)), body[:0])
	f.bytes += cap(body)
	for f.bytes > maxFreeBytes || len(f.bodies) > maxFreeBodies {
		f.remove(rand.IntN(len(f.bodies))) // so that no size can hold the room for good
	}
}

func (f *freeBodies) placeOf(size int) int {
	i, _ := slices.BinarySearchFunc(f.bodies, size, func(body []byte, size int) int { return cap(body) - size })
	return i
}

func (f *freeBodies) remove(i int) []byte {
	body := f.bodies[i]
	f.bodies = slices.Delete(f.bodies, i, i+1)
	f.bytes -= cap(body)
	return body
}

// newBody gives empty room for a body.
func (r *Reservation) newBody(answer *http.Response, limit int64) []byte {
	wanted := min(answer.ContentLength, limit) + bytes.MinRead
	if answer.ContentLength < 0 || answer.Header.Get("Content-Encoding") != "" {
		wanted = max(wanted, usualPageBytes)
	}
	size := int(min(wanted, maxFirstBytes))
	if r != nil {
		if body := r.memory.free.take(size); body != nil {
			return body
		}
	}
	return make([]byte, 0, size)
}

// Recycle takes back a response's body, to which nothing may refer any more.
func (r *Reservation) Recycle(body []byte) {
	if r != nil && cap(body) > 0 && cap(body) <= maxFirstBytes {
		r.memory.free.put(body)
	}
}
