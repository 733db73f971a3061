// Package revisit is the policy for later visits: when a page is looked at again, and what its answer means.
package revisit

import (
	"math"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// Before its first revisit a listing counts as having shown priorYield links in priorSpan times min_revisit.
	priorYield = 0.25
	priorSpan  = 4
	// Evidence fades by half in this many times max_revisit.
	halfLife = 7
	// A listing that is no anchor is given up after this many times max_revisit without a new link:
	// the longer wait if it has ever led to an article.
	shortWait = 2
	longWait  = 14
	// An article gets this many looks, each after lookGrowth times as long as the one before.
	articleLooks = 4
	stubLooks    = 2
	lookGrowth   = 5
	// A link that keeps failing is given up after this many later tries.
	maxLateTries = 12
	// A main feed or a sitemap is given up after this many failures in a row, which take about two months.
	maxSafetyNetFailures = 70
	// MaxAbsences is how often in a row a page is found gone before it is retired.
	MaxAbsences = 2
	// Every plainEvery-th request goes without validators, since some servers say "not modified" of a changed page.
	plainEvery = 10
)

// Schedule says when pages are visited again.
type Schedule struct {
	Min, Max time.Duration
	Uniform  bool
}

// ScheduleOf reads a crawl's settings.
func ScheduleOf(given *furrowv1.CrawlSettings) Schedule {
	s := settings.WithDefaults(&furrowv1.CrawlSettings{
		MinRevisit: given.GetMinRevisit(), MaxRevisit: given.GetMaxRevisit(), Revisit: given.GetRevisit(),
	})
	return Schedule{
		Min:     s.GetMinRevisit().AsDuration(),
		Max:     s.GetMaxRevisit().AsDuration(),
		Uniform: s.GetRevisit() == furrowv1.Revisit_REVISIT_UNIFORM,
	}
}

// On returns Due for the pages of one site. Its listings are due only if their host is watched.
func (s Schedule) On(site *store.Site) func(*store.Revisit) time.Time {
	site = new(*site) // the plan may run later, on another goroutine
	return func(page *store.Revisit) time.Time {
		if page.Listing && !site.Watches(page.Hostname()) {
			return time.Time{}
		}
		return s.Due(page)
	}
}

// Due is when a page is next visited, or zero for never. It takes the page's site to be watched.
func (s Schedule) Due(page *store.Revisit) time.Time {
	if s.givesUp(page) {
		return time.Time{}
	}
	const century = float64(100 * 365 * 24 * time.Hour)
	return page.VisitedAt.Add(time.Duration(min(s.wait(page), century)))
}

func (s Schedule) givesUp(page *store.Revisit) bool {
	switch {
	case page.Anchor, page.Cued:
		return false
	case page.Absences >= MaxAbsences:
		return true
	case page.SafetyNet:
		return page.Failures >= maxSafetyNetFailures
	case page.Stub:
		return page.Looks >= stubLooks || page.Failures >= maxLateTries
	case !page.Listing:
		return page.Looks >= articleLooks && page.Absences == 0 || page.Failures >= maxLateTries
	case page.Leads > 0:
		return page.SinceYield/longWait > s.Max
	default:
		return !page.Promising || page.SinceYield/shortWait > s.Max
	}
}

// wait is in nanoseconds.
func (s Schedule) wait(page *store.Revisit) float64 {
	least, most := float64(s.Min), float64(s.Max)
	firstLook := math.Sqrt(least * most)
	backOff := min(least*math.Exp2(float64(page.Failures)), most)
	switch {
	case page.Cued && page.Failures == 0:
		return least
	case page.Listing && page.Failures > 0:
		return max(backOff, min(s.interval(page), most))
	case page.Listing:
		return min(max(s.interval(page), least), most)
	case page.Absences > 0:
		return firstLook
	case page.Failures > 0:
		return backOff
	default:
		return firstLook * math.Pow(lookGrowth, float64(page.Looks))
	}
}

// interval makes visits proportional to the square root of a listing's rate and importance, which gives the least
// mean delay for a number of requests. A page with a new link every min_revisit is visited that often.
func (s Schedule) interval(page *store.Revisit) float64 {
	if s.Uniform {
		return float64(s.Min)
	}
	interval := math.Sqrt(float64(s.Min) / (s.rate(page) * importance(page)))
	if !page.Anchor && page.Yield == 0 { // most listings are archives, which never change
		return max(interval, float64(page.SinceYield))
	}
	return interval
}

// rate estimates new on-topic links for each nanosecond.
func (s Schedule) rate(page *store.Revisit) float64 {
	return (page.Yield + priorYield) / (float64(page.Span) + priorSpan*float64(s.Min))
}

// importance nears 1 as a listing proves to be a hub.
func importance(page *store.Revisit) float64 {
	if page.Anchor {
		return 1
	}
	return (float64(page.Leads) + 0.5) / (float64(page.Leads) + 10)
}

// Observe updates a listing's history after it has been read again.
func (s Schedule) Observe(page *store.Revisit, after time.Duration) {
	fade := math.Exp2(-float64(after) / (halfLife * float64(s.Max)))
	page.Yield *= fade
	page.Span = time.Duration(float64(page.Span)*fade) + after
	page.SinceYield += after
}

// Pace classes a listing, and gives the new on-topic links that it has been seen to have in a day.
func (s Schedule) Pace(page *store.Revisit) (pace furrowv1.Pace, perDay float64) {
	rate := page.Yield / float64(max(page.Span, s.Min))
	perDay = rate * float64(24*time.Hour)
	switch {
	case page.Yield < priorYield:
		return furrowv1.Pace_PACE_STATIC, perDay
	case rate*float64(s.Max) >= 3:
		return furrowv1.Pace_PACE_FREQUENT, perDay
	default:
		return furrowv1.Pace_PACE_OCCASIONAL, perDay
	}
}

// conditional reports whether a page's next request carries its validators. An article's last look does not.
func conditional(page *store.Revisit) bool {
	lastLook := !page.Listing && page.Looks >= articleLooks-1
	return !page.BadValidators && !page.Cued && !lastLook && page.Unverified < plainEvery-1
}
