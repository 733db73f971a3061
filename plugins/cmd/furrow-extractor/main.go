// Command furrow-extractor is the stock extractor plugin. The coordinator starts it.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/furrow/furrow/plugins/internal/extract"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// memoryLimit makes the collector keep up with a huge page's garbage. Other pages stay far below it.
const memoryLimit = 160 << 20

func main() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryLimit)
	}
	// It has under half of a page's work, and idle threads would spin.
	runtime.GOMAXPROCS((runtime.GOMAXPROCS(0) + 1) / 2)
	sdk.Serve(sdk.Plugin{Name: "furrow-extractor", Version: furrowv1.Release, NewExtractor: newExtractor})
}

func newExtractor(asked sdk.Topic) (sdk.Extractor, error) {
	t, err := topic.Load(asked)
	if err != nil {
		return nil, err
	}
	return extract.New(t), nil
}
