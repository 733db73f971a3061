package classify

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	maxFolds = 5
	// A file keeps the strongest stems of a model.
	maxModelStems = 2000
	// learntTerms is how many of a new model's best stems become the topic's terms, for ranking links.
	learntTerms = 30
)

// Train implements sdk.TopicAuthor, as a fit on marks. A topic that already tells articles apart is corrected.
func (c *Classifier) Train(ctx context.Context, given sdk.Examples) (training sdk.Training, _ error) {
	training.Folds = min(maxFolds, len(given.Good), len(given.Bad))
	if training.Folds < 2 {
		return training, errors.New("training needs at least two good and two bad examples")
	}
	var sample []sdk.SampledArticle
	for i, doc := range slices.Concat(given.Good, given.Bad) {
		sample = append(sample, sdk.SampledArticle{Document: doc, Marked: true, Relevant: i < len(given.Good)})
	}
	words := map[uint64]*analysis.Form{}
	marks, _, err := c.examplesOf(ctx, sample, func(a *article) {
		for _, token := range slices.Concat(a.Headline, a.Text) {
			words[token.Key] = cmp.Or(words[token.Key], token.Form)
		}
	})
	if err != nil {
		return training, err
	}
	standsAlone := given.FromScratch || c.Everything
	training.Precision, training.Recall = crossValidate(marks, training.Folds, standsAlone)
	model := learn.FitLinear(marks, standsAlone)
	if !standsAlone {
		training.File, err = c.WithCorrections(forFile(model, words, c.Corrections))
		return training, err
	}
	var terms []string
	for _, key := range learn.Strongest(model.Weights) {
		if model.Weights[key] > 0 && len(terms) < learntTerms {
			terms = append(terms, words[key].Word)
		}
	}
	base := c.Topic
	if given.FromScratch {
		base = &topic.Topic{Name: "trained"}
	}
	training.File, err = base.WithModel(forFile(model, words, nil), terms)
	return training, err
}

// crossValidate deals the marks into the folds in turn, so that each has both kinds.
func crossValidate(marks []learn.Example, folds int, standsAlone bool) (precision, recall float64) {
	var accepted, right, good float64
	for fold := range folds {
		var others []learn.Example
		for i, e := range marks {
			if i%folds != fold {
				others = append(others, e)
			}
		}
		model := learn.FitLinear(others, standsAlone)
		for i := fold; i < len(marks); i += folds {
			logOdds := model.LogOdds(marks[i].Bag)
			if !standsAlone {
				logOdds += learn.LogOdds(marks[i].Relevance)
			}
			if logOdds >= 0 {
				accepted++
			}
			if marks[i].OnTopic {
				good++
			}
			if logOdds >= 0 && marks[i].OnTopic {
				right++
			}
		}
	}
	return right / max(accepted, 1), right / good
}

// forFile names a model's stems, adds an earlier model to it if there is one, and keeps the strongest weights.
func forFile(model *learn.Linear, words map[uint64]*analysis.Form, earlier *topic.Model) *topic.Model {
	earlier = cmp.Or(earlier, &topic.Model{})
	stems, sizes := map[uint64]string{}, map[uint64]float64{}
	for key := range model.Weights {
		stems[key] = words[key].Stem
	}
	for stem := range earlier.Weights {
		stems[analysis.KeyOf(stem)] = stem
	}
	round := func(weight float64) float64 { return math.Round(1000*weight) / 1000 }
	weightOf := func(key uint64) float64 { return round(model.Weights[key] + earlier.Weights[stems[key]]) }
	for key := range stems {
		sizes[key] = math.Abs(weightOf(key))
	}
	file := &topic.Model{Bias: round(model.Bias + earlier.Bias), Weights: map[string]float64{}}
	for _, key := range learn.Strongest(sizes) {
		if sizes[key] > 0 && len(file.Weights) < maxModelStems {
			file.Weights[stems[key]] = weightOf(key)
		}
	}
	return file
}

// fromFile gives nil for nil.
func fromFile(model *topic.Model) *learn.Linear {
	if model == nil {
		return nil
	}
	linear := &learn.Linear{Bias: model.Bias, Weights: map[uint64]float64{}}
	for stem, weight := range model.Weights {
		linear.Weights[analysis.KeyOf(stem)] = weight
	}
	return linear
}

// Draft implements sdk.TopicAuthor.
func (c *Classifier) Draft(_ context.Context, name string, seeds []string) (string, error) {
	relatives, err := c.Relatives(c.analyzer)
	return c.Topic.Draft(name, seeds, relatives), err
}
