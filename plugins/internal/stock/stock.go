// Package stock is the three stock plugins as one program. Under three names that are links to one file, their
// processes share one copy of the code in memory.
package stock

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/furrow/furrow/plugins/internal/classify"
	"github.com/furrow/furrow/plugins/internal/extract"
	"github.com/furrow/furrow/plugins/internal/score"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// The kinds of plugin.
const (
	Extractor  = "extractor"
	Classifier = "classifier"
	Scorer     = "scorer"
)

// extractorMemory makes the collector keep up with a huge page's garbage. Other pages stay far below it.
const extractorMemory = 160 << 20

// gcPercent trades CPU for memory in the classifier and the scorer, whose heaps are mostly tables that stay.
const gcPercent = 40

// Serve serves the kind that the program's name says. A copy under another name serves the kind that its host wants,
// or else the kind that it was built as.
func Serve(builtAs string) {
	kind := firstKind(filepath.Base(os.Args[0]), os.Getenv(pluginv1.KindEnv), builtAs)
	plugin := sdk.Plugin{Name: "furrow-" + kind, Version: furrowv1.Release, Batches: true}
	threads := (runtime.GOMAXPROCS(0) + 1) / 2 // each has under half of a page's work, and idle threads would spin
	switch kind {
	case Extractor:
		plugin.NewExtractor = newExtractor
		if os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(extractorMemory)
		}
	case Classifier:
		plugin.NewClassifier = newClassifier
	case Scorer:
		plugin.NewScorer, plugin.Strategies, plugin.StateFormat = newScorer, score.Strategies(), score.StateFormat
		threads = 1 // it gets one call at a time
	}
	if kind != Extractor && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	runtime.GOMAXPROCS(threads)
	sdk.Serve(plugin)
}

func firstKind(names ...string) string {
	for _, name := range names {
		for _, kind := range []string{Extractor, Classifier, Scorer} {
			if strings.Contains(name, kind) {
				return kind
			}
		}
	}
	return ""
}

func newExtractor(asked sdk.Topic) (sdk.Extractor, error) {
	t, err := topic.Load(asked)
	if err != nil {
		return nil, err
	}
	return extract.New(t), nil
}

func newClassifier(asked sdk.Topic) (sdk.Classifier, error) {
	t, err := topic.Load(asked)
	if err != nil {
		return nil, err
	}
	return classify.New(t, &analysis.Analyzer{})
}

func newScorer(asked sdk.Topic) (sdk.Scorer, error) {
	t, err := topic.Load(asked)
	if err != nil {
		return nil, err
	}
	return score.New(t, asked.Strategy)
}
