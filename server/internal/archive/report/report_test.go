package report

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

func TestWordsNeverOverlapOrLeaveThePicture(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		counts := rapid.MapOfN(rapid.StringMatching(`[a-z農]{3,30}`), rapid.IntRange(1, 100_000), 1, 40).Draw(t, "counts")
		placed := layOut(counts)
		if len(placed) < (len(counts)+1)/2 || placed[0].count != slices.Max(slices.Collect(maps.Values(counts))) {
			t.Fatalf("%d of %d are placed", len(placed), len(counts))
		}
		for i, w := range placed {
			for _, earlier := range placed[:i] {
				if min(w.x+w.width, earlier.x+earlier.width) > max(w.x, earlier.x) && min(w.y+w.size, earlier.y+earlier.size) > max(w.y, earlier.y) {
					t.Fatalf("%+v overlaps %+v", w, earlier)
				}
			}
			if w.x < 0 || w.y < 0 || w.x+w.width > cloudWidth || w.y+w.size > cloudHeight {
				t.Fatalf("%+v is outside", w)
			}
		}
	})
}

func TestHistogramHasRoundSteps(t *testing.T) {
	if got := fmt.Sprint(histogram([]float64{3, 4.9, 5, 23})); got != "[{0 to under 5 2 100} {5 to under 10 1 50} {10 to under 15 0 0} {15 to under 20 0 0} {20 to under 25 1 50}]" {
		t.Errorf("got %s", got)
	}
}

func TestTheCloudLeavesOutFillersAndJoinsPlurals(t *testing.T) {
	counts, analyzer := wordCounts{}, &analysis.Analyzer{}
	texts := map[string]string{"en": "said price prices prices", "de": "kuh kühe kühe wird", "zh": "小麦"}
	for language, text := range texts {
		counts.add(text, analyzer.Tokens(text, language))
	}
	got := counts.significant()
	if want := map[string]int{"prices": 3, "kühe": 3, "小麦": 1}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
