// Command furrow-scorer is the stock scorer plugin. The coordinator starts it.
package main

import (
	"github.com/furrow/furrow/plugins/internal/score"
	"github.com/furrow/furrow/plugins/internal/stock"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

func main() {
	sdk.Serve(sdk.Plugin{Name: "furrow-scorer", Version: stock.Version, NewScorer: newScorer, Strategies: score.Strategies(), StateFormat: score.StateFormat})
}

func newScorer(asked sdk.Topic) (sdk.Scorer, error) {
	t, err := topic.Load(asked)
	if err != nil {
		return nil, err
	}
	return score.New(t, asked.Strategy)
}
