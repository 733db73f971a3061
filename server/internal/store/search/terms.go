// Package search turns text into index terms and queries into what the index takes. It ranks matches and cuts snippets.
package search

import (
	"slices"
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
)

// Terms gives tokens as the index takes them: their stems, each followed by a space.
func Terms(tokens []analysis.Token) string {
	var terms strings.Builder
	terms.Grow(8 * len(tokens))
	for _, token := range tokens {
		terms.WriteString(token.Stem)
		terms.WriteByte(' ')
	}
	return terms.String()
}

// Compounds gives the stems of the words that may have others in them, by word.
func Compounds(tokens []analysis.Token) map[string]string {
	stems := map[string]string{}
	for _, token := range tokens {
		if token.MayContain() && !token.Unspaced && !token.Minor {
			stems[token.Word] = token.Stem
		}
	}
	return stems
}

// Expressions gives a term of a query in the syntax of SQLite's FTS4. A page has the term if it matches any.
// Stems are letters and digits alone, so nothing that was typed can act as syntax.
func Expressions(analyzer *analysis.Analyzer, pattern query.Pattern) []string {
	if len(pattern.Tokens) == 0 {
		return nil
	}
	last := pattern.Tokens[len(pattern.Tokens)-1]
	endings := []string{last.Stem}
	if pattern.Prefix {
		endings = []string{last.Word + "*"}
	}
	if pattern.Prefix && !last.Unspaced {
		// The index has stems, and a prefix may reach past the stem of the words that it begins: "vaccinat*".
		for _, token := range analyzer.Tokens(last.Word+" "+last.Word+"e", last.Language()) {
			if !strings.HasPrefix(token.Stem, last.Word) && !slices.Contains(endings, token.Stem) {
				endings = append(endings, token.Stem)
			}
		}
	}
	for i, ending := range endings {
		endings[i] = `"` + Terms(pattern.Tokens[:len(pattern.Tokens)-1]) + ending + `"`
	}
	return endings
}

// IsContentWord is false of a minor word, but true of a number, which two reports of one event often share.
func IsContentWord(token analysis.Token) bool {
	return !token.Minor || !strings.ContainsFunc(token.Word, unicode.IsLetter)
}
