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
	// byKey goes by the Key of a first word, and by its WordKey, which finds it with other accents.
	byKey map[uint64][]*phrase
	// bySplit finds a first word that a text writes as two, by the first byte of each.
	bySplit map[[2]byte][]*phrase
	// starts has the keys of the tokens that may begin a phrase, unless a hyphen follows, and splits has each splitKey.
	// They spare most tokens the look-ups.
	starts, splits keySet
	// parts holds the single words, by the beginning of their stems.
	parts map[string][]*phrase
	// prefixes holds the words that may go on.
	prefixes []*phrase
}

// keySet has a bit for each of some hashes, which others may share.
type keySet [1024]uint64

func (s *keySet) add(key uint64)          { s[key>>6%uint64(len(s))] |= 1 << (key % 64) }
func (s *keySet) mayHave(key uint64) bool { return s[key>>6%uint64(len(s))]&(1<<(key%64)) != 0 }

// splitKey stands for a word that a text writes as two, by the WordKey of the first and a byte of the second.
func splitKey(head uint32, tail string) uint64 { return uint64(head) + 257*uint64(tail[0]) }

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
	all := &phrases{byKey: map[uint64][]*phrase{}, bySplit: map[[2]byte][]*phrase{}, parts: map[string][]*phrase{}}
	add := func(index int, term Term) {
		pattern := m.analyzer.Pattern(analysis.Typed{Text: term.Text, Prefix: term.Prefix, Mode: m.mode}, language)
		all.add(&phrase{Pattern: pattern, term: index, isExact: strings.Contains(term.Text, "=")})
	}
	for _, text := range m.ignore {
		add(ignored, Term{Text: text})
	}
	for i, term := range m.terms {
		add(i, term)
	}
	m.byLanguage.Store(language, all)
	return all
}

func (all *phrases) add(p *phrase) {
	for _, split := range p.Splits() {
		head := analysis.WordKeyOf(split.Head)
		file(all.bySplit, [2]byte{split.Head[0], split.Tail[0]}, p)
		all.splits.add(splitKey(head, split.Tail))
		if split.MayHaveSpace {
			all.starts.add(uint64(head))
		}
	}
	for _, slot := range p.Starts() {
		switch {
		case slot.IsPrefix():
			all.prefixes = append(all.prefixes, p)
		case !slot.IsPart():
			for _, key := range []uint64{analysis.KeyOf(slot.Stem), uint64(analysis.WordKeyOf(slot.Word))} {
				file(all.byKey, key, p)
				all.starts.add(key)
			}
		case p.term != ignored && len(slot.Stem) >= partKeyBytes:
			key := slot.Stem[:partKeyBytes]
			all.parts[key] = append(all.parts[key], p)
		}
	}
}

// file adds a phrase to a list, unless it has just been added.
func file[Key comparable](lists map[Key][]*phrase, key Key, p *phrase) {
	if list := lists[key]; len(list) == 0 || list[len(list)-1] != p {
		lists[key] = append(list, p)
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
	found := make([]occurrence, 0, 8)
	for i := 0; i < len(tokens); {
		taken := 0
		if found = found[:0]; all.mayBegin(tokens[i:]) {
			found = all.appendAt(found, tokens[i:])
		}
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

func (all *phrases) mayBegin(tokens []analysis.Token) bool {
	return all.starts.mayHave(tokens[0].Key) || all.starts.mayHave(uint64(tokens[0].WordKey)) ||
		len(tokens) > 1 && tokens[1].Tied || len(all.prefixes) > 0
}

// appendAt adds the phrases that some tokens begin with: the longest first, then the exact, then in the given order.
func (all *phrases) appendAt(found []occurrence, tokens []analysis.Token) []occurrence {
	try := func(candidates, tried []*phrase) {
		for _, p := range candidates {
			if slices.Contains(tried, p) {
				continue
			}
			if length := p.WholeLengthAt(tokens); length > 0 && !slices.Contains(found, occurrence{p, length}) {
				found = append(found, occurrence{p, length})
			}
		}
	}
	byStem := all.byKey[tokens[0].Key]
	try(byStem, nil)
	try(all.byKey[uint64(tokens[0].WordKey)], byStem)
	try(all.prefixes, nil)
	if len(tokens) > 1 && !tokens[1].Break && all.splits.mayHave(splitKey(tokens[0].WordKey, tokens[1].Word)) {
		try(all.bySplit[[2]byte{tokens[0].Word[0], tokens[1].Word[0]}], nil)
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
