package analysis

import (
	"strings"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/ar"
	"github.com/blevesearch/bleve/v2/analysis/lang/bg"
	"github.com/blevesearch/bleve/v2/analysis/lang/ca"
	"github.com/blevesearch/bleve/v2/analysis/lang/cs"
	"github.com/blevesearch/bleve/v2/analysis/lang/da"
	"github.com/blevesearch/bleve/v2/analysis/lang/de"
	"github.com/blevesearch/bleve/v2/analysis/lang/el"
	"github.com/blevesearch/bleve/v2/analysis/lang/es"
	"github.com/blevesearch/bleve/v2/analysis/lang/eu"
	"github.com/blevesearch/bleve/v2/analysis/lang/fa"
	"github.com/blevesearch/bleve/v2/analysis/lang/fi"
	"github.com/blevesearch/bleve/v2/analysis/lang/fr"
	"github.com/blevesearch/bleve/v2/analysis/lang/ga"
	"github.com/blevesearch/bleve/v2/analysis/lang/gl"
	"github.com/blevesearch/bleve/v2/analysis/lang/hi"
	"github.com/blevesearch/bleve/v2/analysis/lang/hu"
	"github.com/blevesearch/bleve/v2/analysis/lang/hy"
	"github.com/blevesearch/bleve/v2/analysis/lang/id"
	"github.com/blevesearch/bleve/v2/analysis/lang/it"
	"github.com/blevesearch/bleve/v2/analysis/lang/nl"
	"github.com/blevesearch/bleve/v2/analysis/lang/no"
	"github.com/blevesearch/bleve/v2/analysis/lang/pl"
	"github.com/blevesearch/bleve/v2/analysis/lang/pt"
	"github.com/blevesearch/bleve/v2/analysis/lang/ro"
	"github.com/blevesearch/bleve/v2/analysis/lang/ru"
	"github.com/blevesearch/bleve/v2/analysis/lang/sv"
	"github.com/blevesearch/bleve/v2/analysis/lang/tr"
	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
)

// undetermined is the code of every language that has no rules of its own.
const undetermined = "und"

// rules are what sets a language apart. Without a stemmer, the common endings of its script are stripped.
type rules struct {
	stopWords      []byte
	stem           func(word string) string
	makesCompounds bool
	// missedEndings are inflections that the stemmer leaves on some words.
	missedEndings string
	// changes lists what a case ending may do to the end of a stem, as pairs of the form "before>after".
	changes string
}

func (r rules) stopList() analysis.TokenMap {
	list := analysis.TokenMap{}
	_ = list.LoadBytes(r.stopWords) // reading from memory cannot fail
	return list
}

