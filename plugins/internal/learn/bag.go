// Package learn fits a topic to a crawl's own articles in one language, and to the user's marks.
//
// Without marks, the method is this:
//
//  1. Each article is linked to those that are most like it, by their stems and by the sample's leading themes.
//  2. The evidence of the topic's words spreads along those links. An article's support is what its neighbours then
//     have. So one without the words is found among those that have them, and a mention in passing is outvoted.
//  3. The threshold of support follows the sample, within bounds that keep a crawl from making up an absent topic.
//     It falls away if the whole sample is on topic, as a trade paper is.
//  4. The more surely on-topic articles have the words, the more their lack counts against one.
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
	Index int32
	Value float32
}

func dotSparse(weights []float32, features []feature) float64 {
	var sum float32
	for _, f := range features {
		sum += weights[f.Index] * f.Value
	}
	return float64(sum)
}

func addSparse(weights []float32, features []feature, factor float64) {
	for _, f := range features {
		weights[f.Index] += float32(factor) * f.Value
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
