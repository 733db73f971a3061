package extract

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/abadojack/whatlanggo"

	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

const (
	// languageSample is small because detection costs more than parsing the same bytes.
	languageSample = 300
	// minToOverrule is the shortest text, in bytes, that can speak against the declared language.
	minToOverrule = 150
)

// localeOf drops a declared locale that the text has proved wrong, since dates are written as the text is.
func localeOf(language, declared string) string {
	if strings.HasPrefix(declared, language) {
		return declared
	}
	return language
}

// languageOf is the declared one, unless the text is plainly in another: templates often say "en" whatever they hold.
func languageOf(text, locale string) string {
	declared, _, _ := strings.Cut(locale, "-")
	if len(declared) < 2 || len(declared) > 3 || strings.Trim(declared, "abcdefghijklmnopqrstuvwxyz") != "" {
		declared = ""
	}
	if len(text) < 40 || declared != "" && len(text) < minToOverrule {
		return declared
	}
	samples := samplesOf(text)
	readsAs := func(language string) (count int) {
		for _, sample := range samples {
			if hasCommonWords(sample, language) {
				count++
			}
		}
		return count
	}
	ownCount := readsAs(declared)
	switch {
	case 2*ownCount > len(samples):
		return declared
	case readsAs("en") == len(samples), declared == "" && 2*readsAs("en") > len(samples):
		return "en"
	case declared != "" && commonWords[declared] == nil:
		return declared // few templates are in these, and the detector may not know it
	}
	sample := textutil.Clip(samples[len(samples)/2], languageSample)
	readsBetter := func(language string) bool { return readsAs(language) > ownCount }
	mayBeUnlisted := ownCount == 0 && isRunningText(sample)
	if declared != "" && !mayBeUnlisted && !slices.ContainsFunc(slices.Collect(maps.Keys(commonWords)), readsBetter) {
		return declared // no guess could be borne out, and the detector is slow
	}
	guess, confidence := detectLanguage(sample)
	// Tables and lists of names fool the detector, so a language whose common words are known has to show them.
	isBorneOut := readsBetter(guess)
	if commonWords[guess] == nil {
		isBorneOut = mayBeUnlisted && confidence > whatlanggo.ReliableConfidenceThreshold
	}
	if isBorneOut || declared == "" && confidence > 0.5 {
		return cmp.Or(guess, declared)
	}
	return declared
}

// isRunningText is false if most words are names or numbers.
func isRunningText(text string) bool {
	total, plain := 0, 0
	for word := range strings.FieldsSeq(text) {
		total++
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLetter(first) && !unicode.IsUpper(first) {
			plain++
		}
	}
	return 2*plain > total
}

func detectLanguage(text string) (code string, confidence float64) {
	guess := whatlanggo.Detect(text)
	if guess.Lang == whatlanggo.Pes { // the library has no two-letter code for it
		return "fa", guess.Confidence
	}
	return guess.Lang.Iso6391(), guess.Confidence
}

// samplesOf takes a long text's start, middle and end, so that one quotation or piece of code cannot decide.
func samplesOf(text string) []string {
	if len(text) < 3*languageSample {
		return []string{text}
	}
	middle := textutil.ClipStart(text, (len(text)+languageSample)/2)
	return []string{textutil.Clip(text, languageSample), textutil.Clip(middle, languageSample),
		textutil.ClipStart(text, languageSample)}
}

// hasCommonWords is true if a twelfth of a text's words are among a language's commonest, of at least two kinds.
func hasCommonWords(text, language string) bool {
	common := commonWords[language]
	if common == nil {
		return false
	}
	total, found, first, isVaried := 0, 0, "", false
	for word := range strings.FieldsSeq(text) {
		total++
		if slices.Contains(common, word) {
			found++
			first = cmp.Or(first, word)
			isVaried = isVaried || word != first
		}
	}
	return isVaried && 12*found >= total
}

// commonWords knows the languages that templates are mostly written in. It leaves out words that neighbours share.
var commonWords = map[string][]string{
	"en": {
		"the", "and", "of", "that", "with", "from", "this", "which", "have", "has", "their", "they", "it", "you",
		"your", "said", "been", "were", "would", "about", "not", "but", "she", "his", "our", "can", "be", "are",
	},
	"de": {
		"der", "die", "und", "das", "ist", "nicht", "mit", "von", "zu", "sich", "auf", "für", "ein", "eine", "auch",
		"dem", "im", "ich", "wir", "sie", "dass", "wird", "sind", "bei", "nach", "aus", "wie", "oder",
	},
	"fr": {
		"le", "les", "des", "et", "du", "une", "est", "dans", "pour", "qui", "sur", "pas", "au", "aux", "avec", "à",
		"ce", "cette", "sont", "ont", "été", "plus", "nous", "vous",
	},
	"es": {
		"el", "los", "las", "y", "del", "en", "con", "una", "es", "su", "sus", "al", "lo", "más", "pero", "fue",
		"muy", "ya", "según", "también",
	},
	"it": {
		"il", "di", "che", "della", "delle", "dei", "per", "è", "non", "gli", "nel", "nella", "alla", "sono",
		"anche", "più", "ed", "dal", "questo",
	},
	"pt": {
		"o", "os", "do", "da", "dos", "das", "em", "um", "uma", "não", "com", "é", "ao", "foi", "mais", "são",
		"pelo", "pela", "também",
	},
	"nl": {
		"het", "een", "van", "dat", "niet", "op", "voor", "zijn", "met", "ook", "aan", "naar", "bij", "wordt",
		"heeft", "maar", "te", "uit",
	},
}
