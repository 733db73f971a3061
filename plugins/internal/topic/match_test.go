package topic

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

func TestAMatcherFindsWhatEachPatternWould(t *testing.T) {
	analyzer := &analysis.Analyzer{}
	const word = `(heat|waves?|heatwave|co|op|coop|COP|30|COP30|Müller|Mueller|rise|rose|the|a)`
	rapid.Check(t, func(t *rapid.T) {
		typed := rapid.StringMatching(word+`([ -]`+word+`)?`).Draw(t, "term")
		tokens := analyzer.Tokens(rapid.StringMatching(`(`+word+`( |-|, )){1,8}`).Draw(t, "text"), "en")
		want := analyzer.Pattern(analysis.Typed{Text: typed, Mode: analysis.Keyword}, "en").IsIn(tokens)
		if got := NewMatcher(analyzer, analysis.Keyword, []Term{{Text: typed}}, nil).Find(tokens); len(got) > 0 != want {
			t.Fatalf("got %v, want any: %v", got, want)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	agrarian, err := Load(sdk.Topic{Builtin: "agrarian"})
	if err != nil {
		b.Fatal(err)
	}
	analyzer := &analysis.Analyzer{}
	matcher := NewMatcher(analyzer, analysis.Keyword, agrarian.Terms, agrarian.Ignore)
	const text = "The wheat harvest began a week early in the north-east, and prices have fallen since the end of March. "
	tokens := analyzer.Tokens(strings.Repeat(text, 50), "en")
	for b.Loop() {
		matcher.Find(tokens)
	}
}
