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

func TestTermsArePartedWhereKeywordsAre(t *testing.T) {
	for terms, want := range map[string]string{
		"[太阳能，风力、水电]":          "太阳能|风力|水电",
		"[قمح، شعير]":          "قمح|شعير",
		"winter wheat; barley": "winter wheat|barley",
		"|\n  wheat\n  barley": "wheat|barley",
		"[wheat，the]":          "wheat",
	} {
		parsed, err := Parse("terms: " + terms + "\nexclude: " + terms)
		if err != nil {
			t.Fatalf("%q: %v", terms, err)
		}
		var texts []string
		for _, term := range parsed.Terms {
			texts = append(texts, term.Text)
		}
		if strings.Join(texts, "|") != want || strings.Join(parsed.Exclude, "|") != want {
			t.Errorf("%q: got %q and %q, want %q", terms, texts, parsed.Exclude, want)
		}
	}
}

func TestAQueryIsWrittenAsItIsAnywhereElse(t *testing.T) {
	for line, want := range map[string]string{
		`match: "bird flu"`:                    "bird flu",
		`match: "bird flu" farmer's # a note`:  "bird flu|farmer's",
		`match: "bird flu" OR "avian flu"`:     "bird flu|avian flu",
		`match: '"bird flu" cattle'`:           "bird flu|cattle",
		`match: "flu OR cattle"  # YAML's own`: "flu|cattle",
		`also: =Elders -tag:sponsored`:         "=Elders",
	} {
		parsed, err := Parse(line)
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		var texts []string
		for _, term := range parsed.LinkTerms() {
			texts = append(texts, term.Text)
		}
		if got := strings.Join(texts, "|"); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
