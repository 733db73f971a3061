package classify

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/internal/tokenbuffer"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

const (
	maxFolds = 5
	// learntTerms is how many of a new model's best stems become the topic's terms, for ranking links.
	learntTerms = 30
)

// Train implements sdk.TopicAuthor, by logistic regression. A topic that already tells articles apart is corrected.
func (c *Classifier) Train(_ context.Context, given sdk.Examples) (training sdk.Training, err error) {
	training.Folds = min(maxFolds, len(given.Good), len(given.Bad))
	if training.Folds < 2 {
		return training, errors.New("training needs at least two good and two bad examples")
	}
	corrects := !given.FromScratch && !c.Everything
	examples, spelling := c.examplesOf(given, training.Folds, corrects)
	if corrects {
		training.Precision, training.Recall = crossValidate(examples, training.Folds, correct, 0.5)
		training.File, err = c.WithCorrections(trimmed(sum(c.Corrections, correct(examples))))
		return training, err
	}

	training.Precision, training.Recall = crossValidate(examples, training.Folds, fit, c.Threshold)
	model, base := fit(examples), c.Topic
	var terms []string
	for _, stem := range byWeight(model.Weights, func(weight float64) float64 { return weight }) {
		if model.Weights[stem] > 0 && len(terms) < learntTerms {
			terms = append(terms, spelling[stem])
		}
	}
	if given.FromScratch {
		base = &topic.Topic{Name: "trained"}
	}
	training.File, err = base.WithModel(model, terms)
	return training, err
}

// examplesOf also gives one spelling of each stem.
func (c *Classifier) examplesOf(given sdk.Examples, folds int, withOffsets bool) ([]example, map[string]string) {
	var examples []example
	spelling := map[string]string{}
	buffer := &tokenbuffer.Buffer{}
	for kind, docs := range [][]sdk.Document{given.Good, given.Bad} {
		for i, doc := range docs {
			a := c.read(doc, buffer)
			e := example{features: featuresOf(a.headline, a.text), good: kind == 0, fold: i % folds}
			if withOffsets {
				relevance, _ := c.Core(a.headline, a.text)
				e.offset = learn.LogOdds(withThreshold(relevance, c.Threshold))
			}
			examples = append(examples, e)
			for _, token := range slices.Concat(a.headline, a.text) {
				spelling[token.Stem] = cmp.Or(spelling[token.Stem], token.Word)
			}
		}
	}
	return examples, spelling
}

func crossValidate(
	examples []example, folds int, fit func([]example) *topic.Model, threshold float64,
) (precision, recall float64) {
	var accepted, right, good float64
	for fold := range folds {
		model := fit(slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.fold == fold }))
		for _, e := range examples {
			if e.fold != fold {
				continue
			}
			isAccepted := learn.Logistic(e.offset+weightedSum(model, e.features)) >= threshold
			if isAccepted {
				accepted++
			}
			if e.good {
				good++
			}
			if isAccepted && e.good {
				right++
			}
		}
	}
	return right / max(accepted, 1), right / good
}

// sum adds earlier corrections, which may be nil, to new ones.
func sum(earlier, latest *topic.Model) *topic.Model {
	if earlier != nil {
		latest.Bias += earlier.Bias
		for stem, weight := range earlier.Weights {
			latest.Weights[stem] += weight
		}
	}
	return latest
}

// Draft implements sdk.TopicAuthor.
func (c *Classifier) Draft(_ context.Context, name string, seeds []string) (string, error) {
	relatives, err := c.Relatives(c.analyzer)
	return c.Topic.Draft(name, seeds, relatives), err
}
