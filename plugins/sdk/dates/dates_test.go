package dates

import (
	"testing"
	"time"
)

func TestOneMomentInEverySpelling(t *testing.T) {
	want := time.Date(2026, time.July, 2, 14, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"Thu, 02 Jul 2026 09:00:00 CDT", "2 Jul 2026 16:00 CEST", "2 July 2026 23:00:00 JST",
		"2 Jul 2026 15:00:00 +0100",
		"2 Jul 26 14:00:00 UT", "Thu, 02 Jul 26 16:00 +0200", "Thursday, 02-Jul-26 14:00:00 GMT",
		"Thu, 02 Jul 2026 16:00:00 EET", "Thu, 02 Jul 2026 19:30:00 GMT+0530", "Thu, 02 Jul 2026 22:00:00 +08",
		"Thu 02 Jul 2026 14:00:00 GMT", "Thu,02 Jul 2026 14:00:00 Z", "Thu Jul  2 14:00:00 UTC 2026",
		"Thu Jul 02 2026 19:30:00 GMT+0530 (India Standard Time)", "Do, 02 Jul 2026 16:00:00 +0200",
		"2026-07-02 10:00:00 ET", "2026-07-02T14:00:00Z", "2026-07-02 16:00:00+02:00", "2026-07-02T22:00:00+08",
		"2026-07-02T14:00Z", "2026-07-02T16:00:00.000+0200", "2026-07-02 07:00:00 -0700", "2026-07-02T14:00:00",
	} {
		if got := Parse(text); !got.Equal(want) {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestPartOfADateIsNoDate(t *testing.T) {
	for _, text := range []string{"", "yesterday", "2 Jul 14:00", "July 2026", "03/04/2026", "31 Jun 26"} {
		if got := Parse(text); !got.IsZero() {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
