package sources

import (
	"cmp"
	"testing"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/store"
)

const day = 24 * time.Hour

func TestASiteIsSilentAfterTenOfItsUsualGaps(t *testing.T) {
	start := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		articles, quietDays int64
		want                bool
	}{{5, 19, false}, {5, 21, true}, {500, 2, false}, {500, 4, true}, {1, 13, false}, {1, 15, true}} {
		site := &store.Site{SiteStats: store.SiteStats{FirstVisitAt: start, LastArticleAt: start.Add(10 * day), FreshArticles: c.articles}}
		NoteQuiet(site, site.LastArticleAt.Add(time.Duration(c.quietDays)*day), day)
		if silent := site.Health == furrowv1.SourceHealth_SOURCE_HEALTH_SILENT; silent != c.want {
			t.Errorf("%+v: got %v", c, site.Health)
		}
	}
}

func TestOneLongTextDoesNotMakeTheOthersLookShrunk(t *testing.T) {
	site := &store.Site{}
	for i := range 20 {
		NoteLength(site, cmp.Or(map[int]int64{8: 1_000_000}[i], 3000), true)
		if site.Health == furrowv1.SourceHealth_SOURCE_HEALTH_SHRUNK {
			t.Fatalf("shrunk after %d texts, against %d", i+1, site.UsualLength)
		}
	}
}

func TestOneDeadSeedFailsASiteOnlyWhileNoOtherCanBeRead(t *testing.T) {
	site, front := &store.Site{}, &store.URL{ID: 1, Candidate: &pluginv1.Candidate{}}
	expect := func(when string, want furrowv1.SourceHealth) {
		t.Helper()
		if site.Health != want || healthInWords(site) != "gone" {
			t.Errorf("%s: got %v and %q", when, site.Health, healthInWords(site))
		}
	}
	NoteFailure(site, 2, "gone")
	expect("before another seed is read", failing)
	NoteRequest(site, front, &job.Result{Answer: &job.Answer{}, Page: &furrowv1.Page{}}, time.Now())
	expect("after that", healthy)
	NoteFailure(site, 2, "gone")
	expect("after the dead seed's next try", healthy)
	NoteFailure(site, front.ID, "gone")
	expect("when both are dead", failing)
}

func TestOnlyFreshArticlesShrinkASite(t *testing.T) {
	for fresh, want := range map[bool]furrowv1.SourceHealth{false: healthy, true: shrunk} {
		site := &store.Site{Health: healthy}
		for i := range 15 {
			NoteLength(site, map[bool]int64{true: 3000, false: 300}[i < 10], fresh && i >= 10)
		}
		if site.Health != want {
			t.Errorf("fresh %v: got %v", fresh, site.Health)
		}
	}
}
