package topic

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const vineyards = `name: vineyards
seeds: [https://www.wine.test/news]
terms:
  3: [vineyard, grape harvest]
  1:
    - cellar, frost
categories:
  Trade: [wine export]
`

func TestParse(t *testing.T) {
	got, err := Parse(vineyards)
	want := &Topic{
		Source: vineyards, Name: "vineyards", Seeds: []string{"https://www.wine.test/news"}, Threshold: 0.5, Categories: []string{"Trade"},
		Terms: []Term{
			{"vineyard", 3, "", false, ""}, {"grape harvest", 3, "", false, ""}, {"cellar", 1, "", false, ""}, {"frost", 1, "", false, ""},
			{"wine export", 3, "Trade", false, ""},
		},
		Points: Points{CredibleSites: []string{"wine.test"}, RecentDays: 7},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v", got, err)
	}
	saved := "\uFEFF" + strings.NewReplacer("\n", "  \r\n", "  ", "\t", ": ", ":\u00A0").Replace(vineyards)
	got, err = Parse(saved)
	if got.Source = vineyards; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("with a byte order mark, CRLF, tabs and odd spaces: got %+v, %v", got, err)
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "line 1: the topic file is empty",
		"@name: x":                             "line 1: found character",
		"name: x":                              "line 1: the topic has no terms",
		"terms: [a1]\nseed: x":                 `line 2: unknown key "seed": did you mean "seeds"?`,
		"terms: [rye]\npoints:\n  recnt: 3":    `line 3: unknown key "recnt"`,
		"terms: [rye]\n\nterms: [oats]":        "line 3: \"terms\" was already given on line 1",
		"terms:\n  high: [rye]":                "line 2: expected a number",
		"terms:\n  - rye\n  - the":             `line 3: "the" can never match`,
		"terms:\n  - rye: 3":                   "line 2: expected a single value",
		"terms: [rye]\nthreshold: 50":          "line 2: expected a number from 0 to 1",
		"terms: [rye]\nseeds: [news]":          `line 2: "news" is not a URL`,
		"terms: [rye]\nlanguages: [English]":   "line 2: \"english\" is not a language code",
		"match: (rye OR oats":                  "line 1: match: a bracket is not closed",
		"terms: [rye]\nalso: title:oats":       `line 2: also: "title" is no field`,
		"name: x\n terms: [rye]":               "line 2: mapping values are not allowed",
		"colour: red\nformat: 2":               "line 2: the file is in format 2",
		"selectors:\n  a.test:\n    body: '['": "line 3: \"[\" is no CSS selector",
	} {
		if _, err := Parse(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAliasesCannotBlowAFileUp(t *testing.T) {
	text := "ignore: &all [" + strings.Repeat("rye, ", 2000) + "]\ncategories:\n"
	for i := range 2000 {
		text += fmt.Sprintf("  c%d: *all\n", i)
	}
	if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), "more than") {
		t.Errorf("got %v", err)
	}
}

func TestMatchingIsByWholeStemmedWordsInEitherSpelling(t *testing.T) {
	terms := []Term{{Text: "fertilizer application"}, {Text: "plow"}, {Text: "foot-and-mouth"}, {Text: "=planting"}, {Text: "farm"}, {Text: "farm labor"}, {Text: "ram"}, {Text: "fiber"}}
	analyzer := &analysis.Analyzer{}
	matcher := NewMatcher(analyzer, analysis.Keyword, terms, []string{"wind farm"})
	for text, want := range map[string]string{
		"Fertiliser applications and PLOUGHING": "fertilizer application|plow",
		"foot and mouth":                        "foot-and-mouth",
		"the plant's planting":                  "planting",
		"farm labour, fibres":                   "farm labor|fiber",
		"On the farm. Labour is dear":           "farm",
		"wind farms and a programme":            "",
		"a cold wind, farms shut":               "farm",
	} {
		var got []string
		for _, match := range matcher.Find(analyzer.Tokens(text, "en")) {
			got = append(got, terms[match.Term].Label())
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q matches %q, want %q", text, got, want)
		}
	}
}

func TestAgrarianSeedsAreItsCredibleSources(t *testing.T) {
	agrarian, err := Load(sdk.Topic{Builtin: "agrarian"})
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(agrarian.Points.CredibleSites, " "); got != "fwi.co.uk farmprogress.com agweek.com agriculture.com agweb.com agdaily.com" {
		t.Errorf("got %s", got)
	}
}
