package analysis

import "strings"

// pairsPerWord is about how many pairs of characters a script without spaces has for each content word.
const pairsPerWord = 3

// ContentWords keeps the tokens that say what a text is about: all but the minor ones. It works in place.
func ContentWords(tokens []Token) []Token {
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

// WithStandfirst puts an article's summary before its text, unless that only repeats a passage of the text.
func WithStandfirst(summary, text string) string {
	const sample = 40
	words := strings.TrimRight(summary, "….[] ")
	start, end := words[:min(len(words), sample)], words[max(len(words)-sample, 0):]
	if strings.Contains(text, start) && strings.Contains(text, end) {
		return text
	}
	return summary + "\n" + text
}

// Length is a text's number of content words, on one scale for all scripts.
func Length(tokens []Token) float64 {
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
