package fetch

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

var page = "<html><p>" + strings.Repeat("Barley is up. ", 50)

func request(t *testing.T, url string) Request {
	parsed, err := weburl.Parse(url)
	if err != nil {
		t.Fatal(err)
	}
	return Request{URL: parsed, Timeout: 10 * time.Second, MaxBytes: 4096}
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func compress[W io.WriteCloser](text string, open func(io.Writer) W) string {
	var compressed bytes.Buffer
	writer := open(&compressed)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return compressed.String()
}

func TestBodiesAreDecompressed(t *testing.T) {
	zipped := compress(page, gzip.NewWriter)
	for name, c := range map[string]struct {
		coding, body string
		err          error
	}{
		"gzip":                  {"gzip", zipped, nil},
		"wrapped deflate":       {"deflate", compress(page, zlib.NewWriter), nil},
		"raw deflate":           {"Deflate", compress(page, func(w io.Writer) *flate.Writer { z, _ := flate.NewWriter(w, 6); return z }), nil},
		"brotli":                {"br", compress(page, brotli.NewWriter), nil},
		"zstd":                  {"zstd", compress(page, func(w io.Writer) *zstd.Encoder { z, _ := zstd.NewWriter(w); return z }), nil},
		"two codings":           {"gzip, br", compress(zipped, brotli.NewWriter), nil},
		"undeclared gzip":       {"", zipped, nil},
		"declared but plain":    {"br", page, nil},
		"a charset as coding":   {"UTF-8", page, nil},
		"junk after the end":    {"gzip", zipped + "<!-- cached by the server -->", nil},
		"trailer missing":       {"gzip", zipped[:len(zipped)-8], nil},
		"over the limit":        {"gzip", compress(strings.Repeat(page, 10), gzip.NewWriter), ErrTooLarge},
		"damaged":               {"gzip", zipped[:10] + strings.Repeat("\xff", 30), ErrUnreadable},
		"a picture called HTML": {"", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00", ErrDownload},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Encoding", c.coding)
				w.Header().Set("Content-Type", "text/html")
				_, _ = io.WriteString(w, c.body)
			})
			got, err := New(Config{AllowPrivate: true}).Get(t.Context(), request(t, server.URL))
			if !errors.Is(err, c.err) || err == nil && string(got.Body) != page {
				t.Errorf("got %.30q, %v; want the page, %v", got.Body, err, c.err)
			}
		})
	}
}

func TestTimeoutCoversTheBody(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, page)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	req := request(t, server.URL)
	req.Timeout = 100 * time.Millisecond
	if _, err := New(Config{AllowPrivate: true}).Get(t.Context(), req); !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestConnectionIsKeptAliveThroughErrorsAndRedirects(t *testing.T) {
	var connections atomic.Int32
	mux := http.NewServeMux()
	mux.Handle("/moved", http.RedirectHandler("/page", http.StatusFound))
	mux.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	server := httptest.NewUnstartedServer(mux)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	fetcher := New(Config{AllowPrivate: true})
	for path, want := range map[string]int{"/page": 200, "/moved": 302, "/missing": 404, "/page?again": 200} {
		if got, err := fetcher.Get(t.Context(), request(t, server.URL+path)); err != nil || got.Status != want {
			t.Errorf("%s: status %d, %v", path, got.Status, err)
		}
	}
	if connections.Load() != 1 {
		t.Errorf("%d connections", connections.Load())
	}
}

func TestAnyLanguageIsAcceptedUnlessTheUserNamesOne(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Via", r.Header.Get("Accept-Language"))
	})
	req := request(t, server.URL)
	for want, header := range map[string]http.Header{"*": nil, "sv": {"Accept-Language": {"sv"}}} {
		req.Header = header
		if got := must(New(Config{AllowPrivate: true}).Get(t.Context(), req)).Header.Get("Via"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
