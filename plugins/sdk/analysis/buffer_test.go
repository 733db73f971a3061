package analysis

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTokensAreTheAnalyzersAndStaySoUntilAReset(t *testing.T) {
	analyzer, buffer := &Analyzer{}, &Buffer{}
	same := func(a, b Token) bool {
		return *a.Form == *b.Form && a.Key == b.Key && a.Start == b.Start && a.End == b.End && a.Break == b.Break
	}
	rapid.Check(t, func(t *rapid.T) {
		buffer.Reset()
		texts := rapid.SliceOf(rapid.StringMatching(`((the|WHO|wheat|farms|2026|1234567|小麦)[ .,]{0,2}){0,20}`)).Draw(t, "texts")
		var given [][]Token
		for _, text := range texts {
			tokens := buffer.Tokens(analyzer, text, "en")
			given = append(given, tokens)
		}
		for i, text := range texts {
			_ = append(given[i], Token{}) // which must not reach the next text's
			if want := analyzer.Tokens(text, "en"); !slices.EqualFunc(given[i], want, same) {
				t.Fatalf("%q gives %v, want %v", text, given[i], want)
			}
		}
	})
}

func TestAHugeTextsMemoryIsLetGo(t *testing.T) {
	buffer := &Buffer{}
	buffer.Tokens(&Analyzer{}, strings.Repeat("wheat ", 2*maxKept), "en")
	buffer.Reset()
	if cap(buffer.tokens) > maxKept {
		t.Errorf("room for %d tokens is kept", cap(buffer.tokens))
	}
}
