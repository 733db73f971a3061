package analysis

import (
	"strings"
	"unicode/utf8"
)

// The endings of case and number that the languages without a stemmer here share most, the longest first and without
// accents: Slavic and Baltic ones in Latin letters, then Slavic ones in Cyrillic, then Greek ones.
const (
	endings = "ami ach ech ich ych imi ymi emi ovi owi eho ego emu ymu ima ama " +
		"ov ow om em am ym im ou as es os is us " +
		"ами ями ові еві ого ому ими има ама ите ата ът ов ев ів ом ем ам ям ах ях их им " +
		"ουσ ων οσ ου εσ ασ ησ"
	vowels = "aeiouyаеиоуыэюяіїєьαεηιουω"
	// An ending is removed only if this many letters are left. For a single vowel, one letter fewer is enough.
	leastStemLetters = 4
)

// stripEnding stems a word without accents in a language that has no stemmer.
func stripEnding(word string) string {
	for ending := range strings.FieldsSeq(endings) {
		stem, found := strings.CutSuffix(word, ending)
		if found && utf8.RuneCountInString(stem) >= leastStemLetters {
			word = stem
			break
		}
	}
	for utf8.RuneCountInString(word) >= leastStemLetters {
		last, size := utf8.DecodeLastRuneInString(word)
		if !strings.ContainsRune(vowels, last) {
			break
		}
		word = word[:len(word)-size]
	}
	return word
}
