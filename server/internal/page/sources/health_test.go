package sources

import (
	"cmp"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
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
		NoteLength(site, cmp.Or(map[int]int64{8: 1_000_000}[i], 3000))
		if site.Health == furrowv1.SourceHealth_SOURCE_HEALTH_SHRUNK {
			t.Fatalf("shrunk after %d texts, against %d", i+1, site.UsualLength)
		}
	}
}
