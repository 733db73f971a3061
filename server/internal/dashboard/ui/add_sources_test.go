package ui

import (
	"strings"
	"testing"
)

func TestCommasPartSeedsUnlessTheyAreWithinOne(t *testing.T) {
	for typed, want := range map[string]string{
		"a.test, b.test,c.test;d.test,\n":      "a.test b.test c.test d.test",
		"http://a.test/,http://b.test/ ,":      "http://a.test/ http://b.test/",
		"http://a.test:81,b.test":              "http://a.test:81 b.test",
		"a.test/news,b.test/farm,www.c.test":   "a.test/news b.test/farm www.c.test",
		"https://a.test/0,1518,a.html, b.test": "https://a.test/0,1518,a.html b.test",
		"a.test?tags=hay,,straw;page=2":        "a.test?tags=hay,,straw;page=2",
	} {
		if got := strings.Join(splitSeeds(typed), " "); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}