func rulesByLanguage() map[string]rules {
	arabicLetters := ar.NewArabicNormalizeFilter()
	stemFinnish := snowball(finnish.Stem)
	stemHindi := filtered(hi.NewHindiNormalizeFilter(), hi.NewHindiStemmerFilter())
	return map[string]rules{
		"af":         {makesCompounds: true},
		"ar":         {stopWords: ar.ArabicStopWords, stem: filtered(arabicLetters, ar.NewArabicStemmerFilter())},
		"be":         {changes: cyrillicChanges},
		"bg":         {stopWords: bg.BulgarianStopWords},
		"bs":         {changes: southSlavicChanges},
		"ca":         {stopWords: ca.CatalanStopWords},
		"cs":         {stopWords: cs.CzechStopWords, changes: czechChanges},
		"da":         {stopWords: da.DanishStopWords, stem: snowball(danish.Stem), makesCompounds: true},
		"de":         {stopWords: de.GermanStopWords, stem: stemGerman, makesCompounds: true, missedEndings: "s"},
		"el":         {stopWords: el.GreekStopWords},
		"en":         {stopWords: []byte(englishStopWords), stem: stemEnglish},
		"es":         {stopWords: es.SpanishStopWords, stem: snowball(spanish.Stem), missedEndings: "s"},
		"et":         {makesCompounds: true},
		"eu":         {stopWords: eu.BasqueStopWords},
		"fa":         {stopWords: fa.PersianStopWords, stem: filtered(arabicLetters, fa.NewPersianNormalizeFilter())},
		"fi":         {stopWords: fi.FinnishStopWords, stem: stemFinnish, makesCompounds: true, missedEndings: "n"},
		"fr":         {stopWords: fr.FrenchStopWords, stem: snowball(french.Stem)},
		"ga":         {stopWords: ga.IrishStopWords},
		"gl":         {stopWords: gl.GalicianStopWords},
		"hi":         {stopWords: hi.HindiStopWords, stem: stemHindi},
		"hr":         {changes: southSlavicChanges},
		"hu":         {stopWords: hu.HungarianStopWords, stem: snowball(hungarian.Stem), makesCompounds: true},
		"hy":         {stopWords: hy.ArmenianStopWords},
		"id":         {stopWords: id.IndonesianStopWords},
		"is":         {makesCompounds: true},
		"it":         {stopWords: it.ItalianStopWords, stem: snowball(italian.Stem)},
		"nl":         {stopWords: nl.DutchStopWords, stem: snowball(dutch.Stem), makesCompounds: true},
		"no":         {stopWords: no.NorwegianStopWords, stem: snowball(norwegian.Stem), makesCompounds: true},
		"pl":         {stopWords: pl.PolishStopWords, changes: polishChanges},
		"pt":         {stopWords: pt.PortugueseStopWords, stem: snowball(portuguese.Stem), missedEndings: "s"},
		"ro":         {stopWords: ro.RomanianStopWords, stem: snowball(romanian.Stem), missedEndings: "ul ului"},
		"ru":         {stopWords: ru.RussianStopWords, stem: snowball(russian.Stem)},
		"sk":         {changes: czechChanges},
		"sr":         {changes: southSlavicChanges + " " + cyrillicChanges},
		"sv":         {stopWords: sv.SwedishStopWords, stem: snowball(swedish.Stem), makesCompounds: true},
		"ta":         {stem: snowball(tamil.Stem)},
		"tr":         {stopWords: tr.TurkishStopWords, stem: snowball(turkish.Stem)},
		"uk":         {changes: cyrillicChanges},
		"vi":         {stem: unchanged},
		undetermined: {},
	}
}

// knownCode gives the code of the rules for a language tag.
func knownCode(tag string) string {
	code := LanguageCode(tag)
	switch code {
	case "", "zh", "ja", "ko", "th", "lo", "km", "my":
		// Text in these languages' own scripts needs no rules, and their words in Latin letters are mostly English.
		return "en"
	case "nb", "nn":
		return "no"
	case "ms":
		return "id"
	}
	if _, known := rulesByLanguage()[code]; known {
		return code
	}
	return undetermined
}

func unchanged(word string) string { return word }

func snowball(stem func(*snowballstem.Env) bool) func(string) string {
	return func(word string) string {
		env := snowballstem.NewEnv(word)
		stem(env)
		return env.Current()
	}
}

func filtered(filters ...analysis.TokenFilter) func(string) string {
	return func(word string) string {
		stream := analysis.TokenStream{{Term: []byte(word)}}
		for _, filter := range filters {
			stream = filter.Filter(stream)
		}
		return string(stream[0].Term)
	}
}

// stemEnglish also takes the words of other scripts, since text of no known language is read as English.
func stemEnglish(word string) string {
	word = withoutAccents(word)
	if !isASCII(word) {
		return stripEnding(word)
	}
	return snowball(english.Stem)(american(word))
}

// stemGerman adds the plural of "Kartoffel", which Snowball leaves.
func stemGerman(word string) string {
	if strings.HasSuffix(word, "eln") {
		word = strings.TrimSuffix(word, "n")
	}
	return snowball(german.Stem)(word)
}
