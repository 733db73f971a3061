package analysis

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"
)

// maxCommonLetters leaves out the longer stop words, since the lists have such nouns as "estado" and "strana".
const maxCommonLetters = 3

// language is a language's rules, ready for use.
type language struct {
	rules
	code string
	stop analysis.TokenMap
	// suffixes are those that make a relative of a word, each in its spellings.
	suffixes [][]string
	// seed keeps its words apart from those of other languages in the cache.
	seed uint64
}

func newLanguage(code string) *language {
	rules := rulesByLanguage()[code]
	l := &language{rules: rules, code: code, stop: rules.stopList(), seed: xxhash.Sum64String(code)}
	for suffix := range strings.FieldsSeq(derivationalSuffixes(code)) {
		l.suffixes = append(l.suffixes, strings.Split(suffix, "|"))
	}
	return l
}

func (l *language) isStopWord(word string) bool {
	return l.stop[word]
}

// formOf returns nil if nothing of the word counts.
func (l *language) formOf(scanned string, shouted bool) *Form {
	written := withoutSigns(scanned)
	if written == "" {
		return nil
	}
	word := l.lower(written)
	f := &Form{Written: written, Word: word, Stem: word, Shouted: shouted, language: l}
	if first, _ := utf8.DecodeRuneInString(word); isUnspaced(first) {
		f.Unspaced = true
		return f
	}
	f.Word = l.fold(word)
	if f.isPluralName() {
		word = strings.TrimSuffix(word, "s")
	}
	f.Stem = l.stemOf(word)
	f.Lemma = l.lemmaOf(l.fold(word), f.Stem)
	isAcronym := !shouted && len(written) > 1 && f.isInCapitals() && l.isCommon(word) // such as WHO
	f.Minor = l.isStopWord(word) && !isAcronym || !strings.ContainsFunc(word, unicode.IsLetter)
	return f
}

// isCommon is true of the commonest stop words, which are in nearly every text and are never its subject.
func (l *language) isCommon(word string) bool {
	if !l.isStopWord(word) {
		return false
	}
	if l.code == "en" {
		return slices.Contains(strings.Fields(englishCommon), word)
	}
	return utf8.RuneCountInString(word) <= maxCommonLetters
}

// thousands matches a number whose separators only group its digits.
var thousands = regexp.MustCompile(`^[1-9]\d{0,2}(?:[.,]\d{3})+$`)

// withoutSigns keeps only a number's decimal point and the signs that make a name. It also takes away ligatures and
// the difference between full and half width.
func withoutSigns(scanned string) string {
	if end, _ := plainLettersAt(scanned, 0); end == len(scanned) {
		return scanned
	}
	keepsPoints := strings.ContainsAny(scanned, ".,") && strings.ContainsAny(scanned, digits) &&
		!thousands.MatchString(scanned)
	return strings.Map(func(r rune) rune {
		switch {
		case keepsPoints && (r == '.' || r == ','):
			return '.'
		case r >= utf8.RuneSelf && strings.ContainsRune(apostrophes, r):
			return -1
		case unicode.IsLetter(r), unicode.IsNumber(r), isMark(r), isSign(r), r == '#':
			return r
		default:
			return -1
		}
	}, norm.NFKC.String(scanned))
}

func (l *language) lower(written string) string {
	if l.code == "tr" {
		return strings.ToLowerSpecial(unicode.TurkishCase, written)
	}
	return strings.ReplaceAll(strings.ToLower(written), "ё", "е") // Russian mostly prints the one as the other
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

// plainLetters spells the letters that Unicode does not take apart into a plain one and an accent.
var plainLetters = strings.NewReplacer(
	"ß", "ss", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "æ", "ae", "œ", "oe", "þ", "th",
)

func withoutAccents(word string) string {
	if isASCII(word) {
		return word
	}
	plain := strings.Map(func(r rune) rune {
		if r >= 0x0300 && r <= 0x036F || r >= 0x0591 && r <= 0x05C7 { // the second are Hebrew's vowel points
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r)) // by way of upper case, for the final sigma and the dotless i
	}, norm.NFD.String(word))
	return norm.NFC.String(plainLetters.Replace(plain))
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
