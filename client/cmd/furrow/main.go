// Command furrow crawls a topic and reads what was found.
package main

import (
	"os"

	"github.com/furrow/furrow/client/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
