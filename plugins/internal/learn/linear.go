package learn

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// These are the standard deviations of the priors on a rare stem's correction, on a stem's weight in a model that
// stands alone, and on that model's bias.
const (
	linearStemFreedom = 4.5
	loneStemFreedom   = 15
	linearBiasFreedom = 1.0
)

// caution is taken off the log-odds of a model that stands alone, since most articles of a crawl are off topic.
const caution = 0.3

// Linear is what marks teach, in the form that a topic file holds: a weight for each stem, by its key.
// A text's stems count as 1 + log(count), scaled to a unit vector. Stored files depend on that.
type Linear struct {
	Bias    float64
	Weights map[uint64]float64
}

func (b Bag) unitVector() []float64 {
	values, squares := make([]float64, len(b)), 0.0
	for i, stem := range b {
		values[i] = 1 + math.Log(float64(stem.count))
		squares += values[i] * values[i]
	}
	for i := range values {
		values[i] /= math.Sqrt(squares)
	}
	return values
}

// LogOdds is what the model adds to those of a text.
func (l *Linear) LogOdds(bag Bag) float64 {
	sum := l.Bias
	for i, value := range bag.unitVector() {
		sum += l.Weights[bag[i].key] * value
	}
	return sum
}

// Deciding gives the keys of a text's stems that speak most for the topic, or with a negative sign most against it.
func (l *Linear) Deciding(bag Bag, sign float32, limit int) []uint64 {
	parts := map[uint64]float64{}
	for i, value := range bag.unitVector() {
		if part := float64(sign) * l.Weights[bag[i].key] * value; part > 0 {
			parts[bag[i].key] = part
		}
	}
	keys := Strongest(parts)
	return keys[:min(len(keys), limit)]
}

// Strongest sorts the keys of some weights, the highest first.
func Strongest(weights map[uint64]float64) []uint64 {
	return slices.SortedFunc(maps.Keys(weights), func(a, b uint64) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b))
	})
}

// FitLinear fits what to add to the relevance of some marked examples. Unless the model stands alone, it has no bias
// and moves least the stems that most of them share, so that it changes only the verdicts on texts like the marks.
func FitLinear(marks []Example, standsAlone bool) *Linear {
	having, onTopic := map[uint64]int{}, 0.0
	for _, e := range marks {
		for _, stem := range e.Bag {
			having[stem.key]++
		}
		if e.OnTopic {
			onTopic++
		}
	}
	keys, all := slices.Sorted(maps.Keys(having)), float64(len(marks)+1)
	freedom := func(key uint64) float64 {
		if standsAlone {
			return loneStemFreedom
		}
		return linearStemFreedom * math.Sqrt(math.Log(all/float64(having[key]))/math.Log(all))
	}
	rows := make([]labelled, len(marks))
	for i, e := range marks {
		row := labelled{offset: LogOdds(e.Relevance), onTopic: e.OnTopic}
		if standsAlone {
			// The offset takes up the share of each kind among the examples, which says nothing of a crawl.
			row.offset = math.Log(onTopic/(float64(len(marks))-onTopic)) + caution
			row.features = []feature{{int32(len(keys)), linearBiasFreedom}}
		}
		for j, value := range e.Bag.unitVector() {
			key := e.Bag[j].key
			index, _ := slices.BinarySearch(keys, key)
			row.features = append(row.features, feature{int32(index), float32(value * freedom(key))})
		}
		rows[i] = row
	}
	weights := regress(rows, len(keys)+1)
	l := &Linear{Bias: linearBiasFreedom * float64(weights[len(keys)]), Weights: map[uint64]float64{}}
	for i, key := range keys {
		l.Weights[key] = float64(weights[i]) * freedom(key)
	}
	return l
}
