package query

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

func holds(a *analysis.Analyzer, q *Query, language, article string) bool {
	headline, text, _ := strings.Cut(article, ": ")
	return q.Matches(a, language, a.Tokens(headline, language), a.Tokens(text, language))
}

func TestWhatQueriesMatch(t *testing.T) {
	var a analysis.Analyzer
	for _, c := range []struct{ query, language, yes, no string }{
		{`wheat exports`, "en", "Wheat: it is exported", "Wheat: it is eaten"},
		{`price wheat OR rye`, "en", "Rye prices|Wheat prices", "Rye"},
		{`(price wheat) OR rye`, "en", "Rye|Wheat prices", "Wheat"},
		{`“price of wheat”`, "en", "The prices for wheat", "Wheat price"},
		{`wheat -rye NOT "oat hay"`, "en", "Wheat: hay and oats", "Wheat: rye|Wheat: oat hay"},
		{`wheat -(rye oats)`, "en", "Wheat: rye", "Wheat: rye and oats"},
		{`NOT rye`, "en", "Wheat", "Rye"},
		{`down -5%`, "en", "Down 5%", "Down 6%"},
		{`fertilis*`, "en", "Fertilisers", "Fertile"},
		{`can*`, "en", "Canola", "Pecan"},
		{`"wheat exp"*`, "en", "Wheat exports", "Wheat imports|Exports"},
		{`headline:rye`, "en", "Rye: up", "Wheat: rye"},
		{`headline:(rye OR "oat hay") rain`, "en", "Oat hay: rain", "Rain: oat hay"},
		{`foot-and-mouth`, "en", "FOOT AND MOUTH", "Mouth and foot"},
		{`the OR wheat`, "en", "Wheat", "The rye"},
		{`the`, "en", "", "The rye"},
		{`Weizen -Kuh`, "de", "Die Weizenernte", "Weizen für Kühe"},
		{`小麦收割`, "zh", "今年小麦收割了", "小麦和收割"},
		{`牛 NOT 羊`, "zh", "奶牛|牛奶", "牛和山羊"},
	} {
		q, err := Parse(c.query)
		if err != nil {
			t.Fatalf("%s: %v", c.query, err)
		}
		for articles, want := range map[string]bool{c.yes: true, c.no: false} {
			for _, article := range strings.FieldsFunc(articles, func(r rune) bool { return r == '|' }) {
				if holds(&a, q, c.language, article) != want {
					t.Errorf("%s on %q: want %v", c.query, article, want)
				}
			}
		}
	}
}

func TestAMistakeIsNamedAndTheRestStillServes(t *testing.T) {
	var a analysis.Analyzer
	for text, want := range map[string]string{
		`(wheat OR rye`:                       "a bracket is not closed",
		`wheat) price`:                        "never opened",
		`wheat ()`:                            "empty",
		`"wheat price`:                        "quotation",
		`wheat OR`:                            "something after",
		`wheat AND OR price`:                  "something after",
		`OR wheat`:                            "something before",
		`wheat:price`:                         "is no field",
		`*wheat`:                              "a star can only end",
		strings.Repeat("wheat ", MaxWords+1):  "more than 500 words",
		"wheat " + strings.Repeat("(", 10000): "nested",
	} {
		q, err := Parse(text)
		if err == nil || !strings.Contains(err.Error(), want) || !holds(&a, q, "en", "Wheat prices") {
			t.Errorf("%.40s: got %v, want %s", text, err, want)
		}
	}
}

func TestNotInvertsAnyQuery(t *testing.T) {
	var a analysis.Analyzer
	parts := rapid.SampledFrom([]string{"wheat", "rye", "oat*", "OR", "AND", "NOT", "-rye", "(", ")", `"`, "headline:"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(parts, 0, 8).Draw(t, "query"), " ")
		q, err := Parse(text)
		if err != nil || strings.Contains(text, `"`) { // a phrase may be all stop words
			holds(&a, q, "en", "Wheat: oats")
			return
		}
		inverse, err := Parse("NOT (" + text + ")")
		if err != nil || holds(&a, q, "en", "Wheat: oats") == holds(&a, inverse, "en", "Wheat: oats") {
			t.Fatalf("%s: %v", text, err)
		}
	})
}
