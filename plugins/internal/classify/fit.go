package classify

import (
	"context"
	"maps"
	"slices"

	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/internal/meaning"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// Next to nothing is found in a language if it has this many articles, and under this share have the topic's words.
const leastToMiss, nextToNothing = 10, 0.01

// learns is true of a topic that is learnt from the crawl's own articles.
func (c *Classifier) learns() bool {
	return c.Learns && !c.Everything
}

// Fit implements sdk.Fitter. Each language is fitted by itself, or the fit would learn to tell them apart.
func (c *Classifier) Fit(ctx context.Context, sample []sdk.SampledArticle) ([]byte, error) {
	byLanguage := map[string][]sdk.SampledArticle{}
	for _, a := range sample {
		code := orEnglish(languageOf(a.Document))
		byLanguage[code] = append(byLanguage[code], a)
	}
	var model *meaning.Model
	translates := c.learns() && c.Model == nil
	if translates {
		if model = openWordModel(); model != nil {
			defer model.Close()
		}
	}
	var fitted []*language
	for _, code := range slices.Sorted(maps.Keys(byLanguage)) {
		l := &language{Code: code}
		if model != nil {
			var err error
			if l.Words, err = c.translate(ctx, model, code, byLanguage[code]); err != nil {
				return nil, err
			}
		}
		examples, err := c.with(l).examplesOf(ctx, byLanguage[code], func(*article) {})
		if err != nil {
			return nil, err
		}
		l.Model = learn.Fit(examples, c.keysOf(c.Terms, code), c.learns())
		l.NeedsWordModel = translates && model == nil && findsNextToNothing(examples)
		if l.Model != nil || l.Words != nil || l.NeedsWordModel {
			fitted = append(fitted, l)
		}
	}
	return encode(fitted)
}

func findsNextToNothing(examples []learn.Example) bool {
	found := 0.0
	for _, e := range examples {
		if e.Relevance >= 0.5 {
			found++
		}
	}
	return len(examples) >= leastToMiss && found < nextToNothing*float64(len(examples))
}

// examplesOf reads a sample, and shows each article to the caller on the way.
func (c *Classifier) examplesOf(
	ctx context.Context, sample []sdk.SampledArticle, show func(*article),
) ([]learn.Example, error) {
	examples := make([]learn.Example, len(sample))
	buffer := &analysis.Buffer{}
	for i, sampled := range sample {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		a := c.read(sampled.Document, buffer)
		show(a)
		bag := learn.BagOf(a.Headline, a.Text)
		examples[i] = learn.Example{Bag: bag, Marked: sampled.Marked, OnTopic: sampled.Relevant}
		if c.whyExcluded(a) == "" { // an article that only fails a match still shows what the topic is
			relevance, _ := c.ByWords(a.Language, a.Headline, a.Text)
			examples[i].Relevance = withThreshold(relevance, c.Threshold)
		}
	}
	return examples, nil
}
