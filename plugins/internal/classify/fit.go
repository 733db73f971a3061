package classify

import (
	"context"

	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/internal/tokenbuffer"
	"github.com/furrow/furrow/plugins/sdk"
)

// widens is true of a topic that is learnt from the crawl's own articles.
func (c *Classifier) widens() bool {
	return c.Widen && !c.Everything
}

// Fit implements sdk.Fitter.
func (c *Classifier) Fit(ctx context.Context, sample []sdk.SampledArticle) ([]byte, error) {
	examples := make([]learn.Example, len(sample))
	languages := map[string]bool{}
	buffer := &tokenbuffer.Buffer{}
	for i, sampled := range sample {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		a := c.read(sampled.Document, buffer)
		languages[a.language] = true
		bag := learn.BagOf(a.headline, a.text)
		examples[i] = learn.Example{Bag: bag, Marked: sampled.Marked, OnTopic: sampled.Relevant}
		if c.whyExcluded(a) == "" { // an article that only fails a match still shows what the topic is
			relevance, _ := c.Core(a.headline, a.text)
			examples[i].Relevance = withThreshold(relevance, c.Threshold)
		}
	}
	named := map[uint64]bool{}
	for language := range languages {
		for _, term := range c.Terms {
			for _, token := range c.analyzer.Tokens(term.Text, language) {
				named[token.Key] = true
			}
		}
	}
	model := learn.Fit(examples, named, c.widens())
	if model == nil {
		return nil, nil
	}
	return model.Encode()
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
