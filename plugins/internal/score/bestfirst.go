package score

import (
	"math"

	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// bestFirst ranks a link by the cosine between the topic and the words of its anchor and URL. It learns nothing.
type bestFirst struct {
	*reader
	topicNorm float64
}

func newBestFirst(r *reader) *bestFirst {
	squares := 0.0
	for _, term := range r.Terms {
		squares += term.Weight * term.Weight
	}
	return &bestFirst{r, math.Sqrt(squares)}
}

func (b *bestFirst) priorities(candidates []sdk.Candidate) []float64 {
	return b.each(candidates, func(c *sdk.Candidate) float64 {
		url, best := urlPartsOf(c).text(), 0.0
		if len(c.Sightings) == 0 {
			best = b.cosine(b.Tokens(url))
		}
		for _, s := range c.Sightings {
			best = max(best, b.cosine(b.Tokens(s.Anchor+"\n"+url)))
		}
		// The root keeps the order, and lifts the cosines against a large topic clear of zero.
		return math.Sqrt(best)
	})
}

func (b *bestFirst) cosine(text []analysis.Token) float64 {
	product := 0.0
	for _, match := range b.terms.Find(text) {
		product += b.Terms[match.Term].Weight
	}
	if product == 0 {
		return 0
	}
	counts, squares := map[string]int{}, 0
	for _, token := range text {
		squares += 2*counts[token.Stem] + 1
		counts[token.Stem]++
	}
	return min(product/math.Sqrt(float64(squares))/b.topicNorm, 1)
}

func (*bestFirst) learn(sdk.Outcome) {}
func (*bestFirst) memory() any       { return new(bool) }
