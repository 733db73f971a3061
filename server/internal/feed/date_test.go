package feed

import (
	"testing"
	"time"
)

func TestNamedZonesAreReadInEveryLayout(t *testing.T) {
	want := time.Date(2026, time.July, 2, 14, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"Thu, 02 Jul 2026 09:00:00 CDT", "2 Jul 2026 16:00 CEST", "2 Jul 26 14:00:00 UT", "2 July 2026 23:00:00 JST",
		"2026-07-02 10:00:00 ET", "2026-07-02T14:00:00Z", "2 Jul 2026 15:00:00 +0100",
	} {
		if got := parseDate(text); !got.Equal(want) {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
