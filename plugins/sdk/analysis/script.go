package analysis

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	locale "golang.org/x/text/language"
)

// script is a writing system, with the language that is most often written in it.
type script struct {
	letters  *unicode.RangeTable
	language string
	// isShared is true if the words must tell which language it is.
	isShared bool
}

// The first three scripts write a syllable or a word with each character.
var scripts = []script{
	{unicode.Han, "zh", false}, {unicode.Hiragana, "ja", false}, {unicode.Hangul, "ko", false},
	{unicode.Latin, "en", true}, {unicode.Cyrillic, "ru", true},
	{unicode.Arabic, "ar", true}, {unicode.Devanagari, "hi", true},
	{unicode.Greek, "el", false}, {unicode.Hebrew, "he", false}, {unicode.Thai, "th", false},
	{unicode.Bengali, "bn", false}, {unicode.Tamil, "ta", false}, {unicode.Telugu, "te", false},
	{unicode.Kannada, "kn", false}, {unicode.Malayalam, "ml", false}, {unicode.Gujarati, "gu", false},
	{unicode.Gurmukhi, "pa", false}, {unicode.Oriya, "or", false}, {unicode.Sinhala, "si", false},
	{unicode.Armenian, "hy", false}, {unicode.Georgian, "ka", false}, {unicode.Ethiopic, "am", false},
	{unicode.Khmer, "km", false}, {unicode.Lao, "lo", false}, {unicode.Myanmar, "my", false},
}

// These are indexes into scripts.
const hanScript, kanaScript, hangulScript, latinScript = 0, 1, 2, 3

const (
	// leastLetters is how many letters of another script can overrule the declared language. Fewer may be a name.
	leastLetters = 20
	// severalScripts are the languages that are written in more than one.
	severalScripts = "az bs ha kk ku mn ms pa sd sr tk tt uz"
)

// scriptOf gives the script that most of a text is in, and reports whether the text may be in the declared language.
func scriptOf(passages []string, declared string) (most script, allowsDeclared bool) {
	counts, total := countLetters(passages), 0
	if counts[kanaScript]*10 > counts[hanScript] || declared == "ja" { // Japanese has both
		counts[hanScript], counts[kanaScript] = 0, counts[hanScript]+counts[kanaScript]
	}
	best, own := latinScript, 0
	for i, count := range counts {
		total += count
		if count > counts[best] {
			best = i
		}
		if count > 0 && isWrittenIn(declared, scripts[i]) {
			own += count
		}
	}
	return scripts[best], total < leastLetters || 4*own >= total
}

func countLetters(passages []string) []int {
	counts, last := make([]int, len(scripts)), latinScript
	for _, passage := range passages {
		for _, r := range passage {
			switch {
			case !unicode.IsLetter(r):
			case r < utf8.RuneSelf:
				counts[latinScript]++
			case unicode.Is(scripts[last].letters, r):
				counts[last]++
			case unicode.Is(unicode.Katakana, r):
				counts[kanaScript]++
			default:
				if i := slices.IndexFunc(scripts, func(s script) bool { return unicode.Is(s.letters, r) }); i >= 0 {
					last = i
					counts[last]++
				}
			}
		}
	}
	for i := range hangulScript + 1 {
		counts[i] *= 3
	}
	return counts
}

func isWrittenIn(code string, s script) bool {
	if code == s.language || s.isShared && slices.Contains(strings.Fields(severalScripts), code) {
		return true
	}
	own, _ := locale.Make(code).Script()
	usual, _ := locale.Make(s.language).Script()
	return own == usual || own.String() == "Hant" && s.language == "zh"
}
