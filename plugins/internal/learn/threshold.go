package learn

import (
	"cmp"
	"math"
	"slices"
)

// The threshold is a sum of what the sample shows, with these weights. docs/measurements.md says how they were chosen.
const (
	baseThreshold = 0.55
	// It rises with the support at the heart of the topic, since words that are used much are used in passing too.
	byPeak = 0.66
	// It follows the cut, the more so the more clearly that parts the sample in two.
	byCut, bySeparation, fullSeparation = 0.29, -0.08, 7
	// It falls if even the articles below the cut have support, as in a trade paper that is all on topic.
	byRest = -1.06
	// Some articles always have the most support. Below the least threshold that is no sign of the topic.
	leastThreshold, mostThreshold = 0.3, 0.63
)

// A crawl that is on topic throughout has no gap to cut at, and a threshold would only part its sections by how often
// they name the subject. So as its saturation goes between these, the threshold falls to saturatedMargin under the
// support above the cut. If that support is high, the topic's articles do name it, and the threshold stays.
const someSaturation, fullSaturation, saturatedMargin = 0.065, 0.09, 0.2

// Model.Expectation goes from 0 to 1 as the mean evidence of the articles above the cut goes between these.
const someCoverage, fullCoverage = 0.5, 0.85

// setThreshold takes the support and the relevance of each article of the sample.
func (m *Model) setThreshold(supports, relevances []float64, breadth float64) {
	order := make([]int, len(supports))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(supports[b], supports[a]) })
	var sorted, evidence []float64
	for _, i := range order {
		sorted, evidence = append(sorted, supports[i]), append(evidence, math.Sqrt(relevances[i]))
	}
	cut := cutOf(sorted, evidence)
	above := max(slices.IndexFunc(sorted, func(support float64) bool { return support <= cut }), 1)
	high, highSquares := meanAndSquares(sorted[:above])
	rest, restSquares := meanAndSquares(sorted[above:])
	separation := (high - rest) / (math.Sqrt((highSquares+restSquares)/float64(len(sorted))) + 0.001)
	peak, _ := meanAndSquares(sorted[:max(3, len(sorted)/50)])

	threshold := baseThreshold + byPeak*peak + byCut*cut + bySeparation*min(separation, fullSeparation) + byRest*rest
	threshold = min(max(threshold, leastThreshold), mostThreshold)
	throughout := between(saturation(evidence, breadth), someSaturation, fullSaturation)
	m.Threshold = threshold - throughout*max(threshold-(high-saturatedMargin), 0)
	m.Expectation = between(high*high, someCoverage, fullCoverage)
}

// saturation takes the articles' evidence in falling order of support. It is high if even the half that is furthest
// from the topic uses its words. A paper on a neighbouring subject does so too, but only one or two everyday ones.
func saturation(evidence []float64, breadth float64) (sum float64) {
	const fewArticles = 5 // a few may have the words by chance
	furthest := evidence[len(evidence)/2:]
	for _, e := range furthest {
		sum += e
	}
	return breadth * breadth * sum / float64(len(furthest)+fewArticles)
}

// between says from 0 to 1 how far a value has come from one bound to the other.
func between(value, from, to float64) float64 {
	return min(max((value-from)/(to-from), 0), 1)
}

// cutOf takes supports in falling order. It goes by the criterion of Lee and Liu for learning from positive and
// unlabelled examples: recall² over the share accepted, with the evidence of the topic's words in place of labels.
func cutOf(supports, evidence []float64) float64 {
	const sharpness = 6 // how far the best cut outweighs those that are nearly as good
	var found, cuts, total float64
	for i := range len(supports) - 1 {
		found += evidence[i]
		gap := supports[i] - supports[i+1] + 1e-6
		weight := gap * math.Pow(found*found/float64(i+1), sharpness)
		cuts += weight * (supports[i] + supports[i+1]) / 2
		total += weight
	}
	return cuts / total
}

// meanAndSquares gives the mean of some values, and the sum of their squared distances from it.
func meanAndSquares(values []float64) (mean, squares float64) {
	for _, value := range values {
		mean += value / float64(len(values))
	}
	for _, value := range values {
		squares += (value - mean) * (value - mean)
	}
	return mean, squares
}
