// Package telling picks the words that say what a text is about: all but its stop words and numbers.
package telling

import (
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// pairsPerWord is about how many pairs of characters a script without spaces has for each telling word.
const pairsPerWord = 3

// Words returns the tokens that are not minor.
func Words(tokens []analysis.Token) []analysis.Token {
	telling, broken := make([]analysis.Token, 0, len(tokens)), false
	for _, token := range tokens {
		broken = broken || token.Break
		if !token.Minor {
			token.Break, broken = broken, false
			telling = append(telling, token)
		}
	}
	return telling
}

// Length is a text's number of telling words, on one scale for all scripts.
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
	for _, token := range Words(analyzer.Tokens(text, language)) {
		if token.Start >= end && end > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(text[max(token.Start, end):token.End])
		end = token.End
	}
	return out.String()
}
