package learn

import (
	"cmp"
	"math"
	"slices"
)

const (
	// cutSharpness says how far the best cut outweighs those that are nearly as good.
	cutSharpness = 12
	// A topic of up to rareShare of the articles must stand this many interquartile ranges clear of the rest.
	// One of commonShare need not.
	leastScatters          = 2.5
	rareShare, commonShare = 0.33, 0.45
	// scatterExamples is how many it takes to tell scatter from the noise of a small sample.
	scatterExamples = 500
)

// countOnTopic goes by the criterion of Lee and Liu for learning from positive and unlabelled examples: recall² over
// the share accepted, which is in proportion to precision times recall. So it follows the share of on-topic articles,
// which in a focused crawl may be anything.
func (f *fitting) countOnTopic(scores []float64) int {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var found, cuts, total float64
	for place, i := range order[:len(order)-1] {
		found += math.Sqrt(f.examples[i].Relevance)
		weight := math.Pow(found*found/float64(place+1), cutSharpness)
		cuts += weight * (scores[i] + scores[order[place+1]]) / 2
		total += weight
	}
	below := slices.IndexFunc(order, func(i int) bool { return scores[i] <= cuts/total })
	return max(below, 1)
}

// cutAt gives the likeness that so many examples exceed. It raises one that lies within the ordinary scatter of the
// rest, as it does if the topic is rare or absent and its keywords are used in passing.
func cutAt(count int, scores []float64) float64 {
	sorted := slices.Sorted(slices.Values(scores))
	below := len(sorted) - count
	cut := (sorted[below-1] + sorted[below]) / 2
	scatter := sorted[below*3/4] - sorted[below/4]
	isRare := ramp(1-float64(below)/float64(len(sorted)), commonShare, rareShare)
	isKnown := ramp(float64(below), 0, scatterExamples)
	return cut + isRare*isKnown*max(leastScatters*scatter-cut, 0)
}
