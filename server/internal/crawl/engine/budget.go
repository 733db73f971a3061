package engine

import (
	"fmt"
	"time"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
)

// budget counts what a crawl has spent, and holds that against its limits.
type budget struct {
	limits *furrowv1.CrawlSettings
	// requests have been made, and reserved are under way. Those for robots.txt are free.
	requests, reserved int64
	// start is when the crawl would have begun had it never stopped.
	start time.Time
}

func (b *budget) spent(now time.Time) *store.Spent {
	return &store.Spent{Requests: b.requests, Elapsed: now.Sub(b.start)}
}

// deadline is zero without a limit on time.
func (b *budget) deadline() time.Time {
	limit := b.limits.GetMaxTime().AsDuration()
	if limit <= 0 {
		return time.Time{}
	}
	return b.start.Add(limit)
}

// outOfTime is empty until the deadline.
func (b *budget) outOfTime(now time.Time) string {
	if deadline := b.deadline(); deadline.IsZero() || now.Before(deadline) {
		return ""
	}
	return fmt.Sprintf("the budget of %v is spent", b.limits.GetMaxTime().AsDuration())
}

// exhausted names the budget that allows no further request, if there is one.
func (b *budget) exhausted(articles int64) string {
	if limit := b.limits.GetMaxPages(); limit > 0 && b.requests+b.reserved >= limit {
		return budgetSpent(limit, "page")
	}
	if limit := b.limits.GetMaxArticles(); limit > 0 && articles >= limit {
		return budgetSpent(limit, "article")
	}
	return ""
}

func budgetSpent(limit int64, noun string) string {
	return fmt.Sprintf("the budget of %d %s is spent", limit, units.Noun(limit, noun))
}
