package ui

import (
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestAChangeThatWasUndoneIsNotListedAsTaught(t *testing.T) {
	kinds := map[rune]furrowv1.EventKind{
		'+': furrowv1.EventKind_EVENT_KIND_NEW,
		'-': furrowv1.EventKind_EVENT_KIND_RETRACTED,
		'~': furrowv1.EventKind_EVENT_KIND_UPDATED,
	}
	for events, want := range map[string][2]int{
		"+": {1, 0}, "-": {0, 1}, "~": {}, "+-": {}, "-+": {}, "-+-": {0, 1}, "+~-+": {1, 0},
	} {
		shown := &taughtPage{}
		for _, event := range events {
			shown.add(kinds[event], &furrowv1.Article{Id: "1"})
		}
		if got := [2]int{len(shown.Joined), len(shown.Left)}; got != want {
			t.Errorf("%s: joined and left are %v, want %v", events, got, want)
		}
	}
}
