package analysis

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
