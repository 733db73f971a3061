package ui

import "testing"

func TestProblemsNameTheirInputAndKeepURLsAsTheyAre(t *testing.T) {
	for want, err := range map[string]error{
		"Search: a bracket is open.":          invalidField("filter.match", "a bracket is open"),
		"Must also match: a bracket is open.": invalidField("match", "a bracket is open"),
		"https://a.test/ is no seed.":         invalid("https://a.test/ is no seed"),
		"Gone.":                               invalid("gone."),
	} {
		if got := problemOf(err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
