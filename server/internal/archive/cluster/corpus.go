package cluster

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/server/internal/store/search"
	"github.com/furrow/furrow/server/internal/web/dedup"
)

const (
	labelTerms = 5
	// maxTextBytes is how much of a text is read.
	maxTextBytes = 20_000
)

// Corpus counts the terms of some texts, to label groups of them. Its zero value is ready.
type Corpus struct {
	analyzer analysis.Analyzer
	ids      map[string]uint32
	terms    []term
	texts    [][]occurrence
}

type term struct {
	// word is the shortest form that was met.
	word  string
	texts int
	// place is where the last text that has the term lists it.
	place int
}

type occurrence struct {
	term  uint32
	count float32
}

// Add takes in the next text.
func (c *Corpus) Add(text, language string) {
	if c.ids == nil {
		c.ids = map[string]uint32{}
	}
	var found []occurrence
	for _, token := range c.analyzer.Tokens(text[:min(len(text), maxTextBytes)], language) {
		if !search.IsContentWord(token) {
			continue
		}
		id, known := c.ids[token.Stem]
		if !known {
			id = uint32(len(c.terms))
			c.ids[token.Stem], c.terms = id, append(c.terms, term{})
		}
		t := &c.terms[id]
		if word := text[token.Start:token.End]; !known || len(word) < len(t.word) {
			t.word = strings.Clone(word)
		}
		if t.place >= len(found) || found[t.place].term != id {
			t.place, found = len(found), append(found, occurrence{term: id})
			t.texts++
		}
		found[t.place].count++
	}
	c.texts = append(c.texts, found)
}

// Label gives the words that set some texts apart: frequent in most of them, and rare elsewhere.
func (c *Corpus) Label(members []int32) []string {
	weights, having := map[uint32]float64{}, map[uint32]int{}
	for _, member := range members {
		for _, o := range c.texts[member] {
			weights[o.term] += c.weight(o)
			having[o.term]++
		}
	}
	var weighted []weightedTerm
	for id, weight := range weights {
		word := c.terms[id].word
		if having[id] >= min(2, len(members)) && len(word) > 1 && strings.ContainsFunc(word, unicode.IsLetter) {
			weighted = append(weighted, weightedTerm{id, weight * float64(having[id])})
		}
	}
	var label []string
	for _, id := range weightiest(weighted, labelTerms) {
		label = append(label, strings.ToLower(c.terms[id].word))
	}
	return label
}

func (c *Corpus) weight(o occurrence) float64 {
	return tfidf(float64(o.count), c.terms[o.term].texts, len(c.texts))
}

func tfidf(count float64, having, all int) float64 {
	return count * math.Log(1+float64(all)/float64(having))
}

type weightedTerm struct {
	id     uint32
	weight float64
}

func weightiest(terms []weightedTerm, limit int) []uint32 {
	slices.SortFunc(terms, func(a, b weightedTerm) int {
		if a.weight != b.weight {
			return cmp.Compare(b.weight, a.weight)
		}
		return cmp.Compare(dedup.Mix(uint64(a.id)), dedup.Mix(uint64(b.id))) // every text breaks a tie alike
	})
	ids := make([]uint32, min(limit, len(terms)))
	for i := range ids {
		ids[i] = terms[i].id
	}
	return ids
}
