package search

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
)

func parse(text string) *query.Query {
	q, _ := query.Parse(text)
	return q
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

func TestListsThatAreJoinedReadBackAsTheyWereWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const segment = 3
		var want []Posting
		var halves [2]List
		places := rapid.SliceOfNDistinct(rapid.Int64Range(0, SegmentSize-1), 1, 20, rapid.ID).Draw(t, "places")
		for i, place := range slices.Sorted(slices.Values(places)) {
			positions := rapid.SliceOfNDistinct(rapid.Uint32(), 1, 5, rapid.ID).Draw(t, "positions")
			slices.Sort(positions)
			want = append(want, Posting{segment*SegmentSize + place, positions})
			halves[2*i/len(places)].Add(want[i])
		}
		list := List{len(want), append(halves[0].Bytes, halves[1].Bytes...)}
		var got []Posting
		keep := func(p Posting) { got = append(got, Posting{p.Entry, slices.Clone(p.Positions)}) }
		if err := list.Each(segment, keep); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, %v, want %v", got, err, want)
		}
		list.Bytes = list.Bytes[:rapid.IntRange(0, len(list.Bytes)-1).Draw(t, "cut")]
		if err := list.Each(segment, keep); err == nil {
			t.Fatal("a list that was cut short passed")
		}
	})
}

func TestSnippetShowsWhereTheMostPhrasesMeet(t *testing.T) {
	filler := strings.Repeat("filler ", 40)
	text := "Wheat " + filler + "wheat and\nrye prices " + filler
	snippet, spans := Snippet(&analysis.Analyzer{}, text, "en", parse(`wheat "rye price"`))
	var marked []string
	for _, span := range spans {
		marked = append(marked, snippet[span.GetStart():span.GetEnd()])
	}
	want := "…" + strings.Repeat("filler ", 6) + "wheat and rye prices" + strings.Repeat(" filler", 20) + "…"
	if snippet != want || !slices.Equal(marked, []string{"wheat", "rye prices"}) {
		t.Errorf("got %q with %q", snippet, marked)
	}
}

func TestSnippetIsShortAndItsSpansAreInOrderWithinIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		snippet, spans := Snippet(&analysis.Analyzer{}, typed().Draw(t, "text"), "en", parse(typed().Draw(t, "query")))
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
