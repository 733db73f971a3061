// Command furrow-classifier-headline is a classifier to copy from.
// It accepts the articles that have a keyword in their headline.
package main

import (
	"context"
	"errors"
	"strings"

	"github.com/furrow/furrow/plugins/sdk"
)

// keywords implements sdk.Classifier.
type keywords []string

func (k keywords) Classify(_ context.Context, doc sdk.Document, _ sdk.ClassifyOptions) (sdk.Verdict, error) {
	var verdict sdk.Verdict
	for _, keyword := range k {
		if strings.Contains(strings.ToLower(doc.Headline), strings.ToLower(keyword)) {
			verdict.Relevant, verdict.Relevance = true, 1
			verdict.MatchedTerms = append(verdict.MatchedTerms, keyword)
		}
	}
	return verdict, nil
}

func newClassifier(topic sdk.Topic) (sdk.Classifier, error) {
	if len(topic.Keywords) == 0 {
		return nil, errors.New("the headline classifier needs --keywords")
	}
	return keywords(topic.Keywords), nil
}

func main() {
	sdk.Serve(sdk.Plugin{Name: "headline", Version: "1.0", NewClassifier: newClassifier})
}
