package learn

import (
	"math"
	"slices"
)

// A sample shows nothing beyond the topic's words unless it has this many articles, and this many articles' worth
// of those words.
const leastExamples, leastEvidence = 20, 3

// Example is one article of a crawl.
type Example struct {
	Bag Bag
	// Relevance is by the topic's words, on a scale whose threshold is a half.
	Relevance float64
	// Marked is true if the user has said whether it is on topic, which OnTopic then tells.
	Marked, OnTopic bool
}

// answer is 1 for a mark of on topic, and otherwise 0.
func (e Example) answer() float64 {
	if e.OnTopic {
		return 1
	}
	return 0
}

// Topic is what a fit needs to know of a topic that is learnt without marks.
type Topic struct {
	// Stems are the topic's own. They count only through the relevance, or the articles that have them would be a
	// subject by themselves.
	Stems map[uint64]bool
	// Uses says how much the sample uses each of the topic's terms.
	Uses []float64
}

// breadth is the share of the terms that are in use, by the entropy of their uses. A few terms cannot show much of it.
func (t *Topic) breadth() float64 {
	const enoughTerms = 5
	var total, entropy float64
	for _, use := range t.Uses {
		total += use
	}
	for _, use := range t.Uses {
		if use > 0 {
			entropy -= use / total * math.Log(use/total)
		}
	}
	return math.Exp(entropy) / float64(max(len(t.Uses), enoughTerms))
}

// Fit learns from the marks, and unless topic is nil, from all examples, which should be in one language.
// It returns nil if the topic's words are still the best guide.
func Fit(examples []Example, topic *Topic) *Model {
	bags, relevances, evidence := make([]Bag, len(examples)), make([]float64, len(examples)), 0.0
	for i, e := range examples {
		bags[i], relevances[i] = e.Bag, e.Relevance
		evidence += math.Sqrt(e.Relevance)
	}
	unsupervised := topic != nil && len(examples) >= leastExamples && evidence >= leastEvidence
	hasMarks := slices.ContainsFunc(examples, func(e Example) bool { return e.Marked })
	if !unsupervised && !hasMarks {
		return nil
	}
	var named map[uint64]bool // marks alone have to tell the topic's own words apart
	if unsupervised {
		named = topic.Stems
	}
	s, vectors := newSpace(bags, named), make([]vector, len(bags))
	for i, bag := range bags {
		vectors[i] = s.vectorOf(bag)
	}
	m := &Model{Space: s, Corrections: make([]float32, s.dimensions()), Leaning: make([]float32, s.dimensions())}
	if unsupervised {
		m.Sample = newSample(s, bags, vectors)
		neighbours := m.Sample.link(vectors)
		m.setThreshold(m.Sample.spread(neighbours, examples, false), relevances, topic.breadth())
		m.Steepness = steepness
		if hasMarks {
			m.Sample.spread(neighbours, examples, true)
			m.Steepness = steepnessBesideMarks
		}
		m.setLeaning(vectors, relevances)
	}
	m.correct(examples, vectors)
	addScaled(m.Leaning, m.Corrections, 1)
	m.setByThemes()
	return m
}

// setLeaning takes the difference between the mean article that has the topic's words and the mean other one.
func (m *Model) setLeaning(vectors []vector, relevances []float64) {
	// These are about the log-odds by which the two differ in their stems, and in their themes.
	const byStems, byThemes = 1.6, 2.4
	with := 0.0
	for _, relevance := range relevances {
		with += relevance * relevance
	}
	without := float64(len(vectors)) - with
	for i, v := range vectors {
		has := relevances[i] * relevances[i]
		share := has/(with+1) - (1-has)/(without+1)
		addSparse(m.Leaning, v.stems, share)
		addSparse(m.Leaning, v.themes, share)
	}
	scale := func(weights []float32, gap float32) {
		const leastGap = 0.01 // keeps a difference that is only chance from being blown up
		factor := gap / max(dot(weights, weights), leastGap)
		for i := range weights {
			weights[i] *= factor
		}
	}
	scale(m.Leaning[:len(m.Space.Keys)], byStems)
	scale(m.Leaning[len(m.Space.Keys):], byThemes)
}
