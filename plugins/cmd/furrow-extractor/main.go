// Command furrow-extractor is the stock extractor plugin. The coordinator starts it.
package main

import (
	"github.com/furrow/furrow/plugins/internal/extract"
	"github.com/furrow/furrow/plugins/internal/stock"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

func main() {
	sdk.Serve(sdk.Plugin{Name: "furrow-extractor", Version: stock.Version, NewExtractor: newExtractor})
}

func newExtractor(asked sdk.Topic) (sdk.Extractor, error) {
	t, err := topic.Load(asked)
	if err != nil {
		return nil, err
	}
	return extract.New(t), nil
}
