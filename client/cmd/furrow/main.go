// Command furrow crawls a topic and reads what was found.
package main

import (
	"os"
	"runtime"

	"github.com/furrow/furrow/client/internal/cli"
)

func main() {
	runtime.GOMAXPROCS(1) // it only passes on what a coordinator sends, and idle threads would spin
	os.Exit(cli.Main(os.Args[1:]))
}
