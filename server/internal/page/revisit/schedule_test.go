package revisit

import (
	"fmt"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
)

func TestVisitsGoByTheSquareRootOfTheRate(t *testing.T) {
	s, span := Schedule{Min: time.Minute, Max: 24 * time.Hour}, 100*time.Hour-4*time.Minute
	for yield, want := range map[float64]time.Duration{6000: time.Minute, 1500: 2 * time.Minute, 60: 10 * time.Minute, 1e6: time.Minute} {
		page := &store.Revisit{Listing: true, History: store.History{Anchor: true, Yield: yield - priorYield, Span: span}}
		if got := s.Due(page).Sub(page.VisitedAt).Round(time.Second); got != want {
			t.Errorf("%v links in 100 hours: visited every %v, want %v", yield, got, want)
		}
		if uniform := (Schedule{Min: s.Min, Max: s.Max, Uniform: true}); uniform.Due(page).Sub(page.VisitedAt) != s.Min {
			t.Errorf("%v links in 100 hours: not visited uniformly", yield)
		}
	}
}

func TestAnAnchorStaysWithinTheBoundsWhateverHappens(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := Schedule{Min: time.Duration(rapid.Int64Range(1e6, 1e13).Draw(t, "min"))}
		s.Max = s.Min * time.Duration(rapid.IntRange(1, 1000).Draw(t, "ratio"))
		page := &store.Revisit{Listing: true, History: store.History{
			Anchor: true, Yield: rapid.Float64Range(0, 1e6).Draw(t, "yield"), Failures: rapid.IntRange(0, 5000).Draw(t, "failures"),
		}}
		s.Observe(page, time.Duration(rapid.Int64Range(0, 1e17).Draw(t, "span")))
		if wait := s.Due(page).Sub(page.VisitedAt); wait < s.Min-time.Microsecond || wait > s.Max+time.Microsecond {
			t.Fatalf("waits %v", wait)
		}
	})
}

func TestArticlesAreLookedAtFourTimesEverMoreRarely(t *testing.T) {
	var waits []time.Duration
	s := Schedule{Min: time.Minute, Max: time.Hour * 60}
	for page := (&store.Revisit{VisitedAt: time.Now()}); !s.Due(page).IsZero(); page.Looks++ {
		waits = append(waits, s.Due(page).Sub(page.VisitedAt).Round(time.Second))
	}
	if got := fmt.Sprint(waits); got != "[1h0m0s 5h0m0s 25h0m0s 125h0m0s]" {
		t.Errorf("got %s", got)
	}
}

func TestPagesAreClassedByTheirPace(t *testing.T) {
	s := Schedule{Min: time.Minute, Max: 24 * time.Hour}
	for yield, want := range map[float64]furrowv1.Pace{0: furrowv1.Pace_PACE_STATIC, 10: furrowv1.Pace_PACE_OCCASIONAL, 40: furrowv1.Pace_PACE_FREQUENT} {
		if pace, perDay := s.Pace(&store.Revisit{History: store.History{Yield: yield, Span: 240 * time.Hour}}); pace != want || math.Abs(perDay-yield/10) > 1e-9 {
			t.Errorf("%v links in ten days: %v at %v a day", yield, pace, perDay)
		}
	}
}
