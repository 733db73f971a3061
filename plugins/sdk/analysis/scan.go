package analysis

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxWordBytes is how much of a word counts.
	maxWordBytes = 64
	// bytesPerWord is a little less than the mean.
	bytesPerWord = 5
	softHyphen   = '\u00AD'
	// trailing is the bit of a scanned token's Key that marks the last character of a stretch without spaces.
	trailing = 1
	breaks   = ".,;:!?()[]\n|—…•。，、；：！？（）।؟،"
	hyphens  = "-‐‑"
	// apostrophes has every shape that stands in for one. Unicode counts the last three as letters.
	apostrophes = "'’‘`´′׳״\u02BC\u02BB\u02B9"
)

// scan appends tokens without a Form, whose Key is a hash of the word as it is written.
func scan(tokens []Token, text string) []Token {
	tokens = slices.Grow(tokens, (len(text)+bytesPerWord-1)/bytesPerWord)
	broken, tied := true, false
	add := func(start, end int, mark uint64) {
		var hash wordHash
		for _, c := range []byte(text[start:end]) {
			hash = hash.with(c)
		}
		tokens = append(tokens, Token{
			Key: hash.key() | mark, Start: start, End: end, Break: broken, Tied: tied && !broken,
		})
		broken, tied = false, true
	}
	for i := 0; i < len(text); {
		// Most words are a few plain letters and a space. Taking those at once saves a fifth of BenchmarkTokens.
		if end, hash := plainLettersAt(text, i); end-i > 1 && end < len(text) && text[end] == ' ' {
			tokens = append(tokens, Token{Key: hash.key(), Start: i, End: end, Break: broken, Tied: tied && !broken})
			i, broken, tied = end+1, false, false
			continue
		}
		if text[i] == ' ' {
			i, tied = i+1, false
			continue
		}
		if end := wordEnd(text, i); end > i {
			if !isPossessive(text, i, end) {
				add(i, end, 0)
			}
			i = end + abbreviationStop(text, i, end)
			continue
		}
		if end := characterEnd(text, i); end > i {
			i = scanUnspaced(text, i, end, add)
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == '.' || r == ',':
			broken, tied = true, false
		case isSign(r):
			add(i, i+size, 0)
		case !strings.ContainsRune(hyphens+apostrophes, r):
			broken, tied = broken || strings.ContainsRune(breaks, r), false
		}
		i += size
	}
	return tokens
}

// wordHash is like FNV-1a, and takes each letter as it is read.
type wordHash uint64

func (h wordHash) with(c byte) wordHash { return (h ^ wordHash(c)) * 0x9E3779B97F4A7C15 }

func (h wordHash) key() uint64 { return uint64(h^h>>32) &^ trailing }

// plainLettersAt finds the end of the letters from A to Z, from an offset on.
func plainLettersAt(text string, start int) (end int, hash wordHash) {
	for end = start; end < len(text) && (text[end]|0x20)-'a' < 26; end++ {
		hash = hash.with(text[end])
	}
	return end, hash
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

// wordEnd finds the end of a word in a spaced script, which may have signs in it: "1,000.5", "U.K.", "C++" or "м'ясо".
func wordEnd(text string, start int) int {
	end := lettersEnd(text, start)
	for end > start && end+1 < len(text) && text[end] != ' ' {
		sign, size := utf8.DecodeRuneInString(text[end:])
		next, _ := utf8.DecodeRuneInString(text[end+size:])
		isInNumber := (sign == '.' || sign == ',') && isDigit(text[end-1]) && isDigit(text[end+1])
		// In Latin letters an apostrophe parts two words, as in "l'élevage".
		isInWord := next >= utf8.RuneSelf && strings.ContainsRune(apostrophes, sign) &&
			unicode.In(next, unicode.Cyrillic, unicode.Hebrew) && unicode.IsLetter(next)
		if !isInNumber && !isInWord {
			break
		}
		end = lettersEnd(text, end+size)
	}
	if end < len(text) && (text[end] == '.' || text[end] == '+' || text[end] == '#') && isOneLetter(text[start:end]) {
		return max(initialsEnd(text, end), suffixEnd(text, end))
	}
	return end
}

// initialsEnd is given the end of one letter, and takes in any further ones that full stops part from it.
func initialsEnd(text string, first int) int {
	end := first
	for strings.HasPrefix(text[end:], ".") {
		next := lettersEnd(text, end+1)
		if !isOneLetter(text[end+1 : next]) {
			if end > first {
				end++ // their last stop ends no sentence
			}
			break
		}
		end = next
	}
	return end
}

// suffixEnd is given the end of one letter, and takes in the signs that make it another name, as in "C++" and "C#".
func suffixEnd(text string, letter int) int {
	end := len(text) - len(strings.TrimLeft(text[letter:], "+#"))
	if lettersEnd(text, end) > end && end-letter == 1 { // a sum, as in "a+b"
		return letter
	}
	return end
}

// abbreviationStop is 1 if a full stop that ends no sentence follows a word, as in "E. coli" and "St. Louis".
func abbreviationStop(text string, start, end int) int {
	isShort := end-start == 1 || end-start == 2 && 'a' <= text[start+1] && text[start+1] <= 'z'
	if isShort && 'A' <= text[start] && text[start] <= 'Z' && strings.HasPrefix(text[end:], ". ") {
		return 1
	}
	return 0
}

// isSign is true of the signs that are words: those of "AT&T", "Disney+", "5%" and "$5".
func isSign(r rune) bool { return r == '&' || r == '+' || r == '%' || unicode.Is(unicode.Sc, r) }

func isDigit(c byte) bool { return c-'0' < 10 }

func isOneLetter(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && unicode.IsLetter(r)
}

// lettersEnd finds the end of the letters and digits of spaced scripts, from an offset on.
func lettersEnd(text string, start int) int {
	i := start
	for i < len(text) {
		c := text[i]
		if (c|0x20)-'a' < 26 || isDigit(c) {
			i++
			continue
		}
		if c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		isPart := unicode.IsLetter(r) || unicode.IsNumber(r) || i > start && (isMark(r) || r == softHyphen)
		if !isPart || isUnspaced(r) || r >= '\u02B9' && r <= '\u02BC' && strings.ContainsRune(apostrophes, r) {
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
	if end != start+1 || text[start]|0x20 != 's' {
		return false
	}
	sign, size := utf8.DecodeLastRuneInString(text[:start])
	return strings.ContainsRune(apostrophes, sign) && start > size && text[start-size-1] != ' '
}
