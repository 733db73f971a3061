package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/abadojack/whatlanggo"
	locale "golang.org/x/text/language"
)

const (
	// passageBytes is small because the detector costs more than parsing the same bytes.
	passageBytes = 300
	// leastToOverrule is the shortest text, in bytes, whose words can overrule the declared language.
	leastToOverrule = 150
	// A language shows in a text by this many different stop words, which are this share of its words.
	leastStopWords, leastStopShare = 3, 0.125
	// sureStopShare is more than a neighbouring language reaches, as Slovak does by the stop words of Czech.
	sureStopShare = 0.28
	// templateLanguages are those that a page often declares whatever it holds.
	templateLanguages = "en de fr es it pt nl ru"
)

// LanguageCode gives the ISO 639 code of a language tag, in two letters if it has those: "de" for "de-AT", "deu" and
// "ger". It is empty for a tag that names no language, such as "und".
func LanguageCode(tag string) string {
	first, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(tag), "_", "-"), "-")
	parsed, err := (locale.Deprecated | locale.Legacy).Parse(first)
	base, confidence := parsed.Base()
	code := base.String()
	if err != nil || confidence != locale.Exact || code == "mul" || code == "mis" || code == "zxx" {
		return ""
	}
	return code
}

// Language gives the code of a text's language, or nothing if that cannot be told. The declared tag stands unless the
// text's script or its stop words speak against it, since templates often say "en" whatever they hold.
func Language(declared, text string) string {
	declared = LanguageCode(declared)
	passages := passagesOf(text)
	script, allowsDeclared := scriptOf(passages, declared)
	if !allowsDeclared {
		declared = ""
	}
	switch {
	case declared != "" && (len(text) < leastToOverrule || !script.isShared):
		return declared
	case !script.isShared:
		return script.language
	case script.language == "en":
		return byWords(declared, passages)
	default:
		return cmp.Or(byWords(declared, passages), script.language)
	}
}

// LanguageUnlessKnown is Language for an article that an extractor has read, whose finding it trusts.
func LanguageUnlessKnown(known, text string) string {
	if code := LanguageCode(known); code != "" {
		return code
	}
	return Language("", text)
}

// passagesOf takes a long text's start, middle and end, so that one quotation or piece of code cannot decide.
func passagesOf(text string) []string {
	if len(text) < 3*passageBytes {
		return []string{text}
	}
	middle := (len(text) - passageBytes) / 2
	return []string{text[:passageBytes], text[middle:][:passageBytes], text[len(text)-passageBytes:]}
}

// byWords tells apart the languages of one script. It asks the detector, which is slow, only if stop words leave doubt.
func byWords(declared string, passages []string) string {
	count := countStopWords(passages)
	best := count.best()
	switch {
	case declared != "" && !slices.Contains(strings.Fields(templateLanguages), declared):
		if best == "en" && count.share(best) >= sureStopShare && count.share(declared) < leastStopShare/2 {
			return best
		}
		return declared
	case count.isInMostPassages(declared, best):
		return declared
	case count.shows(best) && count.share(best) >= sureStopShare:
		return best
	case count.isMostlyNames() && !count.shows(best):
		return declared
	}
	guess, isSure := detect(passages[len(passages)/2])
	hasStopWords := rulesByLanguage()[guess].stopWords != nil
	// The detector doubts between close neighbours, but either is nearer to a text full of accents than English is.
	isLong := len(passages[0]) >= leastToOverrule
	isSure = isSure || guess != "" && isLong && 3*count.accented >= count.words
	assumed := cmp.Or(declared, "en")
	isBorneOut := !hasStopWords || count.uses[guess] > count.uses[assumed]
	switch {
	case count.shows(guess) && count.uses[guess] > count.uses[declared], isSure && isBorneOut && !count.shows(assumed):
		return guess
	case declared == "" && count.shows(best):
		return best
	default:
		return declared
	}
}

func detect(text string) (code string, isSure bool) {
	guess := whatlanggo.Detect(text[:min(len(text), passageBytes)])
	code = guess.Lang.Iso6391()
	if guess.Lang == whatlanggo.Pes { // the library has no two-letter code for it
		code = "fa"
	}
	// The detector mistakes English tables and short lines, so a short text must have letters that English lacks.
	return code, code != "" && guess.IsReliable() && (len(text) >= leastToOverrule || !isASCII(text))
}

// languagesByStopWord is built once, and only read from then on.
var languagesByStopWord = sync.OnceValue(func() map[string][]string {
	byWord := map[string][]string{}
	for code, rules := range rulesByLanguage() {
		for word := range rules.stopList() {
			byWord[word] = append(byWord[word], code)
		}
	}
	return byWord
})

// stopCount says how much of a text is made of each language's stop words.
type stopCount struct {
	words, names, accented int
	// uses counts the occurrences of each language's stop words, and kinds the distinct words.
	uses, kinds map[string]int
	inPassages  []map[string]int
}

// countStopWords leaves out names and single letters, so that a table's initials and units decide nothing.
func countStopWords(passages []string) *stopCount {
	c := &stopCount{uses: map[string]int{}, kinds: map[string]int{}}
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsDigit(r) }
	byWord, seen := languagesByStopWord(), make([]string, 0, 64)
	for _, passage := range passages {
		uses := map[string]int{}
		for word := range strings.FieldsFuncSeq(passage, isGap) {
			c.words++
			first, _ := utf8.DecodeRuneInString(word)
			if unicode.IsUpper(first) || unicode.IsDigit(first) {
				c.names++
			}
			if !isASCII(word) {
				c.accented++
			}
			codes := byWord[word]
			if len(word) == 1 || len(codes) == 0 {
				continue
			}
			for _, code := range codes {
				uses[code]++
			}
			if !slices.Contains(seen, word) {
				seen = append(seen, word)
				for _, code := range codes {
					c.kinds[code]++
				}
			}
		}
		for code, count := range uses {
			c.uses[code] += count
		}
		c.inPassages = append(c.inPassages, uses)
	}
	return c
}

func (c *stopCount) share(code string) float64 {
	return float64(c.uses[code]) / float64(max(c.words, 1))
}

func (c *stopCount) shows(code string) bool {
	return c.kinds[code] >= leastStopWords && c.share(code) >= leastStopShare
}

func (c *stopCount) isMostlyNames() bool {
	return 2*c.names >= c.words
}

// best prefers English among equals.
func (c *stopCount) best() string {
	best := "en"
	for _, code := range slices.Sorted(maps.Keys(c.uses)) {
		if c.uses[code] > c.uses[best] {
			best = code
		}
	}
	return best
}

// isInMostPassages is true if a language has enough stop words,
// and its rival does not clearly beat it in most passages.
func (c *stopCount) isInMostPassages(code, rival string) bool {
	held := 0
	for _, uses := range c.inPassages {
		if 4*uses[code] >= 3*uses[rival] {
			held++
		}
	}
	return c.shows(code) && 2*held > len(c.inPassages)
}
