package analysis

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// rule says which words of a text stand for a typed one.
type rule uint8

const (
	// inflected takes the word in any number, case or tense.
	inflected rule = iota
	// withUmlaut is inflected, but only for a word with an umlaut: "Mueller" finds "Müller", and "poet" not "pot".
	withUmlaut
	// byStem also takes the other words with the same stem.
	byStem
	// sameWord takes only that form, with any capitals and accents, and inLowerCase only without capitals.
	sameWord
	inLowerCase
	// asWritten takes only that form, with its accents and at least its capitals.
	asWritten
	// asName takes a word in capitals. asStyledName also takes it as some papers write it: "Nato".
	asName
	asStyledName
	// asRareName is for a name that is spelt like a stop word.
	// It does not match where the capitals come only from the word's position in the text.
	asRareName
	// asPrefix takes the words that begin so, and asPart those that have it inside.
	asPrefix
	asPart
)

// joint says what may stand between a token and the one before.
type joint uint8

const (
	anyJoint joint = iota
	noBreak
	tied
)

// Slot is what one token of a text must be.
type Slot struct {
	// Form is the word that is wanted. A token that fits has its Stem or its Word, but see IsPrefix and IsPart.
	*Form
	rule  rule
	joint joint
}

// IsPrefix is true if the Word of a token that fits only begins with the slot's.
func (s Slot) IsPrefix() bool { return s.rule == asPrefix }

// IsPart is true if the Word of a token that fits only has the slot's Stem somewhere inside.
func (s Slot) IsPart() bool { return s.rule == asPart }

// Accepts reports whether a token fits.
func (s Slot) Accepts(t Token) bool {
	if s.joint == noBreak && t.Break || s.joint == tied && !t.Tied {
		return false
	}
	switch s.rule {
	case inflected:
		return t.inflects(s.Form)
	case withUmlaut:
		return t.inflects(s.Form) && strings.ContainsAny(t.Written, "äöüøåđÄÖÜØÅĐ")
	case byStem:
		return t.Stem == s.Stem
	case sameWord:
		return t.Word == s.Word
	case inLowerCase:
		return t.Word == s.Word && (t.Shouted || t.capitals() == 0)
	case asWritten:
		return t.Word == s.Word && beginsAsWritten(t.Written, s.Written)
	case asName, asStyledName:
		return t.singular() == s.singular() && t.capitals() >= s.leastCapitals()
	case asRareName:
		return t.singular() == s.singular() && t.capitals() >= s.leastCapitals() && !t.Shouted &&
			(t.capitals() > 1 || !t.Break)
	case asPrefix:
		return strings.HasPrefix(t.Word, s.Word) && (s.capitals() < 2 || !s.isInCapitals() || t.capitals() > 1)
	default:
		return t.contains(s.Form)
	}
}

func (s Slot) leastCapitals() int {
	if s.rule == asStyledName || s.capitals() < 2 {
		return 1
	}
	return 2
}

// beginsAsWritten reports whether a word starts with the typed text.
// It may have more capitals, as at the start of a sentence.
func beginsAsWritten(word, typed string) bool {
	for _, want := range typed {
		got, size := utf8.DecodeRuneInString(word)
		if got != want && unicode.ToLower(got) != want {
			return false
		}
		word = word[size:]
	}
	return true
}
