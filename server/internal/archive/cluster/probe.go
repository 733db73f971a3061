package cluster

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store/search"
)

const (
	probeTerms  = 25
	sharedTerms = 8
)

// Probe finds the neighbours of one text without a tree: the full-text
// index is asked for its key terms, and what comes back is compared with it.
type Probe struct {
	analyzer *analysis.Analyzer
	words    map[string]usage
	// keys holds the terms that some other text has too, the weightiest first.
	keys []string
}

type usage struct {
	word  string
	count float64
}

// Frequencies says how many texts have each of some terms, and how many texts there are.
type Frequencies func(terms []string) (having map[string]int, all int, err error)

// NewProbe weighs the terms of a text that is one of those counted.
func NewProbe(analyzer *analysis.Analyzer, article *furrowv1.Article, frequencies Frequencies) (*Probe, error) {
	p := &Probe{analyzer: analyzer}
	p.words = p.read(article)
	terms := slices.Sorted(maps.Keys(p.words))
	having, all, err := frequencies(terms)
	if err != nil {
		return nil, err
	}
	weight := func(term string) float64 { return tfidf(p.words[term].count, having[term], all) }
	p.keys = slices.DeleteFunc(terms, func(term string) bool { return having[term] < 2 })
	slices.SortStableFunc(p.keys, func(a, b string) int { return cmp.Compare(weight(b), weight(a)) })
	return p, nil
}

func (p *Probe) read(article *furrowv1.Article) map[string]usage {
	language := analysis.LanguageUnlessKnown(article.GetLanguage(), article.GetText())
	words := map[string]usage{}
	add := func(text string, weight float64) {
		for _, token := range p.analyzer.Tokens(text[:min(len(text), maxTextBytes)], language) {
			if !search.IsContentWord(token) {
				continue
			}
			seen := words[token.Stem]
			words[token.Stem] = usage{cmp.Or(seen.word, text[token.Start:token.End]), seen.count + weight}
		}
	}
	add(article.GetHeadline(), search.Weigh(1, 0))
	add(article.GetText(), search.Weigh(0, 1))
	return words
}

// Query matches the texts that have any of the weightiest terms, or their relatives.
func (p *Probe) Query() *query.Query {
	var alternatives []string
	for _, term := range p.keys[:min(len(p.keys), probeTerms)] {
		alternatives = append(alternatives, `"`+p.words[term].word+`"`)
	}
	q, _ := query.Parse(strings.Join(alternatives, " OR ")) // without any, it matches nothing
	for i, term := range q.Terms {
		if strings.ContainsFunc(term.Text, unicode.IsLetter) { // ranking would drop a number
			q.Terms[i].Mode = analysis.Ranking
		}
	}
	return q
}

// Compare gives the Jaccard similarity of the probe's terms and another text's, and their weightiest shared words.
func (p *Probe) Compare(article *furrowv1.Article) (similarity float64, shared []string) {
	other, both := p.read(article), 0
	for term := range other {
		if _, has := p.words[term]; has {
			both++
		}
	}
	for _, term := range p.keys {
		if _, has := other[term]; has && len(shared) < sharedTerms {
			shared = append(shared, strings.ToLower(p.words[term].word))
		}
	}
	return float64(both) / float64(max(1, len(p.words)+len(other)-both)), shared
}
