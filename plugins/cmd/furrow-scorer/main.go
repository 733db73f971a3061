// Command furrow-scorer is the stock scorer plugin. The coordinator starts it.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/furrow/furrow/plugins/internal/score"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// gcPercent is below Go's, since the heap is mostly the words that have been met, and little is garbage.
const gcPercent = 50

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	runtime.GOMAXPROCS(1) // it gets one call at a time, and idle threads would spin
	sdk.Serve(sdk.Plugin{
		Name:        "furrow-scorer",
		Version:     furrowv1.Release,
		NewScorer:   newScorer,
		Strategies:  score.Strategies(),
		StateFormat: score.StateFormat,
	})
}

func newScorer(asked sdk.Topic) (sdk.Scorer, error) {
	t, err := topic.Load(asked)
	if err != nil {
		return nil, err
	}
	return score.New(t, asked.Strategy)
}
