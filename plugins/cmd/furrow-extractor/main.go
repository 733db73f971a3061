// Command furrow-extractor is the stock extractor plugin. The coordinator starts it.
package main

import (
	"runtime"

	"github.com/furrow/furrow/plugins/internal/extract"
	"github.com/furrow/furrow/plugins/internal/stock"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

// heapFloor is in bytes. Next to nothing outlives a page, so without it the collector would run every few pages.
const heapFloor = 16 << 20

func main() {
	ballast := make([]byte, heapFloor) // never touched, so it takes no memory itself
	defer runtime.KeepAlive(ballast)
	sdk.Serve(sdk.Plugin{Name: "furrow-extractor", Version: stock.Version, NewExtractor: newExtractor})
}

func newExtractor(asked sdk.Topic) (sdk.Extractor, error) {
	t, err := topic.Load(asked)
	if err != nil {
		return nil, err
	}
	return extract.New(t), nil
}
