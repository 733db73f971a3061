// Command furrow-classifier is the stock classifier plugin. The coordinator starts it.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/furrow/furrow/plugins/internal/classify"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// gcPercent is below Go's, since the heap is mostly the words that have been met, and little is garbage.
const gcPercent = 50

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	// It has under half of a page's work, and idle threads would spin.
	runtime.GOMAXPROCS((runtime.GOMAXPROCS(0) + 1) / 2)
	sdk.Serve(sdk.Plugin{Name: "furrow-classifier", Version: furrowv1.Release, NewClassifier: newClassifier})
}

func newClassifier(asked sdk.Topic) (sdk.Classifier, error) {
	t, err := topic.Load(asked)
	if err != nil {
		return nil, err
	}
	return classify.New(t, &analysis.Analyzer{})
}
