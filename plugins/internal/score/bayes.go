package score

import (
	"math"

	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/sdk"
)

// topicExamples is how many hits each of the topic's terms counts for before any is seen, for each unit of its weight.
const topicExamples = 2

// naiveBayes is a multinomial Naive Bayes classifier of links, over four fields: the words of the URL, of the anchor,
// of the text around it, and of the parent page. The parent page is represented by the classifier's verdict on it.
type naiveBayes struct {
	*reader
	bayesMemory
	// known holds the prior hits of the topic's stems, in each language.
	known map[string]map[string]float64
}

type bayesMemory struct {
	// Counts holds each field's words by their hash, for misses and for hits.
	Counts       map[uint32][2]float64
	Words, Links [2]float64
}

func newNaiveBayes(r *reader) *naiveBayes {
	memory := bayesMemory{Counts: map[uint32][2]float64{}}
	return &naiveBayes{reader: r, bayesMemory: memory, known: map[string]map[string]float64{}}
}

func (n *naiveBayes) priorHits() map[string]float64 {
	if known := n.known[n.language]; known != nil {
		return known
	}
	known := map[string]float64{}
	for _, term := range n.Terms {
		tokens := n.Tokens(term.Text)
		for _, token := range tokens {
			known[token.Stem] = max(known[token.Stem], topicExamples*term.Weight/float64(len(tokens)*len(tokens)))
		}
	}
	n.known[n.language] = known
	return known
}

func (n *naiveBayes) memory() any { return &n.bayesMemory }

// eachWord calls use with the key and the prior hits of each word of a link, once.
func (n *naiveBayes) eachWord(c *sdk.Candidate, use func(key uint32, prior float64)) {
	seen, known := map[uint32]bool{}, n.priorHits()
	field := func(name, text string, trust float64) {
		for _, token := range n.Tokens(text) {
			if key := hash(name, token.Stem) % (1 << slotBits); !seen[key] {
				seen[key] = true
				use(key, trust*known[token.Stem])
			}
		}
	}
	field("url", urlPartsOf(c).text(), 1)
	for i, s := range c.Sightings {
		field("anchor", s.Anchor, 1)
		field("context", s.Context, 0.5)
		if i == 0 {
			field("parent", s.ParentHeadline, 0.1)
			field("verdict", map[bool]string{true: "relevant", false: "irrelevant"}[s.ParentRelevance >= 0.5], 0)
		}
	}
}

func (n *naiveBayes) priorities(candidates []sdk.Candidate) []float64 {
	// Smoothing in proportion to each class's size leaves an unseen word neutral.
	hitShare := (n.Words[1] + 100) / (n.Words[0] + n.Words[1] + 200)
	return n.each(candidates, func(c *sdk.Candidate) float64 {
		odds := math.Log((n.Links[1] + 1) / (n.Links[0] + 1))
		n.eachWord(c, func(key uint32, prior float64) {
			counts := n.Counts[key]
			odds += math.Log((counts[1]/hitShare + 2*prior + 2) / (counts[0]/(1-hitShare) + 2))
		})
		return learn.Logistic(odds / 4) // its odds are overconfident, and would all round to 0 or 1
	})
}

func (n *naiveBayes) learn(o sdk.Outcome) {
	class := int(oneIf(o.Result == sdk.ResultHit))
	n.Links[class]++
	n.eachWord(&o.Candidate, func(key uint32, _ float64) {
		counts := n.Counts[key]
		counts[class]++
		n.Counts[key] = counts
		n.Words[class]++
	})
}
