package analysis

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

const (
	// maxWordBytes is how much of a word counts.
	maxWordBytes = 64
	// bytesPerWord is a little less than the mean.
	bytesPerWord = 5
	softHyphen   = '\u00AD'
	// trailing is the bit of a scanned token's Key that marks the last character of a stretch without spaces.
	trailing = 1
	breaks   = ".,;:!?()\n|。，、；：！？（）।؟،"
)

// scan appends tokens without a Form, whose Key is a hash of the word as it is written.
func scan(tokens []Token, text string) []Token {
	tokens = slices.Grow(tokens, (len(text)+bytesPerWord-1)/bytesPerWord)
	broken := false
	add := func(start, end int, mark uint64) {
		key := xxhash.Sum64String(text[start:end])&^trailing | mark
		tokens = append(tokens, Token{Key: key, Start: start, End: end, Break: broken})
		broken = false
	}
	for i := 0; i < len(text); {
		if text[i] == ' ' {
			i++
			continue
		}
		if end := wordEnd(text, i); end > i {
			if !isPossessive(text, i, end) {
				add(i, end, 0)
			}
			i = end
			continue
		}
		if end := characterEnd(text, i); end > i {
			i = scanUnspaced(text, i, end, add)
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		broken = broken || strings.ContainsRune(breaks, r)
		i += size
	}
	return tokens
}

// scanUnspaced adds each pair of characters, and then the last one alone, so that each character begins a token.
// It is given the first character, and returns the end of the stretch.
func scanUnspaced(text string, start, end int, add func(start, end int, mark uint64)) int {
	mark := uint64(0)
	for next := characterEnd(text, end); next > end; next = characterEnd(text, end) {
		add(start, next, 0)
		start, end, mark = end, next, trailing
	}
	add(start, end, mark)
	return end
}

// wordEnd finds the end of the letters and digits of spaced scripts, from an offset on.
func wordEnd(text string, start int) int {
	i := start
	for i < len(text) {
		c := text[i]
		if (c|0x20)-'a' < 26 || c-'0' < 10 {
			i++
			continue
		}
		if c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		isPart := unicode.IsLetter(r) || unicode.IsNumber(r) || i > start && (isMark(r) || r == softHyphen)
		if !isPart || isUnspaced(r) {
			break
		}
		i += size
	}
	return i
}

// characterEnd finds the end of one character of a script without spaces, with its marks.
func characterEnd(text string, start int) int {
	r, size := utf8.DecodeRuneInString(text[start:])
	if !isUnspaced(r) {
		return start
	}
	end := start + size
	for {
		r, size = utf8.DecodeRuneInString(text[end:])
		if !unicode.IsMark(r) {
			return end
		}
		end += size
	}
}

func isMark(r rune) bool {
	return unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}

// isUnspaced includes Korean, which has spaces but writes particles and compounds as one with a word.
func isUnspaced(r rune) bool {
	isLongVowel := r == 'ー' || r == 'ｰ' // it belongs to both kana, and so to neither script
	return r >= 0x0E00 && unicode.IsLetter(r) && (isLongVowel || unicode.In(r, unicode.Han, unicode.Hiragana,
		unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// isPossessive is true of the s in "farmer's".
func isPossessive(text string, start, end int) bool {
	return end == start+1 && text[start]|0x20 == 's' &&
		(strings.HasSuffix(text[:start], "'") || strings.HasSuffix(text[:start], "’"))
}
