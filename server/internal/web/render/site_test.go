package render

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

// filler makes a page more than an empty shell, which would be waited for.
var filler = "<p>" + strings.Repeat("News of field and farm. ", 6) + "</p>"

func browserPath(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts Chromium")
	}
	path, err := Find("")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return path
}

func newBrowser(t *testing.T, tabs int) *Browser {
	t.Helper()
	b := New(Config{Path: browserPath(t), Tabs: tabs})
	t.Cleanup(b.Close)
	return b
}

// site is a web in memory, which refuses every host outside .test.
type site struct {
	http.ServeMux
	mu    sync.Mutex
	asked []string
}

func (s *site) serve(pattern, kind, body string) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		_, _ = fmt.Fprint(w, body)
	})
}

func (s *site) load(ctx context.Context, req Subrequest) (Reply, error) {
	s.mu.Lock()
	s.asked = append(s.asked, req.Method+" "+req.URL.String())
	s.mu.Unlock()
	if !strings.HasSuffix(req.URL.Host, ".test") {
		return Reply{}, errors.New("refused")
	}
	request := httptest.NewRequestWithContext(ctx, req.Method, req.URL.String(), bytes.NewReader(req.Body))
	request.Header = req.Header
	w := httptest.NewRecorder()
	s.ServeHTTP(w, request)
	return Reply{Status: w.Code, Header: w.Header(), Body: w.Body.Bytes()}, nil
}

func (s *site) page(html string) Request {
	return Request{
		URL:  weburl.URL{Scheme: "http", Host: "news.test", Path: "/"},
		HTML: []byte("<!DOCTYPE html><body>" + html), UserAgent: "Furrow/test", Timeout: 2 * time.Minute, Load: s.load,
	}
}

func (s *site) listing(html string) Request {
	req := s.page(filler + html)
	req.Explore = func([]byte) bool { return true }
	return req
}

func mustRender(t *testing.T, b *Browser, req Request) Result {
	t.Helper()
	result, err := b.Render(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantText(t *testing.T, result Result, texts ...string) {
	t.Helper()
	shown := regexp.MustCompile(`(?s)<script.*?</script>`).ReplaceAllString(string(result.HTML), "")
	for _, text := range texts {
		if !strings.Contains(shown, text) {
			t.Errorf("no %q in %s", text, shown)
		}
	}
}

func wantStories(t *testing.T, result Result, want int) {
	t.Helper()
	stories := set{}
	for _, state := range slices.Concat([]State{result.State}, result.More) {
		stories.add(regexp.MustCompile(`<a href="/story/[\w-]+">`).FindAllString(string(state.HTML), -1)...)
	}
	if len(stories) != want {
		t.Errorf("found %d stories, want %d: %v", len(stories), want, stories)
	}
}
