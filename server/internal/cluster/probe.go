package cluster

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/furrow/furrow/server/internal/search"
)

const (
	probeTerms  = 25
	sharedTerms = 8
)

// Probe finds the neighbours of one text without a tree: the full-text
// index is asked for its telling terms, and what comes back is compared with it.
type Probe struct {
	analyzer search.Analyzer
	words    map[string]usage
	// telling holds the terms that some other text has too, the weightiest first.
	telling []string
}

type usage struct {
	word  string
	count float64
}

// Frequencies says how many texts have each of some terms, and how many texts there are.
type Frequencies func(terms []string) (having map[string]int, all int, err error)

// NewProbe weighs the terms of a text that is one of those counted.
func NewProbe(headline, text string, frequencies Frequencies) (*Probe, error) {
	p := &Probe{}
	p.words = p.read(headline, text)
	terms := slices.Sorted(maps.Keys(p.words))
	having, all, err := frequencies(terms)
	if err != nil {
		return nil, err
	}
	weight := func(term string) float64 { return tfidf(p.words[term].count, having[term], all) }
	p.telling = slices.DeleteFunc(terms, func(term string) bool { return having[term] < 2 })
	slices.SortStableFunc(p.telling, func(a, b string) int { return cmp.Compare(weight(b), weight(a)) })
	return p, nil
}

func (p *Probe) read(headline, text string) map[string]usage {
	words := map[string]usage{}
	add := func(text string, weight float64) {
		for token := range p.analyzer.Tokens(text[:min(len(text), maxTextBytes)]) {
			seen := words[token.Term]
			words[token.Term] = usage{cmp.Or(seen.word, text[token.Start:token.End]), seen.count + weight}
		}
	}
	add(headline, search.Weigh(1, 0))
	add(text, search.Weigh(0, 1))
	return words
}

// Query matches the texts that have any of the most telling terms.
func (p *Probe) Query() (q search.Query) {
	var alternatives []search.Phrase
	for _, term := range p.telling[:min(len(p.telling), probeTerms)] {
		alternatives = append(alternatives, search.Phrase{term})
	}
	if len(alternatives) > 0 {
		q.Required = [][]search.Phrase{alternatives}
	}
	return q
}

// Compare gives the Jaccard similarity of the probe's terms and another text's, and the most telling words that they share.
func (p *Probe) Compare(headline, text string) (similarity float64, shared []string) {
	other, both := p.read(headline, text), 0
	for term := range other {
		if _, has := p.words[term]; has {
			both++
		}
	}
	for _, term := range p.telling {
		if _, has := other[term]; has && len(shared) < sharedTerms {
			shared = append(shared, strings.ToLower(p.words[term].word))
		}
	}
	return float64(both) / float64(max(1, len(p.words)+len(other)-both)), shared
}
