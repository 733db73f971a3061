package download

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const content = "abcdefghijklmnopqrstuvwxyz"

// script is a server that answers each request with its next handler, and the later ones with its last.
type script struct {
	handlers []http.HandlerFunc
	mu       sync.Mutex
	ranges   []string
}

func (s *script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	handler := s.handlers[min(len(s.ranges), len(s.handlers)-1)]
	s.ranges = append(s.ranges, strings.TrimPrefix(r.Header.Get("Range"), "bytes="))
	s.mu.Unlock()
	handler(w, r)
}

func (s *script) wantRanges(t *testing.T, want string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.ranges, strings.Fields(want)) {
		t.Errorf("asked for %v, want %s", s.ranges, want)
	}
}

func serve(t *testing.T, handlers ...http.HandlerFunc) (Download, *script) {
	s := &script{handlers: handlers}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return Download{
		URL: server.URL, Path: filepath.Join(t.TempDir(), "file"), Patience: time.Minute, Progress: func(int64) {},
		Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content))),
	}, s
}

func honest(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
}

// sends ignores the range, and gives no length.
func sends(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, body)
		w.(http.Flusher).Flush()
	}
}

func stalls(w http.ResponseWriter, r *http.Request) {
	sends(content[:10])(w, r)
	<-r.Context().Done()
}

func answers(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func wantWhole(t *testing.T, d Download) {
	t.Helper()
	if err := d.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(d.Path)
	if files, _ := os.ReadDir(filepath.Dir(d.Path)); string(got) != content || len(files) != 1 {
		t.Errorf("got %q, in %v", got, files)
	}
}

func TestABreakIsCarriedOnFrom(t *testing.T) {
	d, server := serve(t, sends(content[:10]), answers(503), answers(429), sends(content[:15]), honest)
	wantWhole(t, d)
	server.wantRanges(t, "0- 10- 10- 10- 15-")
}

func TestASilentServerIsAskedAgain(t *testing.T) {
	d, _ := serve(t, stalls, honest)
	d.Patience = time.Second
	wantWhole(t, d)
}

func TestAnInterruptedRunIsCarriedOnByTheNext(t *testing.T) {
	d, server := serve(t, stalls, honest)
	ctx, interrupt := context.WithCancel(t.Context())
	first := d
	first.Progress = func(int64) {
		if err := d.Run(ctx); err == nil || !strings.Contains(err.Error(), "another process") {
			t.Errorf("a second run at once: got %v", err)
		}
		interrupt()
	}
	if err := first.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantWhole(t, d)
	server.wantRanges(t, "0- 10-")
}

func TestOnlyADamagedFileIsFetchedAgain(t *testing.T) {
	d, server := serve(t, honest)
	wantWhole(t, d)
	wantWhole(t, d)
	server.wantRanges(t, "0-")
	if err := os.WriteFile(d.Path, []byte(strings.ToUpper(content)), 0o600); err != nil {
		t.Fatal(err)
	}
	wantWhole(t, d)
}

func TestAFailureNamesItsCauseAndLeavesNoFile(t *testing.T) {
	for cause, handler := range map[string]http.HandlerFunc{
		"wrong checksum":             sends(strings.ToUpper(content)),
		"404 Not Found":              answers(404),
		"502 Bad Gateway":            answers(502),
		"with 0 bytes instead of 26": answers(200),
		"stopped before the end":     sends(content[:10]),
	} {
		d, _ := serve(t, handler)
		if err := d.Run(t.Context()); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
		if _, err := os.Stat(d.Path); err == nil {
			t.Errorf("%s: the file is there", cause)
		}
		mended, _ := serve(t, honest)
		d.URL = mended.URL
		wantWhole(t, d)
	}
}
