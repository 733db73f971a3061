// Package retention keeps a database within its limits of age and size.
package retention

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// A database that reaches highWater of its limit is cut back to lowWater.
	// The space above highWater is room for the writes between two checks.
	highWater = 0.9
	lowWater  = 0.8
	// Hashes of removed URLs are kept for expiredAges times the age limit, in at most expiredShare of the size limit.
	expiredAges  = 10
	expiredShare = 0.25
	// Old articles are looked for ageSteps times in an age limit, and at least every longestAgeStep.
	ageSteps       = 20
	longestAgeStep = time.Hour
	futileFor      = time.Minute
)

var errTooSmall = &problem.Error{
	Err: errors.New("the size limit is too small for the frontier, the watched pages and the scorer's state, " +
		"so articles are removed early and the limit is not kept"),
	Cause: furrowv1.Cause_CAUSE_RETENTION_TOO_SMALL,
	Field: "retain_size",
}

// Limits bound a database. Zero is no limit.
type Limits struct {
	Age   time.Duration
	Bytes int64
}

// Sweeper removes what is beyond the limits.
type Sweeper struct {
	Limits
	DB *store.Store
	// Scope is nil if the limits are for every crawl.
	Scope *Scope
	// Exclusively does some work on a crawl's rows while nothing else does, and tells it which URLs are leased.
	Exclusively func(context.Context, *store.Crawl, func(leased func(urlID int64) bool) error) error
	// Warn is told why the limits are not kept, and nil once they are again. It may be nil.
	Warn func(*furrowv1.Problem)

	gauge gauge
	// After a sweep that could not get below the limit, no other is tried while the size stays within futileUpTo.
	// That ends at futileUntil, since more can be removed if the user cancels a crawl.
	futileUpTo  int64
	futileUntil time.Time
}

// Run keeps the database within its limits until ctx ends.
func (s *Sweeper) Run(ctx context.Context, log *slog.Logger) {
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
		if ctx.Err() == nil {
			complaint = s.complain(log, complaint, err)
		}
		select {
		case <-tick:
			sweep = s.Sweep
		case <-s.Scope.grown():
			sweep = s.Sweep
		case <-grown:
			sweep = s.sweepBySize
		case <-ctx.Done():
			return
		}
	}
}

func (s *Sweeper) complain(log *slog.Logger, before string, err error) (complaint string) {
	var warning *furrowv1.Problem
	if err != nil {
		warning = problem.Of(fmt.Errorf("retention: %w", err))
	}
	if warning.GetMessage() != before && err != nil {
		log.Warn("retention cannot keep its limit", "cause", err)
	}
	if warning.GetMessage() != before && s.Warn != nil {
		s.Warn(warning)
	}
	return warning.GetMessage()
}

// Sweep removes what is too old, and then the oldest of the rest until the database is small enough.
func (s *Sweeper) Sweep(ctx context.Context) error {
	if s.Age > 0 {
		if err := s.sweepByAge(ctx); err != nil {
			return err
		}
	}
	return s.sweepBySize(ctx)
}

func (s *Sweeper) sweepByAge(ctx context.Context) error {
	now := s.DB.Now()
	p, err := s.newPass(now.Add(-s.Age))
	if err == nil {
		err = p.removeOld(ctx)
	}
	if err != nil {
		return err
	}
	forgetBefore := now.AddDate(0, 0, -int(expiredAges*s.Age.Hours()/24)-1)
	err = s.DB.Remove(func(t *store.Tx) {
		p.removeState(t)
		t.ForgetExpired(p.crawlIDs, forgetBefore, 0)
	})
	if err != nil {
		return err
	}
	return s.DB.Shrink()
}

func (s *Sweeper) sweepBySize(ctx context.Context) error {
	if s.Bytes == 0 {
		return nil
	}
	limit := float64(s.Bytes)
	used, err := s.measure(false)
	if err != nil || float64(used) < highWater*limit {
		return err
	}
	if used < s.futileUpTo && s.DB.Now().Before(s.futileUntil) {
		return errTooSmall
	}
	used, err = s.measure(true) // a first search may have indexed the other crawls since
	if err != nil || float64(used) < highWater*limit {
		return err
	}
	p, err := s.newPass(time.Time{})
	if err != nil || len(p.crawlIDs) == 0 {
		return err
	}
	err = s.DB.Remove(func(t *store.Tx) { t.ForgetExpired(p.crawlIDs, time.Time{}, int64(expiredShare*limit)) })
	if err != nil {
		return err
	}
	used, err = p.cutBackTo(ctx, int64(lowWater*limit))
	if err == nil && float64(used) >= highWater*limit {
		s.futileUpTo = used + int64((highWater-lowWater)*limit)
		s.futileUntil = s.DB.Now().Add(futileFor)
		err = errTooSmall
	}
	return errors.Join(err, s.DB.Remove(p.removeState), s.DB.Shrink())
}

// measure gives the size that the limit covers.
func (s *Sweeper) measure(afresh bool) (int64, error) {
	if err := s.gauge.weighOthers(s.DB, s.Scope, afresh); err != nil {
		return 0, err
	}
	return s.gauge.used(s.DB)
}
