package output

import (
	"slices"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestUnfetchedURLsAreCountedByTheirLargestCauses(t *testing.T) {
	got := Unfetched([]*furrowv1.ReasonCount{
		{Reason: furrowv1.Reason_REASON_DELIVERED, Count: 900},
		{Reason: furrowv1.Reason_REASON_ROBOTS_DISALLOWED, Count: 2},
		{Reason: furrowv1.Reason_REASON_TOO_DEEP, Count: 40},
		{Reason: furrowv1.Reason_REASON_TOO_OLD},
	})
	want := []string{"42 URLs left unfetched:", "  40 too far from a seed: raise --max-depth", "  2 forbidden by robots.txt"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Unfetched([]*furrowv1.ReasonCount{{Reason: furrowv1.Reason_REASON_OFF_TOPIC, Count: 3}}); got != nil {
		t.Errorf("with everything fetched, got %q", got)
	}
}
