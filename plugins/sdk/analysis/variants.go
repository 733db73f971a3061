package analysis

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// The Slavic languages change a stem's last consonant before some endings: "Polska" and "w Polsce". The libraries for
// them do not undo that. Stempel, the one for Polish, leaves "Polsce" as it is and makes "Praga" into "pć".
const (
	polishChanges = "k>ce k>cy g>dze g>dzy ch>sze r>rze r>rzy t>cie t>ci d>dzie d>dzi st>scie c>czech " +
		"ast>escie at>ecie ar>erze c>iec"
	czechChanges       = "k>ce k>ci k>cich h>ze h>zi g>ze ch>se ch>si"
	southSlavicChanges = "k>ci k>cima g>zi g>zima h>si"
	cyrillicChanges    = "к>ці к>ци к>цы г>зі г>зи г>зе х>сі х>си"
)

// Hebrew and Arabic write "the", "and" and most prepositions as one with the next word. They are put before the typed
// word, since taking them off a text's words would also cut those that merely begin so.
const (
	hebrewPrefixes = "ה ו ב ל מ ש כ וה וב ול ומ וש וכ שה שב של שמ מה ומה כש כשה"
	arabicPrefixes = "ب ل ف ك و وب ول" // its stemmer knows them only before the article
)

var (
	withE    = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ø", "oe", "å", "aa", "đ", "dj")
	withoutE = strings.NewReplacer(
		"aue", "aue", "eue", "eue", "que", "que", "ae", "a", "oe", "o", "ue", "u", "aa", "a", "dj", "d",
	)
	// fleetingVowel matches the end of a Slavic word whose vowel goes or changes before an ending: "węgiel", "węgla".
	fleetingVowel = regexp.MustCompile(`^(.{2,}?)(?:i?e([ckln])|[ео]([кцнл])ь?|і(в))$`)
)

// variant is another way to write a typed word, which its stem does not find.
type variant struct {
	text string
	rule rule
}

func (f *Form) variants() (all []variant) {
	lower := f.language.lower(f.Written)
	if spelt := withE.Replace(lower); spelt != lower {
		all = append(all, variant{spelt, inflected})
	}
	if spelt := withoutE.Replace(lower); spelt != lower {
		all = append(all, variant{spelt, withUmlaut})
	}
	first, _ := utf8.DecodeRuneInString(f.Word)
	switch {
	case unicode.Is(unicode.Hebrew, first):
		return append(all, hebrewVariants(f.Word)...)
	case unicode.Is(unicode.Arabic, first) && f.language.code == "ar" && letters(f.Word) > 2:
		for prefix := range strings.FieldsSeq(arabicPrefixes) {
			all = append(all, variant{prefix + f.Word, sameWord})
		}
		return all
	case f.language.code == "en":
		return append(all, f.englishVariants()...)
	case f.language.changes != "":
		return append(all, f.slavicVariants()...)
	default:
		return append(all, f.missedVariants()...)
	}
}

// missedVariants adds or takes off the endings that a stemmer leaves on some words, as in "años" and "Autos".
func (f *Form) missedVariants() (all []variant) {
	leastLetters := 3
	if f.language.makesCompounds { // "Mais" is no form of "Mai"
		leastLetters = leastPart
	}
	for ending := range strings.FieldsSeq(f.language.missedEndings) {
		other, hasEnding := strings.CutSuffix(f.language.lower(f.Written), ending)
		isLong := letters(other) >= leastLetters
		if !hasEnding {
			other += ending
		}
		if isLong && f.language.stemOf(other) != f.Stem && !f.language.isStopWord(other) {
			all = append(all, variant{other, sameWord})
		}
	}
	return all
}

// irregularsByStem is built once, and only read from then on.
var irregularsByStem = sync.OnceValue(func() map[string][]string {
	byStem := map[string][]string{}
	for group := range strings.SplitSeq(englishIrregulars, ",") {
		forms := strings.Fields(group)
		for _, form := range forms {
			byStem[stemEnglish(form)] = forms
		}
	}
	return byStem
})

func (f *Form) englishVariants() (all []variant) {
	forms := irregularsByStem()[f.Stem]
	isInflection := func(form string) bool { return withoutEnglishEndings(form) == withoutEnglishEndings(f.Word) }
	if !slices.ContainsFunc(forms, isInflection) {
		forms = nil
	}
	for i, form := range forms {
		if ambiguous, found := strings.CutPrefix(form, "~"); found {
			all = append(all, variant{ambiguous, inLowerCase})
		} else if i == 0 {
			all = append(all, variant{form, inflected})
		} else {
			all = append(all, variant{form, sameWord})
		}
	}
	if len(f.Word) > len("Carmen") { // "fisherman" and "spokeswomen"
		if start, found := strings.CutSuffix(f.Word, "man"); found {
			all = append(all, variant{start + "men", sameWord})
		} else if start, found := strings.CutSuffix(f.Word, "men"); found {
			all = append(all, variant{start + "man", sameWord})
		}
	}
	return all
}

func (f *Form) slavicVariants() (all []variant) {
	for change := range strings.FieldsSeq(f.language.changes) {
		before, after, _ := strings.Cut(change, ">")
		if start, found := strings.CutSuffix(f.Stem, before); found {
			all = append(all, variant{start + after, sameWord})
		}
		if start, found := strings.CutSuffix(f.Word, after); found && letters(start) > 2 {
			all = append(all, variant{start + before, inflected})
		}
	}
	last, _ := utf8.DecodeLastRuneInString(f.Word)
	if strings.ContainsRune(vowels, last) {
		return all
	}
	// A name such as "Kraków" only seems to have an ending. Adding a vowel keeps the stemmer from cutting it.
	vowel := "a"
	if last >= utf8.RuneSelf {
		vowel = "а"
	}
	all = append(all, variant{f.Word + vowel, inflected})
	if parts := fleetingVowel.FindStringSubmatch(f.Word); parts != nil && parts[4] == "" {
		all = append(all, variant{parts[1] + parts[2] + parts[3] + vowel, inflected})
	} else if parts != nil {
		all = append(all, variant{parts[1] + "ова", inflected}, variant{parts[1] + "єва", inflected})
	}
	return all
}

// hebrewVariants puts each prefix before the word, its plurals, and the forms that it takes before another noun.
func hebrewVariants(word string) (all []variant) {
	last, size := utf8.DecodeLastRuneInString(word)
	start := word[:len(word)-size]
	endings := []string{"ים", "ות", "י"}
	switch {
	case last == 'ה':
		endings = append(endings, "ת")
	case strings.ContainsRune("ךםןףץ", last):
		start += string(last + 1) // the letter's shape inside a word
	default:
		start = word
	}
	for _, prefix := range append(strings.Fields(hebrewPrefixes), "") {
		all = append(all, variant{prefix + word, sameWord})
		for _, ending := range endings {
			if letters(start) > 2 {
				all = append(all, variant{prefix + start + ending, sameWord})
			}
		}
	}
	return all
}
