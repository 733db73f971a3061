package analysis

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"
)

// maxDroppedLetters keeps the longer stop words as minor ones: the lists have such nouns as "estado" and "strana".
const maxDroppedLetters = 3

// language is a language's rules, ready for use.
type language struct {
	rules
	code string
	stop analysis.TokenMap
	// seed keeps its words apart from those of other languages in the cache.
	seed uint64
}

func newLanguage(code string) *language {
	rules := rulesByLanguage()[code]
	return &language{rules: rules, code: code, stop: rules.stopList(), seed: xxhash.Sum64String(code)}
}

func (l *language) isStopWord(word string) bool {
	return l.stop[word]
}

// formOf returns nil for a word that is dropped.
func (l *language) formOf(written string) *Form {
	word := l.lower(written)
	if word == "" {
		return nil
	}
	if first, _ := utf8.DecodeRuneInString(word); isUnspaced(first) {
		return &Form{Word: word, Stem: word, Unspaced: true, language: l}
	}
	form := &Form{Word: l.fold(word), Stem: l.stemOf(word), language: l}
	if l.drops(word) {
		// AND is what people type between two words that they both want.
		if utf8.RuneCountInString(written) < 2 || written == "AND" || strings.ContainsFunc(written, unicode.IsLower) {
			return nil
		}
		form.isAcronym = true
		return form
	}
	form.Minor = l.isStopWord(word) || !strings.ContainsFunc(word, unicode.IsLetter)
	return form
}

func (l *language) drops(word string) bool {
	if !l.isStopWord(word) {
		return false
	}
	if l.code == "en" {
		return slices.Contains(strings.Fields(englishDropped), word)
	}
	return utf8.RuneCountInString(word) <= maxDroppedLetters
}

// lower also takes away ligatures, soft hyphens and the difference between full and half width.
func (l *language) lower(written string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsNumber(r) && !isMark(r):
			return -1
		case l.code == "tr":
			return unicode.TurkishCase.ToLower(r)
		default:
			return unicode.ToLower(r)
		}
	}, norm.NFKC.String(written))
}

// stemOf takes the accents off last, since the stemmers go by them.
func (l *language) stemOf(word string) string {
	if l.stem == nil {
		return stripEnding(l.fold(word))
	}
	return cmp.Or(l.fold(l.stem(word)), word)
}

// fold spares Vietnamese, most of whose words differ from others only by their accents.
func (l *language) fold(word string) string {
	if l.code == "vi" {
		return word
	}
	return cmp.Or(withoutAccents(word), word)
}

func withoutAccents(word string) string {
	if isASCII(word) {
		return word
	}
	plain := strings.Map(func(r rune) rune {
		if r >= 0x0300 && r <= 0x036F {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r)) // by way of upper case, for the final sigma and the dotless i
	}, norm.NFD.String(word))
	return norm.NFC.String(strings.ReplaceAll(plain, "ß", "ss"))
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// englishDropped leaves out the stop words that are also names and nouns, or that change a verb: "will", "down".
const englishDropped = "a about after all also an and any are as at be because been before being but by can could " +
	"did do does for from had has have he her him his how i if in into is it its me more my no not of on or our she " +
	"should so some such than that the their them then there these they this those to was we were what when where " +
	"which while who why with would you your"
