package classify

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/furrow/furrow/plugins/internal/contentwords"
	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	// trainingSteps is about how many examples are shown, however few there are.
	trainingSteps = 20_000
	leastEpochs   = 5
	learningRate  = 0.5
	decay         = 1e-4
	// A model keeps its strongest stems.
	maxModelStems = 2000
	// correctionFreedom is the standard deviation of the prior on a rare stem's correction.
	correctionFreedom = 4.5
)

// feature is one stem of a text. A text's values form a unit vector.
type feature struct {
	stem  string
	value float64
}

func featuresOf(headline, text []analysis.Token) []feature {
	counts := map[string]float64{}
	for _, token := range contentwords.Of(headline) {
		counts[token.Stem] += headlineFactor
	}
	for _, token := range contentwords.Of(text) {
		counts[token.Stem]++
	}
	features, squares := make([]feature, 0, len(counts)), 0.0
	for _, stem := range slices.Sorted(maps.Keys(counts)) { // a fixed order gives every copy the same sum
		value := 1 + math.Log(counts[stem])
		features, squares = append(features, feature{stem, value}), squares+value*value
	}
	for i := range features {
		features[i].value /= math.Sqrt(squares)
	}
	return features
}

func predict(m *topic.Model, features []feature) float64 {
	return learn.Logistic(weightedSum(m, features))
}

func weightedSum(m *topic.Model, features []feature) float64 {
	sum := m.Bias
	for _, f := range features {
		sum += m.Weights[f.stem] * f.value
	}
	return sum
}

type example struct {
	features []feature
	good     bool
	fold     int
	// offset is its log-odds by the topic that is being corrected.
	offset float64
}

// fit runs stochastic gradient descent in a seeded order, with both kinds of example counting alike.
func fit(examples []example) *topic.Model {
	model, random := &topic.Model{Weights: map[string]float64{}}, rand.New(rand.NewPCG(1, 1))
	kinds := map[bool][]example{}
	for _, e := range examples {
		kinds[e.good] = append(kinds[e.good], e)
	}
	steps := max(min(trainingSteps, 100*len(examples)), leastEpochs*len(examples))
	for step := range steps {
		good, target := step%2 == 0, float64(1-step%2)
		e := kinds[good][random.IntN(len(kinds[good]))]
		rate := learningRate * (1 - 0.9*float64(step)/float64(steps))
		miss := target - predict(model, e.features)
		model.Bias += 0.1 * rate * miss
		for _, f := range e.features {
			model.Weights[f.stem] += rate * (miss*f.value - decay*model.Weights[f.stem])
		}
	}
	return trimmed(model)
}

// correct fits what to add to the examples' offsets. It has no bias, and moves the stems that most examples share
// least, so that a few corrections change only the verdicts on texts that are like them.
func correct(examples []example) *topic.Model {
	having := map[string]int{}
	for _, e := range examples {
		for _, f := range e.features {
			having[f.stem]++
		}
	}
	stems, all := slices.Sorted(maps.Keys(having)), float64(len(examples)+1)
	freedom := func(stem string) float64 {
		return correctionFreedom * math.Sqrt(math.Log(all/float64(having[stem]))/math.Log(all))
	}
	labelled := make([]learn.Labelled, len(examples))
	for i, e := range examples {
		labelled[i] = learn.Labelled{Offset: e.offset, OnTopic: e.good}
		for _, f := range e.features {
			index, _ := slices.BinarySearch(stems, f.stem)
			scaled := learn.Feature{Index: int32(index), Value: float32(f.value * freedom(f.stem))}
			labelled[i].Features = append(labelled[i].Features, scaled)
		}
	}
	model := &topic.Model{Weights: map[string]float64{}}
	for i, weight := range learn.Regress(labelled, len(stems)) {
		model.Weights[stems[i]] = float64(weight) * freedom(stems[i])
	}
	return trimmed(model)
}

func trimmed(model *topic.Model) *topic.Model {
	for i, stem := range byWeight(model.Weights, math.Abs) {
		model.Weights[stem] = math.Round(1000*model.Weights[stem]) / 1000
		if i >= maxModelStems || model.Weights[stem] == 0 {
			delete(model.Weights, stem)
		}
	}
	return model
}

// byWeight sorts stems by a measure of their weight, the highest first.
func byWeight(weights map[string]float64, measure func(float64) float64) []string {
	return slices.SortedFunc(maps.Keys(weights), func(a, b string) int {
		return cmp.Or(cmp.Compare(measure(weights[b]), measure(weights[a])), cmp.Compare(a, b))
	})
}
