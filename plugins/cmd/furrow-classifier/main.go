// Command furrow-classifier is the stock classifier plugin. The coordinator starts it.
package main

import "github.com/furrow/furrow/plugins/internal/stock"

func main() {
	stock.Serve(stock.Classifier)
}
