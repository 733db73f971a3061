package dedup

import (
	"strings"
	"testing"
)

func TestOnlyTheAuthorsChangesAreEdits(t *testing.T) {
	const before = "Updated 10:32, 4 March\nThe sale starts at 10:30 on Friday, with 40 lots.\nAdvertisement: buy feed\n5 minutes ago · 12 comments"
	for _, c := range []struct {
		old, new string
		want     bool
	}{
		{"10:32, 4 March", "09:01, 5 March", false},
		{"buy feed", "hire a baler", false},
		{"5 minutes ago · 12", "2 hours ago · 1,204", false},
		{"Friday, with", "friday with", false},
		{"40 lots", "45 lots", true},
		{"at 10:30", "at 11:30", true},
		{"lots.", "lots. It was called off.", true},
	} {
		if got := Edited(before, strings.Replace(before, c.old, c.new, 1)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
