package classify

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/furrow/furrow/plugins/internal/telling"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	maxFolds = 5
	// trainingSteps is about how many examples are shown, however few there are.
	trainingSteps = 20_000
	leastEpochs   = 5
	learningRate  = 0.5
	decay         = 1e-4
	// The model keeps its strongest stems, and the best few become the topic's terms for ranking links.
	maxModelStems = 2000
	learntTerms   = 30
)

// feature is one stem of a text. A text's values form a unit vector.
type feature struct {
	stem  string
	value float64
}

func featuresOf(headline, text []analysis.Token) []feature {
	counts := map[string]float64{}
	for _, token := range telling.Words(headline) {
		counts[token.Stem] += headlineFactor
	}
	for _, token := range telling.Words(text) {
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
	sum := m.Bias
	for _, f := range features {
		sum += m.Weights[f.stem] * f.value
	}
	return 1 / (1 + math.Exp(-sum))
}

type example struct {
	features []feature
	good     bool
	fold     int
}

// Train implements sdk.TopicAuthor, by logistic regression.
func (c *Classifier) Train(_ context.Context, given sdk.Examples) (sdk.Training, error) {
	training := sdk.Training{Folds: min(maxFolds, len(given.Good), len(given.Bad))}
	if training.Folds < 2 {
		return training, errors.New("training needs at least two good and two bad examples")
	}
	var examples []example
	spelling := map[string]string{}
	for kind, docs := range [][]sdk.Document{given.Good, given.Bad} {
		for i, doc := range docs {
			language := c.analyzer.Language(doc.Language, doc.Text)
			headline, text := c.analyzer.Tokens(doc.Headline, language), c.analyzer.Tokens(doc.Text, language)
			examples = append(examples, example{featuresOf(headline, text), kind == 0, i % training.Folds})
			for _, token := range slices.Concat(headline, text) {
				spelling[token.Stem] = cmp.Or(spelling[token.Stem], token.Word)
			}
		}
	}

	var accepted, right float64
	for fold := range training.Folds {
		model := fit(slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.fold == fold }))
		for _, e := range examples {
			if e.fold == fold && predict(model, e.features) >= c.Threshold {
				accepted++
				if e.good {
					right++
				}
			}
		}
	}
	training.Precision, training.Recall = right/max(accepted, 1), right/float64(len(given.Good))

	model := fit(examples)
	var terms []string
	for _, stem := range byWeight(model.Weights, func(weight float64) float64 { return weight })[:min(learntTerms, len(model.Weights))] {
		if model.Weights[stem] > 0 {
			terms = append(terms, spelling[stem])
		}
	}
	base := c.Topic
	if given.FromScratch {
		base = &topic.Topic{Name: "trained"}
	}
	var err error
	training.File, err = base.WithModel(model, terms)
	return training, err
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
		e, rate := kinds[good][random.IntN(len(kinds[good]))], learningRate*(1-0.9*float64(step)/float64(steps))
		miss := target - predict(model, e.features)
		model.Bias += 0.1 * rate * miss
		for _, f := range e.features {
			model.Weights[f.stem] += rate * (miss*f.value - decay*model.Weights[f.stem])
		}
	}
	for i, stem := range byWeight(model.Weights, math.Abs) {
		model.Weights[stem] = math.Round(1000*model.Weights[stem]) / 1000
		if i >= maxModelStems {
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

// Draft implements sdk.TopicAuthor.
func (c *Classifier) Draft(_ context.Context, name string, seeds []string) (string, error) {
	relatives, err := c.Relatives(c.analyzer)
	return c.Topic.Draft(name, seeds, relatives), err
}
