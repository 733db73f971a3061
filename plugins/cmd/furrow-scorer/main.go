// Command furrow-scorer is the stock scorer plugin. The coordinator starts it.
package main

import (
	"runtime"

	"github.com/furrow/furrow/plugins/internal/score"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func main() {
	runtime.GOMAXPROCS(1) // it gets one call at a time, and idle threads would spin
	sdk.Serve(sdk.Plugin{Name: "furrow-scorer", Version: furrowv1.Release, NewScorer: newScorer, Strategies: score.Strategies(), StateFormat: score.StateFormat})
}

func newScorer(asked sdk.Topic) (sdk.Scorer, error) {
	t, err := topic.Load(asked)
	if err != nil {
		return nil, err
	}
	return score.New(t, asked.Strategy)
}
