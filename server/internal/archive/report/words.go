package report

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const leastWordLength, maxWordLength = 3, 30

// fillers are words that all English news is full of, although they are not stop words.
const fillers = "said says say told added according one two three four five first last next new per may might since " +
	"ago year years month months week weeks day days today yesterday time made make around earlier also many much " +
	"well like"

// wordCounts counts the written forms of each stem.
type wordCounts map[string]map[string]int

func (c wordCounts) add(text string, tokens []analysis.Token) {
	for _, token := range tokens {
		written := text[token.Start:token.End]
		length := utf8.RuneCountInString(written)
		if token.Minor || length > maxWordLength || length < leastWordLength && !token.Unspaced {
			continue
		}
		if c[token.Stem] == nil {
			c[token.Stem] = map[string]int{}
		}
		c[token.Stem][written]++
	}
}

// significant leaves the fillers out, and counts the inflections of a word under the commonest.
func (c wordCounts) significant() map[string]int {
	counts, leftOut := map[string]int{}, strings.Fields(fillers)
	for _, forms := range c {
		commonest, total := "", 0
		for form, count := range forms {
			if slices.Contains(leftOut, form) {
				continue
			}
			total += count
			if count > forms[commonest] || count == forms[commonest] && form < commonest {
				commonest = form
			}
		}
		if total > 0 {
			counts[commonest] += total
		}
	}
	return counts
}
