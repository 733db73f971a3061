package crawl

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/furrow/furrow/server/internal/crawl/engine"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/fetch"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// coordinator is the real thing, but for its clock if that is not nil.
type coordinator struct {
	*Manager
	path      string
	resources engine.Resources
	clock     *clock
}

// buildPlugins returns a folder with the stock plugins, which do without the word model.
func buildPlugins(t *testing.T) string {
	if err := os.Setenv("FURROW_MODEL", "off"); err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	if output, err := exec.Command("go", "build", "-o", folder+"/", "../../../plugins/cmd/...").CombinedOutput(); err != nil {
		t.Fatal(string(output))
	}
	return folder
}

func newCoordinator(t *testing.T, plugins string, web http.Handler, clock *clock) *coordinator {
	proxy := httptest.NewServer(web)
	t.Cleanup(proxy.Close)
	c := &coordinator{path: filepath.Join(t.TempDir(), "x.db"), clock: clock, resources: engine.Resources{
		Plugins: must(pluginhost.New(pluginhost.Config{Dir: plugins, CallTimeout: time.Minute}, slog.New(slog.DiscardHandler))),
		Fetcher: fetch.New(fetch.Config{Proxies: []*url.URL{must(url.Parse(proxy.URL))}}),
		Meter:   &pluginhost.Meter{},
	}}
	c.start()
	t.Cleanup(c.close)
	return c
}

func (c *coordinator) start() {
	db := must(store.Open(c.path))
	if c.clock != nil {
		db.Clock = c.clock.Now
	}
	c.Manager = must(NewManager(db, Config{Resources: c.resources}, slog.New(slog.DiscardHandler)))
	if c.clock != nil {
		c.engines.Until = c.clock.until
	}
	must(0, c.ResumeInterrupted(context.Background()))
}

func (c *coordinator) close() {
	c.Close(0)
	must(0, c.db.Close())
}
