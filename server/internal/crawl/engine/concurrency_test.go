package engine

import (
	"testing"
	"time"
)

func TestConcurrencyGrowsWithLatencyButNotAheadOfLearning(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		name        string
		answers     []time.Duration
		requests    int64
		least, most int
	}{
		{"quick hosts", []time.Duration{5 * ms}, 100_000, 16, 16},
		{"quick hosts and one that hangs", []time.Duration{5 * ms, 5 * ms, 5 * ms, time.Minute}, 100_000, 16, 16},
		{"slow hosts", []time.Duration{200 * ms}, 100_000, 150, 180},
		{"slow hosts, early on", []time.Duration{200 * ms}, 200, 26, 26},
		{"very slow hosts", []time.Duration{5 * time.Second}, 100_000, 512, 512},
	} {
		var l latency
		for i := range 200 {
			l.note(c.answers[i%len(c.answers)])
		}
		if got := l.concurrency(c.requests); got < c.least || got > c.most {
			t.Errorf("%s: got %d, want %d to %d", c.name, got, c.least, c.most)
		}
	}
}
