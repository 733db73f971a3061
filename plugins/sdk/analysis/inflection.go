package analysis

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	digits = "0123456789"
	// maxAcronymLetters is the longest word with several capitals that is taken for an acronym, and not for emphasis.
	maxAcronymLetters = 4
)

// derivationalSuffixes lists the suffixes that a language's stemmer takes off although they make another word.
// They are without accents and endings, and a bar parts the spellings of one.
func derivationalSuffixes(code string) string {
	return map[string]string{
		"da": "hed lig ig els",
		"de": "ung end lich heit keit isch ig ik",
		"es": "anz ic ism abl ibl ist oso|osa mient ador acion ant anci ucion enci ente idad iv",
		"fr": "anc iqu ism abl ist eux|eus ateur|atric ation usion|ution enc ment ite if|iv",
		"it": "anz ic ism abil ibil ist oso|osa|osi|ose ator ant azion uzion|usion enz ment ita iv",
		"nl": "heid|hed ing end lijk baar|bar ig",
		"no": "het lig ig els lov",
		"pt": "eza ic ism vel|vei ist oso|osa ment ador aca|aco ant anci uca|uco enci idade iv",
		"ro": "itat iv ator|atoar itor|itoar ic abil ibil ant ist ism os|oas iun",
		"ru": "ост",
		"sv": "het lig ig els",
	}[code]
}

// lemmaOf has a bit for each derivational suffix that the stem has lost. English has too many, and takes a hash of
// the word without its inflection.
func (l *language) lemmaOf(word, stem string) (lemma uint16) {
	if word == stem || l.code == "en" && !isASCII(word) {
		return 0
	}
	if l.code == "en" {
		if plain := withoutEnglishEndings(word); plain != withoutEnglishEndings(stem) {
			return uint16(KeyOf(plain)) | 1
		}
		return 0
	}
	lost := word[min(len(word), len(stem)):]
	for i, spellings := range l.suffixes {
		if slices.ContainsFunc(spellings, func(suffix string) bool { return strings.Contains(lost, suffix) }) {
			lemma |= 1 << (i % 16)
		}
	}
	return lemma
}

// inflects reports whether a word of a text is the typed one, in any number, case or tense.
func (f *Form) inflects(typed *Form) bool {
	switch {
	case f.Word == typed.Word: // the stemmers go by accents, which the user may have left out
		return true
	case f.Stem != typed.Stem || f.Lemma != typed.Lemma:
		return false
	case !f.Shouted && f.capitals() > 1 && letters(f.singular()) <= maxAcronymLetters: // "AIDS" is no form of "aid"
		return f.singular() == typed.singular()
	default:
		return f.language.code != "en" || !addsSilentE(f.Word, typed.Word) && !addsSilentE(typed.Word, f.Word)
	}
}

func (f *Form) capitals() (count int) {
	for _, r := range f.Written {
		if unicode.IsUpper(r) {
			count++
		}
	}
	return count
}

func (f *Form) isCapitalised() bool {
	first, _ := utf8.DecodeRuneInString(f.Written)
	return unicode.IsUpper(first)
}

// isInCapitals is also true of "NGOs".
func (f *Form) isInCapitals() bool {
	return f.capitals() > 0 && (!strings.ContainsFunc(f.Written, unicode.IsLower) || f.isPluralName())
}

// isPluralName is true of "NGOs" and "737s", but not of "1990s".
func (f *Form) isPluralName() bool {
	name, found := strings.CutSuffix(f.Written, "s")
	return found && letters(name) > 1 && !strings.ContainsFunc(name, unicode.IsLower) &&
		(f.capitals() > 0 || !strings.HasSuffix(name, "0"))
}

// singular is the Word, but without the s of a plural name.
func (f *Form) singular() string {
	if f.isPluralName() {
		return strings.TrimSuffix(f.Word, "s")
	}
	return f.Word
}
