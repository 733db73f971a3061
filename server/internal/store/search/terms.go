// Package search has the parts of the full-text index that need no database: the terms of a page and of a query,
// their postings, the ranking of matches and their snippets.
package search

import (
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
)

// Compounds gives the stems of the words that may have others in them, by word.
func Compounds(texts ...[]analysis.Token) map[string]string {
	stems := map[string]string{}
	for _, tokens := range texts {
		for _, token := range tokens {
			if token.MayContain() && !token.Unspaced && !token.Minor {
				stems[token.Word] = token.Stem
			}
		}
	}
	return stems
}

// Range is the terms from First to Last, in the order of their bytes.
type Range struct {
	First, Last string
}

// Exactly is the range of a single term.
func Exactly(term string) Range { return Range{term, term} }

// Ranges gives, for each word of a pattern, the terms that may stand in its place.
func Ranges(analyzer *analysis.Analyzer, pattern query.Pattern) [][]Range {
	words := make([][]Range, len(pattern.Tokens))
	for i, token := range pattern.Tokens {
		if pattern.Prefix && i == len(words)-1 {
			words[i] = beginningWith(analyzer, token)
		} else {
			words[i] = []Range{Exactly(token.Stem)}
		}
	}
	return words
}

func beginningWith(analyzer *analysis.Analyzer, prefix analysis.Token) []Range {
	ranges := []Range{{prefix.Word, prefix.Word + string(unicode.MaxRune)}}
	if prefix.Unspaced {
		return ranges
	}
	// The index has stems, and a prefix may reach past the stem of the words that it begins: "vaccinat*".
	for _, token := range analyzer.Tokens(prefix.Word+" "+prefix.Word+"e", prefix.Language()) {
		if !strings.HasPrefix(token.Stem, prefix.Word) {
			ranges = append(ranges, Exactly(token.Stem))
		}
	}
	return ranges
}

// IsContentWord is false of a minor word, but true of a number, which two reports of one event often share.
func IsContentWord(token analysis.Token) bool {
	return !token.Minor || !strings.ContainsFunc(token.Word, unicode.IsLetter)
}
