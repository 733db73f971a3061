package units

import (
	"testing"
	"time"
)

func TestNumbersAndDurationsReadAsPeopleWriteThem(t *testing.T) {
	for _, test := range [][2]string{
		{Number(999), "999"}, {Number(1_002_030), "1,002,030"},
		{Noun(0, "page"), "pages"}, {Noun(1, "page"), "page"},
		{Duration(time.Hour), "1h"}, {Duration(90 * time.Second), "1m30s"}, {Duration(48 * time.Hour), "2d"},
	} {
		if got, want := test[0], test[1]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
