package analysis

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// These lengths are in letters. Shorter parts turn up inside other words by chance, as "Ei" does in "Eisen".
const (
	leastPart = 4
	// leastSurePart is the shortest part that may stand in the middle of a word, or before a short ending.
	leastSurePart = 5
	// leastRest is the least that must be left of a compound without the part.
	leastRest = 3
	// leastStemPart is the shortest stem that may stand for its word, as "Kartoffel" does for "Kartoffeln".
	leastStemPart = 6
)

// germanicSuffix matches a suffix that makes a derived word and not a compound, as in "Organisation" from "Organ".
var germanicSuffix = regexp.MustCompile(`^(isat|isier|iser|isch|ism|itat|itet|iteit|lich|lijk|atie|ation)`)

// slavicSuffix does so in the Slavic languages, whose endings are short.
var slavicSuffix = regexp.MustCompile(`^(.{4}|os|is|iz|ос|іс|із|из)`)

// MayContain is false if no shorter word can be found inside this one.
func (f *Form) MayContain() bool {
	return f.mayBePart() && !f.Minor && len(f.Word) > leastSurePart
}

// mayBePart is false if it cannot be found inside any longer word.
func (f *Form) mayBePart() bool {
	return !f.Unspaced && (f.language.makesCompounds || f.language.stem == nil) && len(f.Word) >= leastPart
}

// contains reports whether a word has a shorter word inside it. In a language with compounds,
// the shorter word may be a part. In a language without a stemmer, it may be followed by endings.
func (f *Form) contains(part *Form) bool {
	switch {
	case f.Stem == part.Stem || !f.MayContain() || !strings.Contains(f.Word, part.Stem):
		return false
	case f.language.stem == nil && letters(part.Stem) >= leastSurePart && strings.HasPrefix(f.Word, part.Stem):
		return f.language.changes == "" || !slavicSuffix.MatchString(f.Word[len(part.Stem):])
	default:
		canBePart := f.language.makesCompounds && letters(part.Word) >= leastPart
		return canBePart && (f.endsWith(part) || f.isModifiedBy(part))
	}
}

// endsWith is true of "Winterweizens" for "Weizen".
func (f *Form) endsWith(part *Form) bool {
	at := strings.LastIndex(f.Word, part.Stem)
	before, tail := f.Word[:at], f.Word[at:]
	// A short stem alone would find "Weizen" in "Schweiz".
	isForm := (strings.HasPrefix(tail, part.Word) || letters(part.Stem) >= leastStemPart) &&
		(tail == part.Word || f.language.stemOf(tail) == part.Stem && f.language.lemmaOf(tail, part.Stem) == part.Lemma)
	return isForm && letters(before) >= leastRest && !splitsOnset(before, part.Word)
}

// splitsOnset is true if a short part would be cut out of another word's first sound, as "Reis" out of "Goldpreis".
func splitsOnset(before, part string) bool {
	return letters(part) < leastSurePart && strings.ContainsAny(part[:1], "lr") &&
		strings.ContainsAny(before[len(before)-1:], "bfgkp")
}

// isModifiedBy is true of "Weizenernte" and "Winterweizenernte" for "Weizen".
func (f *Form) isModifiedBy(part *Form) bool {
	word := part.Word
	if part.Lemma != 0 {
		word = strings.TrimSuffix(word, "en")
	} else if letters(part.Stem) >= leastStemPart {
		word = part.Stem
	}
	before, after, found := strings.Cut(f.Word, word)
	isSure := letters(word) >= leastSurePart
	switch {
	case !found || germanicSuffix.MatchString(after):
		return false
	case before == "":
		return letters(after) > leastRest || isSure && letters(after) == leastRest
	default:
		return isSure && letters(before) >= leastRest && letters(after) > leastRest
	}
}

func letters(word string) int { return utf8.RuneCountInString(word) }
