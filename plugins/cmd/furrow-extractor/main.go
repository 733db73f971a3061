// Command furrow-extractor is the stock extractor plugin. The coordinator starts it.
package main

import "github.com/furrow/furrow/plugins/internal/stock"

func main() {
	stock.Serve(stock.Extractor)
}
