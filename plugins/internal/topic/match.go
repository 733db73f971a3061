package topic

import (
	"slices"
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/internal/words"
)

const maxPhraseWords = 12

// Matcher finds whole stemmed words and phrases in a text.
type Matcher struct {
	// byFirstStem holds the phrases that start with each stem, the most specific first.
	byFirstStem map[uint64][]phrase
	// mayStart has a bit for each of those, which spares most words the look-up.
	mayStart [512]uint64
}

type phrase struct {
	// term is the index of the term, or -1 for a phrase to ignore.
	term   int
	tokens []words.Token
	// exact marks the tokens that must match as written.
	exact []bool
}

// Match is one occurrence of a term.
type Match struct {
	// Term is an index into the terms that the Matcher was made with.
	Term int
	// Start is a byte offset in the text.
	Start int
}

// NewMatcher prepares terms for matching. Words inside an ignored phrase match nothing.
func NewMatcher(analyzer *words.Analyzer, terms []Term, ignore []string) *Matcher {
	m := &Matcher{byFirstStem: map[uint64][]phrase{}}
	add := func(term int, text string) {
		p := phrase{term: term, tokens: analyzer.Tokens(text)}
		for _, token := range p.tokens {
			p.exact = append(p.exact, strings.HasSuffix(text[:token.Start], "="))
		}
		if len(p.tokens) > 0 {
			key := p.tokens[0].Key
			m.byFirstStem[key] = append(m.byFirstStem[key], p)
			m.mayStart[key>>6%uint64(len(m.mayStart))] |= 1 << (key % 64)
		}
	}
	for _, text := range ignore {
		add(-1, text)
	}
	for i, term := range terms {
		add(i, term.Text)
	}
	for _, phrases := range m.byFirstStem {
		slices.SortStableFunc(phrases, func(a, b phrase) int { return b.specificity() - a.specificity() })
	}
	return m
}

func (p phrase) specificity() int {
	if slices.Contains(p.exact, true) {
		return 2*len(p.tokens) + 1
	}
	return 2 * len(p.tokens)
}

func isMatchable(text string) bool {
	count := 0
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !words.IsStopWord(word) && strings.ContainsFunc(word, unicode.IsLetter) {
			count++
		}
	}
	return count > 0 && count <= maxPhraseWords
}

// Find gives the longest term at each place, so that no word counts twice.
func (m *Matcher) Find(tokens []words.Token) []Match {
	return m.find(tokens, false)
}

// FindAll also gives the terms that lie inside others.
func (m *Matcher) FindAll(tokens []words.Token) []Match {
	return m.find(tokens, true)
}

func (m *Matcher) find(tokens []words.Token, overlapping bool) (matches []Match) {
	for i := 0; i < len(tokens); i++ {
		key := tokens[i].Key
		if m.mayStart[key>>6%uint64(len(m.mayStart))]&(1<<(key%64)) == 0 {
			continue
		}
		for _, p := range m.byFirstStem[key] {
			if !p.startsAt(tokens[i:]) {
				continue
			}
			if p.term >= 0 {
				matches = append(matches, Match{Term: p.term, Start: tokens[i].Start})
			}
			if p.term < 0 || !overlapping {
				i += len(p.tokens) - 1
				break
			}
		}
	}
	return matches
}

func (p phrase) startsAt(tokens []words.Token) bool {
	if len(tokens) < len(p.tokens) {
		return false
	}
	for i, want := range p.tokens {
		got := tokens[i]
		if got.Key != want.Key || p.exact[i] && got.Word != want.Word || i > 0 && got.Break && !want.Break {
			return false
		}
	}
	return true
}
