package topic

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	// partShare is what a term counts for inside another word, where it more often means something else.
	partShare = 0.7
	// partKeyBytes is how much of a stem finds it inside a word.
	partKeyBytes = 3
	// ignored stands for the term of a phrase that is to be passed over.
	ignored = -1
)

// Matcher finds many terms in a text at once, reading them in the text's language. It is safe for concurrent use.
type Matcher struct {
	analyzer *analysis.Analyzer
	mode     analysis.Mode
	terms    []Term
	ignore   []string
	// byLanguage holds a *phrases for each language that has been met.
	byLanguage sync.Map
}

// phrases are a Matcher's terms in one language, filed so that a token finds the few that may begin with it.
type phrases struct {
	// byStem goes by the Key of a first word.
	byStem map[uint64][]*phrase
	// byWord is sorted. It finds a first word with other accents, and one that a text writes as two.
	byWord []filed
	// stems and words spare most tokens those two look-ups.
	stems, words keySet
	// parts holds the single words, by the beginning of their stems.
	parts map[string][]*phrase
	// prefixes holds the words that may go on.
	prefixes []*phrase
}

// keySet has a bit for each of some hashes, which others may share.
type keySet [512]uint64

func (s *keySet) add(key uint64)          { s[key>>6%uint64(len(s))] |= 1 << (key % 64) }
func (s *keySet) mayHave(key uint64) bool { return s[key>>6%uint64(len(s))]&(1<<(key%64)) != 0 }

type filed struct {
	word   string
	phrase *phrase
}

type phrase struct {
	*analysis.Pattern
	// term is the index of the term, or ignored.
	term    int
	isExact bool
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
func NewMatcher(analyzer *analysis.Analyzer, mode analysis.Mode, terms []Term, ignore []string) *Matcher {
	return &Matcher{analyzer: analyzer, mode: mode, terms: terms, ignore: ignore}
}

func (m *Matcher) in(language string) *phrases {
	known, found := m.byLanguage.Load(language)
	if found {
		return known.(*phrases)
	}
	all := &phrases{byStem: map[uint64][]*phrase{}, parts: map[string][]*phrase{}}
	add := func(index int, term Term) {
		pattern := m.analyzer.Pattern(analysis.Typed{Text: term.Text, Prefix: term.Prefix, Mode: m.mode}, language)
		all.add(&phrase{Pattern: pattern, term: index, isExact: strings.Contains(term.Text, "=")}, m.mode)
	}
	for _, text := range m.ignore {
		add(ignored, Term{Text: text})
	}
	for i, term := range m.terms {
		add(i, term)
	}
	slices.SortStableFunc(all.byWord, func(a, b filed) int { return cmp.Compare(a.word, b.word) })
	m.byLanguage.Store(language, all)
	return all
}

func (all *phrases) add(p *phrase, mode analysis.Mode) {
	for _, head := range p.Heads() {
		all.words.add(analysis.KeyOf(head))
	}
	for i, slot := range p.Starts() {
		switch {
		case slot.IsPrefix():
			all.prefixes = append(all.prefixes, p)
		case !slot.IsPart():
			key := analysis.KeyOf(slot.Stem)
			all.byStem[key] = append(all.byStem[key], p)
			all.stems.add(key)
			if mode != analysis.Ranking && (i == 0 || slot.Word != slot.Stem) {
				all.byWord = append(all.byWord, filed{slot.Word, p})
				all.words.add(uint64(slot.WordKey))
			}
		case p.term != ignored && len(slot.Stem) >= partKeyBytes:
			key := slot.Stem[:partKeyBytes]
			all.parts[key] = append(all.parts[key], p)
		}
	}
}

// Find gives the longest term at each place, so that no word counts twice.
func (m *Matcher) Find(tokens []analysis.Token) []Match {
	return m.find(tokens, false)
}

// FindAll also gives the terms that lie inside others.
func (m *Matcher) FindAll(tokens []analysis.Token) []Match {
	return m.find(tokens, true)
}

// occurrence is a phrase at some place, with the number of tokens that it takes.
type occurrence struct {
	*phrase
	length int
}

func (m *Matcher) find(tokens []analysis.Token, overlapping bool) (matches []Match) {
	if len(tokens) == 0 || len(m.terms) == 0 {
		return nil
	}
	all := m.in(tokens[0].Language())
	var found []occurrence
	for i := 0; i < len(tokens); {
		taken := 0
		found = all.appendAt(found[:0], tokens[i:])
		for _, o := range found {
			if o.term != ignored {
				matches = append(matches, Match{Term: o.term, Start: tokens[i].Start, Share: 1})
			}
			if o.term == ignored || !overlapping {
				taken = o.length
				break
			}
		}
		if taken == 0 && len(all.parts) > 0 && tokens[i].MayContain() {
			matches = all.appendPart(matches, tokens[i:i+1])
		}
		i += max(taken, 1)
	}
	return matches
}

// appendAt adds the phrases that some tokens begin with: the longest first, then the exact, then in the given order.
func (all *phrases) appendAt(found []occurrence, tokens []analysis.Token) []occurrence {
	try := func(p *phrase) {
		length := p.WholeLengthAt(tokens)
		if length > 0 && !slices.Contains(found, occurrence{p, length}) {
			found = append(found, occurrence{p, length})
		}
	}
	token := tokens[0]
	if all.stems.mayHave(token.Key) {
		for _, p := range all.byStem[token.Key] {
			try(p)
		}
	}
	for _, p := range all.prefixes {
		try(p)
	}
	if all.words.mayHave(uint64(token.WordKey)) || len(tokens) > 1 && tokens[1].Tied {
		i, _ := slices.BinarySearchFunc(all.byWord, token.Word, func(f filed, word string) int {
			return strings.Compare(f.word, word)
		})
		for ; i < len(all.byWord) && strings.HasPrefix(all.byWord[i].word, token.Word); i++ {
			try(all.byWord[i].phrase)
		}
	}
	if len(found) > 1 {
		slices.SortFunc(found, func(a, b occurrence) int { return cmp.Or(b.rank()-a.rank(), a.term-b.term) })
	}
	return found
}

func (o occurrence) rank() int {
	if o.isExact {
		return 2*o.length + 1
	}
	return 2 * o.length
}

// appendPart adds the first term that stands inside a token.
func (all *phrases) appendPart(matches []Match, token []analysis.Token) []Match {
	word := token[0].Word
	for at := range len(word) - partKeyBytes + 1 {
		for _, p := range all.parts[word[at:at+partKeyBytes]] {
			if p.LengthAt(token) > 0 {
				return append(matches, Match{Term: p.term, Start: token[0].Start, Share: partShare})
			}
		}
	}
	return matches
}
