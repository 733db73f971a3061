// Package contentwords picks the words that say what a text is about: all but its stop words and numbers.
package contentwords

import (
	"slices"
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// pairsPerWord is about how many pairs of characters a script without spaces has for each content word.
const pairsPerWord = 3

// Of returns the tokens that are not minor.
func Of(tokens []analysis.Token) []analysis.Token {
	return Keep(slices.Clone(tokens))
}

// Keep is Of in place.
func Keep(tokens []analysis.Token) []analysis.Token {
	kept, broken := tokens[:0], false
	for _, token := range tokens {
		broken = broken || token.Break
		if !token.Minor {
			token.Break, broken = broken, false
			kept = append(kept, token)
		}
	}
	return kept
}

// Length is a text's number of content words, on one scale for all scripts.
func Length(tokens []analysis.Token) float64 {
	spaced, pairs := 0, 0
	for _, token := range tokens {
		switch {
		case token.Minor:
		case token.Unspaced:
			pairs++
		default:
			spaced++
		}
	}
	return float64(spaced) + float64(pairs)/pairsPerWord
}

// Text gives a text in lower-case letters without its stop words.
func Text(analyzer *analysis.Analyzer, text, language string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsMark(r) {
			return unicode.ToLower(r)
		}
		return ' '
	}, text)
	var out strings.Builder
	end := 0
	for _, token := range Of(analyzer.Tokens(text, language)) {
		if token.Start >= end && end > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(text[max(token.Start, end):token.End])
		end = token.End
	}
	return out.String()
}
