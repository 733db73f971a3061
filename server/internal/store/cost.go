package store

import "time"

// Cost is what one page took.
type Cost struct {
	Elapsed, CPU           time.Duration
	Sent, Received, Memory int64
}

// Peaks are the highest costs of a crawl.
type Peaks struct {
	Elapsed, CPU    time.Duration
	Network, Memory int64
}

// Efficiency runs from 0 for a page with the highest cost of every kind, to 1 for one without any.
func (c Cost) Efficiency(peaks Peaks) float64 {
	spared := func(used, peak int64) float64 { return 1 - min(float64(used)/float64(max(peak, 1)), 1) }
	return 0.3*spared(int64(c.Elapsed), int64(peaks.Elapsed)) + 0.2*spared(int64(c.CPU), int64(peaks.CPU)) +
		0.3*spared(c.Memory, peaks.Memory) + 0.2*spared(c.Sent+c.Received, peaks.Network)
}
