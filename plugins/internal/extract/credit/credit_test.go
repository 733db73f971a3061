package credit

import "testing"

func TestSpelledByline(t *testing.T) {
	for line, want := range map[string]string{
		"By Ann Lee":                          "By Ann Lee",
		"Posted on 2 March 2026 by Ann Lee":   "By Ann Lee",
		"Author: Ann Lee, who farms in Fife.": "Author: Ann Lee",
		"By Monday the harvest was in.":       "",
		"Di Smith":                            "",
	} {
		if got := SpelledByline(line); got != want {
			t.Errorf("SpelledByline(%q) = %q, want %q", line, got, want)
		}
	}
}

func TestCutUpdate(t *testing.T) {
	for line, want := range map[string][2]string{
		"Posted 1 May":                 {"Posted 1 May", ""},
		"1 May, updated 2 May":         {"1 May, ", "updated 2 May"},
		"Updated 2 May. Posted 1 May.": {"Posted 1 May.", "Updated 2 May. "},
	} {
		if original, update := CutUpdate(line); [2]string{original, update} != want {
			t.Errorf("CutUpdate(%q) = %q, %q, want %q", line, original, update, want)
		}
	}
}
