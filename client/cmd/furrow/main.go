// Command furrow crawls a topic and reads what was found.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/furrow/furrow/client/internal/cli"
	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

func main() {
	runtime.GOMAXPROCS(1) // it only passes on what a coordinator sends, and idle threads would spin
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50) // it makes little garbage, and stays for as long as a crawl runs
	}
	pluginv1.UseFinerBuffers()
	os.Exit(cli.Main(os.Args[1:]))
}
