package report

import (
	"cmp"
	"fmt"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// The harvest chart's plot is plotWidth by plotHeight,
	// with at most curveSteps points and leastStep requests to each.
	plotWidth, plotHeight = 880, 200
	curveSteps            = 50
	leastStep             = 10
)

// usageSummary sums up a crawl's records of use.
type usageSummary struct {
	Requests int64
	// Total has the peak of memory, and the sums of the other costs.
	Total      store.Cost
	Efficiency float64
	Costliest  []scoredUsage
	// Overall and Recent are the points of two lines: the harvest rate so far, and that of each stretch of requests.
	Overall, Recent string
}

type scoredUsage struct {
	store.Usage
	Efficiency float64
}

// CPUEach is the mean for a request.
func (s *usageSummary) CPUEach() time.Duration {
	return s.Total.CPU / time.Duration(max(s.Requests, 1))
}

// readUsageSummary counts only the requests that the progress has, since a running crawl has made more by now.
func (s *usageSummary) readUsageSummary(db *store.Store, crawlID int64, progress *furrowv1.Progress) error {
	peaks, records, err := db.UsagePeaks(crawlID)
	if err != nil {
		return err
	}
	pages := progress.GetPages()
	records = min(records, pages)
	unrecorded := pages - records // the earliest, whose records retention has removed
	var hits, recentHits, recent int64
	for u, err := range db.Usage(crawlID) {
		if err != nil || s.Requests == records {
			return err
		}
		s.add(scoredUsage{u, u.Efficiency(peaks)})
		recent++
		if u.Delivered {
			hits, recentHits = hits+1, recentHits+1
		}
		point := func(rate float64) string {
			return fmt.Sprintf("%d,%.0f ", plotWidth*(unrecorded+s.Requests)/pages, plotHeight*(1-rate))
		}
		switch {
		case s.Requests == records:
			s.Overall += point(progress.GetHarvestRate())
		case s.Requests%max(records/(4*curveSteps), 1) == 0:
			s.Overall += point(float64(hits) / float64(unrecorded+s.Requests))
		}
		if recent == max(records/curveSteps, leastStep) {
			s.Recent += point(float64(recentHits) / float64(recent))
			recentHits, recent = 0, 0
		}
	}
	return nil
}

func (s *usageSummary) add(u scoredUsage) {
	t := &s.Total
	s.Requests++
	t.Elapsed += u.Elapsed
	t.CPU += u.CPU
	t.Sent += u.Sent
	t.Received += u.Received
	t.Memory = max(t.Memory, u.Memory)
	s.Efficiency += (u.Efficiency - s.Efficiency) / float64(s.Requests)
	byEfficiency := func(a, b scoredUsage) int { return cmp.Compare(a.Efficiency, b.Efficiency) }
	s.Costliest = keepFirst(s.Costliest, u, byEfficiency)
}
