// Command furrow-scorer is the stock scorer plugin. The coordinator starts it.
package main

import (
	"runtime"

	"github.com/furrow/furrow/plugins/internal/score"
	"github.com/furrow/furrow/plugins/internal/stock"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

func main() {
	runtime.GOMAXPROCS(1) // it gets one call at a time, and idle threads would spin
	sdk.Serve(sdk.Plugin{Name: "furrow-scorer", Version: stock.Version, NewScorer: newScorer, Strategies: score.Strategies(), StateFormat: score.StateFormat})
}

func newScorer(asked sdk.Topic) (sdk.Scorer, error) {
	t, err := topic.Load(asked)
	if err != nil {
		return nil, err
	}
	return score.New(t, asked.Strategy)
}
