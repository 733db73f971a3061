package classify

import (
	"cmp"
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
		examples, uses, err := c.with(l).examplesOf(ctx, byLanguage[code], func(*article) {})
		if err != nil {
			return nil, err
		}
		var learnt *learn.Topic
		if c.learns() {
			learnt = &learn.Topic{Stems: c.keysOf(c.Terms, code), Uses: uses}
		}
		l.Model = learn.Fit(examples, learnt)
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

// examplesOf reads a sample, and shows each article to the caller on the way. It also sums up for each typed term the
// relevance that it would give the articles by itself, with the words that have been found for it.
func (c *Classifier) examplesOf(
	ctx context.Context, sample []sdk.SampledArticle, show func(*article),
) (examples []learn.Example, uses []float64, _ error) {
	indexes := map[string]int{}
	for i, term := range slices.Concat(c.Terms, c.sentence.terms) {
		indexes[term.Text], uses = i, append(uses, 0)
	}
	buffer := &analysis.Buffer{}
	for _, sampled := range sample {
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		a := c.read(sampled.Document, buffer)
		show(a)
		example := learn.Example{
			Bag: learn.BagOf(a.Headline, a.Text), Marked: sampled.Marked, OnTopic: sampled.Relevant,
		}
		if c.whyExcluded(a) == "" { // an article that only fails a match still shows what the topic is
			translated, _ := c.in(a.Language)
			found := c.find(translated, a.Headline, a.Text).evidence
			doubts := c.against.find(a.Headline, a.Text).evidence
			example.Relevance = withThreshold(c.relevance(found, doubts, a.Headline, a.Text), c.Threshold)
			amounts, length := map[int]float64{}, analysis.Length(a.Text)
			for _, e := range found {
				amounts[indexes[cmp.Or(e.FoundFor, e.Text)]] += e.amount
			}
			for i, amount := range amounts {
				uses[i] += relevanceOf(amount, length)
			}
		}
		examples = append(examples, example)
	}
	return examples, uses, nil
}
