package siteprofile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

func TestURLPatterns(t *testing.T) {
	for ref, want := range map[string]string{
		"/2026/03/oats-v1.2.html?b=1&a=2": "/#/#/*.html?a&b",
		"/not%C3%ADcias/aveia-2/":         "/notícias/*",
		"/news/oats/index.html":           "/news/*",
		"/release-1.0.final-notes":        "/*-*-*",
		"/about":                          "/*",
		"/?p=7":                           "/*?p",
	} {
		url, err := weburl.Parse("http://a.test" + ref)
		if got := patternOf(url); got != want || err != nil {
			t.Errorf("%s gives %s (%v), want %s", ref, got, err, want)
		}
	}
}

func TestTheNameIsWhatMostTitlesShare(t *testing.T) {
	const long = "The Valley Growers' Weekly - News of Field and Barn"
	for want, titles := range map[string][]string{
		long:      {long, "Oats | " + long, "Rye | " + long},
		"Gazette": {"Gazette » Oats", "Gazette » Rye", "Gazette » Hay", "Not found"},
		"Post":    {"Oats - Farm - Post", "Rye - Farm - Post", "Hay - Farm - Post", "Goal - Sport - Post"},
		"":        {"Review: oats", "Review: rye", "Review: hay", "Diary - May", "Diary - May", "Diary - June"},
	} {
		var p Profile
		for _, title := range titles {
			p.LearnTitle(title)
		}
		if p.Name != want {
			t.Errorf("%q give %q, want %q", titles, p.Name, want)
		}
	}
}

func TestARenamedSiteLosesItsOldName(t *testing.T) {
	var p Profile
	for n := range 2 * keptTitles {
		p.LearnTitle(fmt.Sprint("Story ", n, " | ", []string{"Old", "New"}[n/keptTitles]))
	}
	if p.Name != "New" {
		t.Errorf("got %q", p.Name)
	}
}

func TestSharedLinesAreLearntAndLeftOut(t *testing.T) {
	const share, signUp, heading = "Share", "Sign up for our letter on oats, every Friday.", "Outlook"
	background, smallPrint := strings.Repeat("The strike began in May. ", 8), strings.Repeat("We accept no liability. ", 20)
	story := func(n int) []string {
		own := func(what string) string { return fmt.Sprintf("This is the %s of story number %d.", what, n) }
		return []string{share, own("opening"), signUp, background, heading, own("end"), smallPrint, share}
	}
	var p Profile
	for n := range leastSharing {
		if len(p.Boilerplate) > 0 {
			t.Fatalf("after %d articles it has %q", n, p.Boilerplate)
		}
		p.LearnText(strings.Join(story(n), "\n"))
	}
	lines := story(9)
	want := []string{lines[1], background, heading, lines[5]}
	if got := Strip(strings.Join(lines, "\n"), p.Boilerplate); got != strings.Join(want, "\n") {
		t.Errorf("got %q", got)
	}
	lines[2] = "[Sign up](http://a.test/join) for our letter on *oats*, every Friday."
	if got := StripMarkdown(strings.Join(lines, "\n\n"), p.Boilerplate); got != strings.Join(want, "\n\n") {
		t.Errorf("as Markdown got %q", got)
	}
}

func TestStripKeepsEveryOtherLineAndNeverEmptiesAText(t *testing.T) {
	line := rapid.SampledFrom([]string{"a", "b", "c", strings.Repeat("d", 40), strings.Repeat("e", 40)})
	rapid.Check(t, func(t *rapid.T) {
		lines, shared := rapid.SliceOfN(line, 1, 8).Draw(t, "lines"), rapid.SliceOf(line).Draw(t, "shared")
		got := Strip(strings.Join(lines, "\n"), shared)
		isShared := func(line string) bool { return slices.Contains(shared, line) }
		if got == "" || !slices.Equal(slices.DeleteFunc(strings.Split(got, "\n"), isShared), slices.DeleteFunc(lines, isShared)) {
			t.Errorf("got %q", got)
		}
	})
}
