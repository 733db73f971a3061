// Command furrow-scorer is the stock scorer plugin. The coordinator starts it.
package main

import "github.com/furrow/furrow/plugins/internal/stock"

func main() {
	stock.Serve(stock.Scorer)
}
