// Command furrow-classifier is the stock classifier plugin. The coordinator starts it.
package main

import (
	"github.com/furrow/furrow/plugins/internal/classify"
	"github.com/furrow/furrow/plugins/internal/stock"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/internal/words"
	"github.com/furrow/furrow/plugins/sdk"
)

func main() {
	sdk.Serve(sdk.Plugin{Name: "furrow-classifier", Version: stock.Version, NewClassifier: newClassifier})
}

func newClassifier(asked sdk.Topic) (sdk.Classifier, error) {
	t, err := topic.Load(asked)
	if err != nil {
		return nil, err
	}
	return classify.New(t, &words.Analyzer{}), nil
}
