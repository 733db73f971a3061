package topic

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	maxPhraseWords = 12
	// partShare is what a term counts for inside another word, where it more often means something else.
	partShare = 0.7
	// partKeyBytes is how much of a stem finds it inside a word.
	partKeyBytes = 3
)

// Matcher finds stemmed words and phrases in a text, reading them in the text's language.
// It is safe for concurrent use.
type Matcher struct {
	analyzer *analysis.Analyzer
	terms    []Term
	ignore   []string
	// byLanguage holds a *phrases for each language that has been met.
	byLanguage sync.Map
}

// phrases are a Matcher's terms in one language.
type phrases struct {
	// byFirstStem holds the phrases that start with each stem, the most specific first.
	byFirstStem map[uint64][]phrase
	// mayStart has a bit for each of those, which spares most words the look-up.
	mayStart [512]uint64
	// parts holds the single words, by the beginning of their stems.
	parts map[string][]phrase
	// prefixes holds the words that may go on.
	prefixes []phrase
}

type phrase struct {
	// term is the index of the term, or -1 for a phrase to ignore.
	term   int
	tokens []analysis.Token
	// exact marks the tokens that must match as written.
	exact []bool
}

// Match is one occurrence of a term.
type Match struct {
	// Term is an index into the terms that the Matcher was made with.
	Term int
	// Start is a byte offset in the text.
	Start int
	// Share is 1, or less inside another word.
	Share float64
}

// NewMatcher prepares terms for matching. Words inside an ignored phrase match nothing.
func NewMatcher(analyzer *analysis.Analyzer, terms []Term, ignore []string) *Matcher {
	return &Matcher{analyzer: analyzer, terms: terms, ignore: ignore}
}

func (m *Matcher) in(language string) *phrases {
	known, found := m.byLanguage.Load(language)
	if found {
		return known.(*phrases)
	}
	all := &phrases{byFirstStem: map[uint64][]phrase{}, parts: map[string][]phrase{}}
	for _, text := range m.ignore {
		all.add(-1, text, m.analyzer.Tokens(text, language))
	}
	for i, term := range m.terms {
		tokens := m.analyzer.Tokens(term.Text, language)
		all.add(i, term.Text, tokens)
		if term.Prefix && len(tokens) == 1 {
			all.prefixes = append(all.prefixes, phrase{term: i, tokens: tokens})
		}
	}
	for _, list := range all.byFirstStem {
		slices.SortStableFunc(list, func(a, b phrase) int { return b.specificity() - a.specificity() })
	}
	m.byLanguage.Store(language, all)
	return all
}

func (all *phrases) add(term int, text string, tokens []analysis.Token) {
	p := phrase{term: term, tokens: analysis.ContentWords(slices.Clone(tokens))}
	if len(p.tokens) == 0 && len(tokens) > 0 && tokens[0].Language() != "en" {
		p.tokens = tokens // other languages' stop words include nouns
	}
	if len(p.tokens) == 0 {
		return
	}
	for _, token := range p.tokens {
		p.exact = append(p.exact, strings.HasSuffix(text[:token.Start], "="))
	}
	first := p.tokens[0]
	all.byFirstStem[first.Key] = append(all.byFirstStem[first.Key], p)
	all.mayStart[first.Key>>6%uint64(len(all.mayStart))] |= 1 << (first.Key % 64)
	if len(p.tokens) == 1 && !p.exact[0] && term >= 0 && len(first.Stem) >= partKeyBytes {
		key := first.Stem[:partKeyBytes]
		all.parts[key] = append(all.parts[key], p)
	}
}

func (p phrase) specificity() int {
	if slices.Contains(p.exact, true) {
		return 2*len(p.tokens) + 1
	}
	return 2 * len(p.tokens)
}

// isMatchable is false of numbers and of English stop words. With a capital, one may be another language's noun.
func isMatchable(analyzer *analysis.Analyzer, text string) bool {
	written := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '-' })
	length := analysis.Length(analyzer.Tokens(text, "en"))
	isNoun := len(written) == 1 && strings.ContainsFunc(text, unicode.IsUpper)
	return isNoun || length > 0 && length <= maxPhraseWords
}

// Find gives the longest term at each place, so that no word counts twice.
func (m *Matcher) Find(tokens []analysis.Token) []Match {
	return m.find(tokens, false)
}

// FindAll also gives the terms that lie inside others.
func (m *Matcher) FindAll(tokens []analysis.Token) []Match {
	return m.find(tokens, true)
}

func (m *Matcher) find(tokens []analysis.Token, overlapping bool) (matches []Match) {
	if len(tokens) == 0 || len(m.terms) == 0 {
		return nil
	}
	all := m.in(tokens[0].Language())
	for i := 0; i < len(tokens); {
		token, taken := tokens[i], 0
		for _, p := range all.startingWith(token.Key) {
			length := p.lengthAt(tokens[i:])
			if length > 0 && p.term >= 0 {
				matches = append(matches, Match{Term: p.term, Start: token.Start, Share: 1})
			}
			if length > 0 && (p.term < 0 || !overlapping) {
				taken = length
				break
			}
		}
		if taken == 0 && !token.Minor {
			matches = all.appendParts(matches, token)
		}
		i += max(taken, 1)
	}
	return matches
}

func (all *phrases) startingWith(key uint64) []phrase {
	if all.mayStart[key>>6%uint64(len(all.mayStart))]&(1<<(key%64)) == 0 {
		return nil
	}
	return all.byFirstStem[key]
}

// appendParts adds the first term that stands inside a word.
func (all *phrases) appendParts(matches []Match, token analysis.Token) []Match {
	for _, p := range all.prefixes {
		if strings.HasPrefix(token.Word, p.tokens[0].Word) {
			return append(matches, Match{Term: p.term, Start: token.Start, Share: 1})
		}
	}
	if !token.MayContain() {
		return matches
	}
	for at := range len(token.Word) - partKeyBytes + 1 {
		for _, p := range all.parts[token.Word[at:at+partKeyBytes]] {
			if token.Contains(p.tokens[0].Form) {
				return append(matches, Match{Term: p.term, Start: token.Start, Share: partShare})
			}
		}
	}
	return matches
}

// lengthAt is how many tokens the phrase takes from the beginning of some, or zero. It passes over minor ones.
func (p phrase) lengthAt(tokens []analysis.Token) int {
	next, broken := 0, false
	for i, got := range tokens {
		want := p.tokens[next]
		broken = next > 0 && (broken || got.Break)
		switch {
		case got.Minor && !want.Minor && next > 0:
			continue
		case got.Key != want.Key, got.Minor && !want.Minor,
			p.exact[next] && got.Word != want.Word, broken && !want.Break:
			return 0
		}
		next, broken = next+1, false
		if next == len(p.tokens) {
			return i + 1
		}
	}
	return 0
}
