package forward

import (
	"context"
	"fmt"
	"time"
)

// clockCheck is how often a wait looks at the clock. A timer notices neither its being set nor the machine's sleep.
const clockCheck = 10 * time.Second

// schedule is a time of day in a zone.
type schedule struct {
	hour, minute int
	zone         *time.Location
}

func parseSchedule(text string, zone *time.Location) (schedule, error) {
	at, err := time.Parse("15:04", text)
	if err != nil {
		return schedule{}, fmt.Errorf("--digest: expected a time of day such as 07:00 or 18:30, not %.20q", text)
	}
	return schedule{hour: at.Hour(), minute: at.Minute(), zone: zone}, nil
}

// next is the first time on the schedule after another. Each day has one, also when the clocks change.
func (s schedule) next(after time.Time) time.Time {
	year, month, day := after.In(s.zone).Date()
	for ; ; day++ {
		at := time.Date(year, month, day, s.hour, s.minute, 0, 0, s.zone)
		if at.Hour() != s.hour || at.Minute() != s.minute { // the clocks skip it, so their change stands in for it
			start, end := at.ZoneBounds()
			if end.IsZero() || at.Sub(start) < end.Sub(at) {
				end = start
			}
			at = end
		}
		if at.After(after) {
			return at
		}
	}
}

// due is when the briefing after the last one is to be sent, which is in the past if that was missed.
func (s schedule) due(last, now time.Time) time.Time {
	if last.Sub(now) > 24*time.Hour { // the clock was far ahead then, and must not silence the days between
		last = now
	}
	return s.next(last)
}

// wait returns once a briefing is due.
func (s schedule) wait(ctx context.Context, last time.Time) error {
	for due := s.due(last, time.Now()); time.Now().Before(due); {
		select {
		case <-time.After(min(time.Until(due), clockCheck)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
