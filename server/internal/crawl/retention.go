package crawl

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/furrow/furrow/server/internal/store"
)

const (
	// A database that reaches highWater of its limit is cut back to lowWater. The rest is room for the writes until the next look.
	highWater = 0.9
	lowWater  = 0.8
	// Hashes of removed addresses are kept for expiredAges times the age limit, in at most expiredShare of the size limit.
	expiredAges  = 10
	expiredShare = 0.25
	// Old articles are looked for ageSteps times in an age limit, and at least every longestAgeStep.
	ageSteps       = 20
	longestAgeStep = time.Hour
)

// Retention bounds a database. Zero is no limit.
type Retention struct {
	Age   time.Duration
	Bytes int64
}

// Retain keeps the database within its limits until ctx ends.
func (m *Manager) Retain(ctx context.Context, limits Retention) {
	var tick <-chan time.Time
	if limits.Age > 0 {
		tick = time.Tick(min(max(limits.Age/ageSteps, 10*time.Millisecond), longestAgeStep))
	}
	for sweep, complaint := m.Sweep, ""; limits != (Retention{}); {
		grown := m.db.NextGrowth()
		if err := sweep(ctx, limits); err != nil && ctx.Err() == nil && err.Error() != complaint {
			complaint = err.Error()
			m.log.Warn("retention cannot keep its limit", "cause", err)
		}
		select {
		case <-tick:
			sweep = m.Sweep
		case <-grown:
			sweep = m.sweepBySize
		case <-ctx.Done():
			return
		}
	}
}

// Sweep removes what is too old, and then the oldest of the rest until the database is small enough.
func (m *Manager) Sweep(ctx context.Context, limits Retention) error {
	if now := m.db.Now(); limits.Age > 0 {
		forgetBefore := now.AddDate(0, 0, -int(expiredAges*limits.Age.Hours()/24)-1)
		err := cmp.Or(m.removeBefore(ctx, now.Add(-limits.Age)), m.db.Update(func(t *store.Tx) { t.ForgetExpired(forgetBefore, 0) }), m.db.Shrink())
		if err != nil {
			return err
		}
	}
	return m.sweepBySize(ctx, limits)
}

func (m *Manager) sweepBySize(ctx context.Context, limits Retention) error {
	used, err := m.db.UsedBytes()
	limit := float64(limits.Bytes)
	if err != nil || limit == 0 || float64(used) < highWater*limit {
		return err
	}
	err = m.db.Update(func(t *store.Tx) { t.ForgetExpired(time.Time{}, int64(expiredShare*limit)) })
	for cutoff := (time.Time{}); err == nil && float64(used) > lowWater*limit; {
		if cutoff, err = m.db.NextCutoff(cutoff); err == nil && cutoff.IsZero() {
			return errors.Join(errors.New("the seeds, the watched pages and the scorer's state alone nearly fill --retain-size: raise it"), m.db.Shrink())
		}
		if err = cmp.Or(err, m.removeBefore(ctx, cutoff)); err == nil {
			used, err = m.db.UsedBytes()
		}
	}
	return cmp.Or(err, m.db.Shrink())
}

func (m *Manager) removeBefore(ctx context.Context, cutoff time.Time) error {
	records, err := m.db.Crawls(0, -1)
	for _, record := range records {
		sweep := &store.Sweep{CrawlID: record.ID, Cutoff: cutoff, Fetched: wasRequested}
		for done := false; !done && err == nil; {
			err = cmp.Or(ctx.Err(), m.inTurn(ctx, record, func(r *run) error {
				busy := func(urlID int64) bool { return r != nil && r.inFlight[urlID] != nil }
				if err := m.db.Update(func(t *store.Tx) { done = t.Remove(sweep, busy) }); err != nil || r == nil {
					return err
				}
				r.seen = seenURLs{}
				return r.recount()
			}))
		}
	}
	return err
}
