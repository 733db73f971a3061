package remote

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/render"
)

// startWorker runs a worker whose proxy is the handler.
func (c *coordinator) startWorker(web http.HandlerFunc) *Worker {
	t := c.t
	self, err := os.Executable()
	check(t, err)
	folder := t.TempDir()
	for _, name := range []string{"furrow-extractor", "furrow-classifier"} {
		check(t, os.Symlink(self, filepath.Join(folder, name)))
	}
	plugins, err := pluginhost.New(pluginhost.Config{Dir: folder, CallTimeout: time.Minute}, quiet())
	check(t, err)
	proxy := httptest.NewServer(web)
	t.Cleanup(proxy.Close)
	proxyURL, err := url.Parse(proxy.URL)
	check(t, err)
	w := &Worker{
		Plugins: plugins,
		Fetcher: fetch.New(fetch.Config{Proxies: []*url.URL{proxyURL}}),
		Browser: render.New(render.Config{}),
		Drain:   time.Minute,
		Log:     quiet(),
	}
	var running sync.WaitGroup
	running.Go(func() {
		if err := w.Run(t.Context(), c.config); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(running.Wait)
	return w
}

func says(text string) http.HandlerFunc {
	return func(out http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(out, text) }
}

// neverAnswers tells when its request has come, and when the worker has cut it off.
func neverAnswers(t *testing.T) (web http.HandlerFunc, asked, cutOff context.Context) {
	asked, tellAsked := context.WithCancel(t.Context())
	cutOff, tellCutOff := context.WithCancel(t.Context())
	return func(_ http.ResponseWriter, r *http.Request) {
		tellAsked()
		select {
		case <-r.Context().Done():
		case <-t.Context().Done():
		}
		tellCutOff()
	}, asked, cutOff
}

func ended(ctx context.Context) func() bool {
	return func() bool { return ctx.Err() != nil }
}

func TestWorkerSendsBackAResultLargerThanAMessage(t *testing.T) {
	c, text := startCoordinator(t, "1"), strings.Repeat("Wheat and rye. ", 5000)
	c.startWorker(says(text))
	e := c.offer(t.Context())()
	check(t, e.err)
	r := e.result
	if r.Status != http.StatusOK || r.Page.GetText() != text || r.Verdict.GetRelevance() != 0.75 || len(r.Plugins) != 2 {
		t.Errorf("status %d, %d bytes, %v, %v", r.Status, len(r.Page.GetText()), r.Verdict, r.Plugins)
	}
	if len(r.Links) != 1 || r.Links[0].Target.String() != "http://farm.test/next" || r.Links[0].GetAnchor() != "Next" {
		t.Errorf("links: %v", r.Links)
	}
	if r.Story == nil || r.Story.Site != "farm.test" {
		t.Errorf("story: %v", r.Story)
	}
}

func TestWorkerThatLosesNATSCutsItsRequestOffAndAnotherTakesOver(t *testing.T) {
	c := startCoordinator(t, "1")
	web, asked, cutOff := neverAnswers(t)
	doomed := c.startWorker(web)
	wait := c.offer(t.Context())
	eventually(t, "the request is made", ended(asked))
	doomed.mu.Lock() // orders this after Run's writes
	doomed.link.Close()
	doomed.mu.Unlock()

	eventually(t, "the request is cut off", ended(cutOff))
	wantFailure(t, wait(), job.ErrLost)
	c.startWorker(says("From another worker."))
	if e := c.offer(t.Context())(); e.err != nil || e.result.Page.GetText() != "From another worker." {
		t.Errorf("got %v", e)
	}
}

func TestWorkerDropsAJobThatTheCoordinatorGaveUp(t *testing.T) {
	c := startCoordinator(t, "1")
	web, asked, cutOff := neverAnswers(t)
	c.startWorker(web)
	ctx, cancel := context.WithCancel(t.Context())
	wait := c.offer(ctx)
	eventually(t, "the request is made", ended(asked))
	cancel()
	wantFailure(t, wait(), job.ErrLost)
	eventually(t, "the request is cut off", ended(cutOff))
}

func TestWorkerWithOtherPluginsSaysSoAndTakesNoWork(t *testing.T) {
	c := startCoordinator(t, "2")
	c.startWorker(func(http.ResponseWriter, *http.Request) { t.Error("it made a request") })
	wait := c.offer(t.Context())
	eventually(t, "the crawl warns", func() bool {
		return strings.Contains(fmt.Sprint(c.Problems("crawl")), "the crawl needs echo 2, and it has echo 1")
	})
	c.queue.Close()
	wantFailure(t, wait(), job.ErrUnclaimed)
}
