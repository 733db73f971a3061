package topic

import (
	"strings"
	"testing"
)

func TestATabDoesNotJoinTwoItemsOfAList(t *testing.T) {
	for _, text := range []string{"terms:\n  - wheat\n\t- barley\n", "terms:\n\t- wheat\n  - barley\n"} {
		_, err := Parse(text)
		if err == nil || !strings.HasPrefix(err.Error(), "line 3: ") || !strings.Contains(err.Error(), "tab") {
			t.Errorf("%q: got %v", text, err)
		}
	}
	got, err := Parse("terms:\n    - wheat\n\t-\tbarley\ncategories:\n  Oil:\n\t- canola\n")
	if err != nil || len(got.Terms) != 3 {
		t.Errorf("tabs that line up: got %+v, %v", got, err)
	}
}

func TestACodeFenceIsNamed(t *testing.T) {
	_, err := Parse("```yaml\nterms: [wheat]\n```\n")
	if err == nil || !strings.Contains(err.Error(), "remove the ```") {
		t.Errorf("got %v", err)
	}
}
