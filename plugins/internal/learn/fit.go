package learn

import (
	"cmp"
	"slices"
)

// Example is one article of a crawl.
type Example struct {
	Bag Bag
	// Relevance is by the topic's own terms, on a scale whose threshold is a half.
	Relevance float64
	// Marked is true if the user has said whether it is on topic, which OnTopic then tells.
	Marked, OnTopic bool
}

// fitting is a Model in the making.
type fitting struct {
	*Model
	examples []Example
	vectors  []vector
	// own is what each example adds to its own score.
	own []float64
}

// Fit learns from the marks, and if unsupervised is true, from all examples.
// The named stems are the topic's own, by key. It returns nil if the topic's own terms are still the best guide.
func Fit(examples []Example, named map[uint64]bool, unsupervised bool) *Model {
	hasMarks := slices.ContainsFunc(examples, func(e Example) bool { return e.Marked })
	if !hasMarks && !unsupervised {
		return nil
	}
	bags := make([]Bag, len(examples))
	for i, e := range examples {
		bags[i] = e.Bag
	}
	s := newSpace(bags)
	f := &fitting{
		Model:    &Model{Format: format, Space: s, Weights: make([]float32, s.dimensions()), ByLogOdds: 1},
		examples: examples,
		own:      make([]float64, len(examples)),
	}
	for _, bag := range bags {
		f.vectors = append(f.vectors, s.vectorOf(bag))
	}
	generalized := unsupervised && f.generalize(named)
	if !generalized && !hasMarks {
		return nil
	}
	f.correct()
	for i, bag := range bags {
		f.Own = append(f.Own, ownPart{bag.digest(), f.own[i]})
	}
	slices.SortStableFunc(f.Own, func(a, b ownPart) int { return cmp.Compare(a.Digest, b.Digest) })
	return f.Model
}
