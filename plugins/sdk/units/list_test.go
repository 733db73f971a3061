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
