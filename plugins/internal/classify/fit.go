package classify

import (
	"context"

	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// learns is true of a topic that is learnt from the crawl's own articles.
func (c *Classifier) learns() bool {
	return c.Learns && !c.Everything
}

// Fit implements sdk.Fitter.
func (c *Classifier) Fit(ctx context.Context, sample []sdk.SampledArticle) ([]byte, error) {
	languages := map[string]bool{}
	examples, err := c.examplesOf(ctx, sample, func(a *article) { languages[a.Language] = true })
	if err != nil {
		return nil, err
	}
	named := map[uint64]bool{}
	for language := range languages {
		for _, term := range c.Terms {
			for _, token := range c.analyzer.Tokens(term.Text, language) {
				named[token.Key] = true
			}
		}
	}
	model := learn.Fit(examples, named, c.learns())
	if model == nil {
		return nil, nil
	}
	return model.Encode()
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
			relevance, _ := c.AsWritten(a.Headline, a.Text)
			examples[i].Relevance = withThreshold(relevance, c.Threshold)
		}
	}
	return examples, nil
}

// WithModel implements sdk.Fitter.
func (c *Classifier) WithModel(data []byte) (sdk.Classifier, error) {
	model, err := learn.Decode(data)
	return fitted{c, model}, err
}

// fitted is a Classifier with what it has learnt in one crawl.
type fitted struct {
	base  *Classifier
	model *learn.Model
}

func (f fitted) Classify(_ context.Context, doc sdk.Document, opts sdk.ClassifyOptions) (sdk.Verdict, error) {
	return f.base.classify(doc, opts, f.model), nil
}
