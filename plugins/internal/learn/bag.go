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
// Marks then spread in the same way, and add a regularised logistic correction.
package learn

import (
	"math"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	headlineFactor = 4
	// maxTextBytes is how much of a text counts. What it is about shows long before that.
	maxTextBytes = 6000
	// That much text has up to about usualBagStems, and even in pairs of characters hardly maxBagStems.
	usualBagStems, maxBagStems = 400, 2048
)

// Bag counts the stems of a text's content words. They are in the text's order, so every copy gets the same sums.
type Bag []stemCount

type stemCount struct {
	key   uint64
	count float32
}

// BagOf counts an article's words.
func BagOf(headline, text []analysis.Token) Bag {
	// A table of its own is several times quicker than a map or a sort: see BenchmarkBagOf.
	var places [2 * maxBagStems]uint16
	bag := make(Bag, 0, min(len(headline)+len(text), usualBagStems))
	add := func(tokens []analysis.Token, count float32) {
		for i := range tokens {
			token := &tokens[i]
			if token.End >= maxTextBytes || len(bag) == maxBagStems {
				return
			}
			if token.Minor {
				continue
			}
			slot := token.Key % uint64(len(places))
			for places[slot] != 0 && bag[places[slot]-1].key != token.Key {
				slot = (slot + 1) % uint64(len(places))
			}
			if places[slot] == 0 {
				bag = append(bag, stemCount{key: token.Key})
				places[slot] = uint16(len(bag))
			}
			bag[places[slot]-1].count += count
		}
	}
	add(headline, headlineFactor)
	add(text, 1)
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
