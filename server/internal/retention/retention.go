// Package retention keeps a database within its limits of age and size.
package retention

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// A database that reaches highWater of its limit is cut back to lowWater.
	// The rest is room for the writes until the next look.
	highWater = 0.9
	lowWater  = 0.8
	// Hashes of removed URLs are kept for expiredAges times the age limit, in at most expiredShare of the size limit.
	expiredAges  = 10
	expiredShare = 0.25
	// Old articles are looked for ageSteps times in an age limit, and at least every longestAgeStep.
	ageSteps       = 20
	longestAgeStep = time.Hour
)

var errTooSmall = errors.New("the seeds, the watched pages and the scorer's state alone nearly fill --retain-size: raise it")

// Limits bound a database. Zero is no limit.
type Limits struct {
	Age   time.Duration
	Bytes int64
}

// Sweeper removes what is beyond the limits.
type Sweeper struct {
	Limits
	DB *store.Store
	// Exclusively does some work on a crawl's rows while nothing else does, and tells it which URLs are leased.
	Exclusively func(context.Context, *store.Crawl, func(leased func(urlID int64) bool) error) error
}

// Run keeps the database within its limits until ctx ends.
func (s Sweeper) Run(ctx context.Context, log *slog.Logger) {
	if s.Limits == (Limits{}) {
		return
	}
	var tick <-chan time.Time
	if s.Age > 0 {
		tick = time.Tick(min(max(s.Age/ageSteps, 10*time.Millisecond), longestAgeStep))
	}
	sweep, complaint := s.Sweep, ""
	for {
		grown := s.DB.NextGrowth()
		err := sweep(ctx)
		if err != nil && ctx.Err() == nil && err.Error() != complaint {
			complaint = err.Error()
			log.Warn("retention cannot keep its limit", "cause", err)
		}
		select {
		case <-tick:
			sweep = s.Sweep
		case <-grown:
			sweep = s.sweepBySize
		case <-ctx.Done():
			return
		}
	}
}

// Sweep removes what is too old, and then the oldest of the rest until the database is small enough.
func (s Sweeper) Sweep(ctx context.Context) error {
	if s.Age > 0 {
		if err := s.sweepByAge(ctx); err != nil {
			return err
		}
	}
	return s.sweepBySize(ctx)
}

func (s Sweeper) sweepByAge(ctx context.Context) error {
	now := s.DB.Now()
	if err := s.removeBefore(ctx, now.Add(-s.Age)); err != nil {
		return err
	}
	forgetBefore := now.AddDate(0, 0, -int(expiredAges*s.Age.Hours()/24)-1)
	if err := s.DB.Update(func(t *store.Tx) { t.ForgetExpired(forgetBefore, 0) }); err != nil {
		return err
	}
	return s.DB.Shrink()
}

func (s Sweeper) sweepBySize(ctx context.Context) error {
	limit := float64(s.Bytes)
	used, err := s.DB.UsedBytes()
	if err != nil || limit == 0 || float64(used) < highWater*limit {
		return err
	}
	if err := s.DB.Update(func(t *store.Tx) { t.ForgetExpired(time.Time{}, int64(expiredShare*limit)) }); err != nil {
		return err
	}
	return errors.Join(s.cutBackTo(ctx, int64(lowWater*limit)), s.DB.Shrink())
}

func (s Sweeper) cutBackTo(ctx context.Context, target int64) error {
	var cutoff time.Time
	for {
		used, err := s.DB.UsedBytes()
		if err != nil || used <= target {
			return err
		}
		cutoff, err = s.DB.NextCutoff(cutoff)
		if err != nil {
			return err
		}
		if cutoff.IsZero() {
			return errTooSmall
		}
		if err := s.removeBefore(ctx, cutoff); err != nil {
			return err
		}
	}
}

func (s Sweeper) removeBefore(ctx context.Context, cutoff time.Time) error {
	crawls, err := s.DB.Crawls(0, -1)
	if err != nil {
		return err
	}
	for _, crawl := range crawls {
		sweep := &store.Sweep{CrawlID: crawl.ID, Cutoff: cutoff, Fetched: reason.WasRequested}
		done := false
		step := func(leased func(int64) bool) error {
			return s.DB.Update(func(t *store.Tx) { done = t.Remove(sweep, leased) })
		}
		for !done {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := s.Exclusively(ctx, crawl, step); err != nil {
				return err
			}
		}
	}
	return nil
}
