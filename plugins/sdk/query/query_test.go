package query

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

func holds(a *analysis.Analyzer, q *Query, language, article string) bool {
	headline, text, _ := strings.Cut(article, ": ")
	return q.Matches(a, &Article{
		URL: "https://news.xn--bcher-kva.test/a", Language: language, Section: "Farm business",
		Authors: []string{"Jo Williams", "Sam Lee"}, Tags: []string{"Sponsored content", "Grains"},
		Headline: a.Tokens(headline, language), Text: a.Tokens(text, language),
	})
}

func TestWhatQueriesMatch(t *testing.T) {
	var a analysis.Analyzer
	for _, c := range []struct{ query, language, yes, no string }{
		{`wheat exports`, "en", "Wheat: it is exported", "Wheat: it is eaten"},
		{`price wheat OR rye`, "en", "Rye prices|Wheat prices", "Rye"},
		{`(price wheat) OR rye`, "en", "Rye|Wheat prices", "Wheat"},
		{`“price of wheat”`, "en", "The prices of wheat", "Wheat price|The price for wheat"},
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
		{`the OR wheat`, "en", "Wheat|The rye", "Rye"},
		{`Boeing -737`, "en", "Boeing 787", "Boeing 737"},
		{`+wheat & rye`, "en", "Wheat: rye", "Wheat"},
		{`=Elders`, "en", "Elders buys", "The elders|Elder"},
		{`-=Elders`, "en", "The elders", "Elders buys"},
		{`="Red Tractor"`, "en", "Red Tractor beef", "Red tractor|Red Tractors"},
		{`WHO`, "en", "WHO warns", "Who warns|THE MAN WHO KNEW"},
		{`THE MAN WHO KNEW`, "en", "THE MAN WHO KNEW", ""},
		{`EU:ssa`, "fi", "Maito EU:ssa", "Maito"},
		{`wheat NEAR/2 ban`, "en", "Wheat to be banned|A ban on wheat", "Wheat is to be banned|Wheat: ban"},
		{`(wheat OR rye) near/0 "export ban" OR oats`, "en", "Rye export ban|Oats", "Rye and export ban"},
		{`rain NEAR rain`, "en", "Rain and rain", "Rain"},
		{`oats NEAR/1 rye NEAR/1 hay`, "en", "Oats, rye and hay", "Oats and rye but no hay"},
		{`headline:(wheat NEAR ban)`, "en", "Wheat ban", "News: wheat ban"},
		{`wheat -(wheat NEAR/1 ban)`, "en", "Wheat: a ban", "Wheat ban"},
		{`site:bücher.test site:https://news.bücher.test/ site:*.test -site:cher.test`, "en", "Any", ""},
		{`author:williams author:"Sam Lee" -author:William -author:"Williams Sam"`, "en", "Any", ""},
		{`tag:sponsored Tag:grain section:farm -tag:farm -grains`, "en", "Any", ""},
		{`language:ger -language:(en OR fr)`, "de", "Any", ""},
		{`language:no -language:nn`, "nb", "Any", ""},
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
		`wheat NEAR/x price`:                  "a number of words",
		`wheat NEAR -rye`:                     "NEAR takes",
		`NEAR/2 wheat`:                        "something before",
		`*wheat`:                              "a star can only end",
		strings.Repeat("wheat ", maxWords+1):  "more than 500 words",
		"wheat " + strings.Repeat("(", 10000): "nested",
	} {
		q, err := Parse(text)
		if err == nil || !strings.Contains(err.Error(), want) || !holds(&a, q, "en", "Wheat prices") {
			t.Errorf("%.40s: got %v, want %s", text, err, want)
		}
	}
}

func TestAFieldThatCannotServeIsAnErrorOfItsOwn(t *testing.T) {
	for text, want := range map[string]string{
		`(wheat title:rye`:      "the fields are headline:, author:, tag:, section:, site:, language:",
		`-Source:"Farm Weekly"`: `"Source" is no field`,
		`language:German`:       "not a language code",
		`site:farm.test/news`:   "not a domain",
		`Breaking: wheat at 3:1, https://farm.test "re:Invent"`: "",
	} {
		_, err := Parse(text)
		var got FieldError
		if errors.As(err, &got) != (want != "") || !strings.Contains(got.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestNotInvertsAnyQuery(t *testing.T) {
	var a analysis.Analyzer
	parts := rapid.SampledFrom([]string{"wheat", "rye", "oat*", "OR", "AND", "NOT", "-rye", "(", ")", `"`, "headline:", "NEAR/1", "tag:"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(parts, 0, 8).Draw(t, "query"), " ")
		q, err := Parse(text)
		if err != nil {
			holds(&a, q, "en", "Wheat: oats")
			return
		}
		inverse, err := Parse("NOT (" + text + ")")
		if err != nil || holds(&a, q, "en", "Wheat: oats") == holds(&a, inverse, "en", "Wheat: oats") {
			t.Fatalf("%s: %v", text, err)
		}
	})
}
