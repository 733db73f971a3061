// Package learn fits a topic to a crawl's own articles and to the user's marks.
//
// Without marks, the method is this:
//
//  1. Each article becomes a TF-IDF vector of its stems, and that vector's projection on the sample's leading themes.
//  2. Its likeness is how much nearer it is to the articles with keywords than to the others, leaving itself out.
//  3. The number of on-topic articles is the one that maximises recall² ÷ share accepted, with the keywords standing
//     in for labels. So the cut follows the topic's share of the crawl, however biased that is.
//  4. The likeness above that cut, and the keywords, give the relevance. If the articles above it have hardly any
//     keywords, the keywords decide alone.
//
// Marks then add a regularised logistic correction.
package learn

import (
	"math"
	"slices"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	headlineFactor = 4
	// maxTextBytes is how much of a text counts. What it is about shows long before that.
	maxTextBytes = 6000
)

// Bag counts the stems of a text's content words. It is sorted by key, so every copy of a plugin gets the same sums.
type Bag []stemCount

type stemCount struct {
	key   uint64
	count float32
}

// BagOf counts an article's words.
func BagOf(headline, text []analysis.Token) Bag {
	keys := make([]uint64, 0, headlineFactor*len(headline)+len(text))
	add := func(tokens []analysis.Token) {
		for _, token := range tokens {
			if !token.Minor && token.End < maxTextBytes {
				keys = append(keys, token.Key)
			}
		}
	}
	for range headlineFactor {
		add(headline)
	}
	add(text)
	slices.Sort(keys)
	bag := make(Bag, 0, len(keys))
	for i, key := range keys {
		if i == 0 || key != keys[i-1] {
			bag = append(bag, stemCount{key: key})
		}
		bag[len(bag)-1].count++
	}
	return bag
}

// digest tells one text from another.
func (b Bag) digest() (sum uint64) {
	for _, stem := range b {
		sum = sum*1099511628211 + stem.key + uint64(stem.count)
	}
	return sum
}

// feature is one dimension of a sparse vector.
type feature struct {
	index int32
	value float32
}

func dotSparse(weights []float32, features []feature) float64 {
	var sum float32
	for _, f := range features {
		sum += weights[f.index] * f.value
	}
	return float64(sum)
}

func addSparse(weights []float32, features []feature, factor float64) {
	for _, f := range features {
		weights[f.index] += float32(factor) * f.value
	}
}

// Logistic turns log-odds into a probability.
func Logistic(x float64) float64 {
	return 1 / (1 + math.Exp(-x))
}

// LogOdds is about the inverse of Logistic. It stays within ±3.5, so that other evidence can outweigh any relevance.
func LogOdds(relevance float64) float64 {
	const doubt = 0.03
	return math.Log((relevance + doubt) / (1 - relevance + doubt))
}
