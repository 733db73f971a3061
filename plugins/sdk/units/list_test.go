package units

import (
	"strings"
	"testing"
)

func TestAListIsSplitAtTheCommasOfAnyScript(t *testing.T) {
	for list, want := range map[string]string{
		"太阳能，风力、水电": "太阳能|风力|水电", "قمح، شعير": "قمح|شعير", "winter wheat; rye,\r\n, oats": "winter wheat|rye|oats", " , ": "",
	} {
		if got := strings.Join(SplitList(list), "|"); got != want {
			t.Errorf("%q: got %q, want %q", list, got, want)
		}
	}
}

func TestAnItemWithACommaComesBackWhole(t *testing.T) {
	for _, item := range []string{"2,4-D", "风力、水电", `a\,b`, `C:\ drive; rye`, "plain"} {
		if got := SplitList(ListItem(item) + ", oats"); len(got) != 2 || got[0] != item {
			t.Errorf("%q: got %q", item, got)
		}
	}
}
