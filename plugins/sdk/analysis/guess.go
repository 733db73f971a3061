package analysis

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

const (
	guessBytes = 600
	// A language must have this many different stop words in a text, which must be one word in so many.
	leastStopWords = 3
	wordsPerStop   = 8
)

// Language gives the code that Tokens reads a text by: that of the declared language, or without one a guess from the
// text's stop words. It is "und" for every language that has no rules of its own.
func (a *Analyzer) Language(declared, text string) string {
	if declared != "" {
		return a.load(declared).code
	}
	sample := strings.ToLower(text[:min(len(text), guessBytes)])
	words := strings.FieldsFunc(sample, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
	best, most := "en", a.load("en").countStopWords(words)
	if most*wordsPerStop >= len(words) && most >= leastStopWords && isASCII(strings.Join(words, "")) &&
		slices.Contains(words, "the") {
		return best // most text is plainly English, and is spared the loading of every list
	}
	for _, code := range slices.Sorted(maps.Keys(rulesByLanguage())) {
		count := a.load(code).countStopWords(words)
		if count > most && count >= leastStopWords && count*wordsPerStop >= len(words) {
			best, most = code, count
		}
	}
	if best == "en" && most < leastStopWords && isAccented(words) {
		return undetermined
	}
	return best
}

// countStopWords counts each once, and no single letters, so that a table's units and initials decide nothing.
func (l *language) countStopWords(words []string) int {
	seen := map[string]bool{}
	for _, word := range words {
		if l.isStopWord(word) && len(word) > 1 {
			seen[word] = true
		}
	}
	return len(seen)
}

// isAccented is true if more words have letters beyond ASCII than an English text's names and loan words would.
func isAccented(words []string) bool {
	count := 0
	for _, word := range words {
		if !isASCII(word) && !strings.ContainsFunc(word, isUnspaced) {
			count++
		}
	}
	return count >= leastStopWords && count*wordsPerStop >= len(words)
}
