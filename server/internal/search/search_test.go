package search

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// Stored indexes hold these terms, so a change here needs a migration.
func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"The farmer's harvests": "farmer harvest ",
		"CAFÉ Straße ﬁeld":      "cafe strass field ",
		"har\u00ADvest":         "harvest ",
		"who is the WHO":        "who ",
		"小麦 2026":               "小 麦 2026 ",
		"wheat\xffrye":          "wheat rye ",
		" ... ":                 "",
	} {
		if got := new(Analyzer).Terms(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestQueries(t *testing.T) {
	for text, want := range map[string]string{
		`wheat exports`:         `("wheat") AND ("export")`,
		`wheat AND rye`:         `("wheat") AND ("rye")`,
		`price wheat OR rye`:    `("price") AND ("wheat" OR "rye")`,
		`“price of wheat”`:      `("price wheat")`,
		`"unclosed phrase`:      `("unclos phrase")`,
		`wheat -rye -"oat hay"`: `(("wheat")) NOT ("rye" OR "oat hay")`,
		`down -5%`:              `("down") AND ("5")`,
		`wheat OR`:              `("wheat")`,
		`-rye`:                  ``,
		`the of *`:              ``,
	} {
		if got := Parse(text).Expression(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestLongQueryIsCut(t *testing.T) {
	if got := len(Parse(strings.Repeat("wheat ", 1000)).Required); got != maxQueryWords {
		t.Errorf("%d words count", got)
	}
}

// typed is text full of what a query's syntax is made of.
func typed() *rapid.Generator[string] {
	parts := rapid.SampledFrom([]string{
		" ", " ", "wheat", "rye", "the", "OR", "NEAR", `"`, "“", "-", "*", "(", ")", ":", "^", "é", "麦", "\n", ".",
		strings.Repeat("ü", 200),
	})
	return rapid.Map(rapid.SliceOf(rapid.OneOf(parts, parts, rapid.String())), func(all []string) string {
		return strings.Join(all, "")
	})
}

func TestNothingTypedActsAsSyntax(t *testing.T) {
	const phrase = `"[\pL\pN\pM ]+"`
	const group = `\(` + phrase + `( OR ` + phrase + `)*\)`
	const required = group + `( AND ` + group + `)*`
	wellFormed := regexp.MustCompile(`^(|` + required + `|\(` + required + `\) NOT ` + group + `)$`)
	rapid.Check(t, func(t *rapid.T) {
		if got := Parse(typed().Draw(t, "query")).Expression(); !wellFormed.MatchString(got) {
			t.Fatalf("got %s", got)
		}
	})
}

func TestSnippetShowsWhereTheMostPhrasesMeet(t *testing.T) {
	filler := strings.Repeat("filler ", 40)
	snippet, spans := new(Analyzer).Snippet("Wheat "+filler+"wheat and\nrye prices "+filler, Parse(`wheat "rye price"`))
	var marked []string
	for _, span := range spans {
		marked = append(marked, snippet[span.GetStart():span.GetEnd()])
	}
	want := "…" + strings.Repeat("filler ", 4) + "wheat and rye prices" + strings.Repeat(" filler", 11) + "…"
	if snippet != want || !slices.Equal(marked, []string{"wheat", "rye prices"}) {
		t.Errorf("got %q with %q", snippet, marked)
	}
}

func TestSnippetIsShortAndItsSpansAreInOrderWithinIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		snippet, spans := new(Analyzer).Snippet(typed().Draw(t, "text"), Parse(typed().Draw(t, "query")))
		if !utf8.ValidString(snippet) || len(snippet) > maxSnippetBytes+2*len(ellipsis) {
			t.Fatalf("got %q", snippet)
		}
		end := int32(-1)
		for _, span := range spans {
			if span.GetStart() <= end || span.GetEnd() <= span.GetStart() || int(span.GetEnd()) > len(snippet) {
				t.Fatalf("%v in %q", spans, snippet)
			}
			end = span.GetEnd()
		}
	})
}

func TestRanking(t *testing.T) {
	if got := BM25(2, 1, 1); got != 2 {
		t.Errorf("one use in a text of mean length scores %v, and not the rarity", got)
	}
	for name, pair := range map[string][2]float64{
		"a rare word over a common one":   {Rarity(1, 100), Rarity(50, 100)},
		"a word in every text over none":  {Rarity(100, 100), 0},
		"a short text over a long one":    {BM25(1, 1, 0.5), BM25(1, 1, 2)},
		"the headline over the text":      {Weigh(1, 0), Weigh(0, 2)},
		"the second use over the seventh": {BM25(1, 2, 1) - BM25(1, 1, 1), BM25(1, 7, 1) - BM25(1, 6, 1)},
	} {
		if pair[0] <= pair[1] {
			t.Errorf("%s: %v", name, pair)
		}
	}
}
