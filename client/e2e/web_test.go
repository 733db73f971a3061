package e2e

import (
	"fmt"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const home = "http://farm.test"

// pages holds HTML strings and handlers by path or whole URL. "*" answers for every other path but robots.txt.
type pages map[string]any

type request struct {
	url    string
	header http.Header
	at     time.Time
}

// web is a proxy on loopback that answers for every host itself.
type web struct {
	*httptest.Server
	mu  sync.Mutex
	log []request
}

func absolute(url string) string {
	if strings.HasPrefix(url, "/") {
		return home + url
	}
	return url
}

// noSitemap is a line of robots.txt that spares a test's counts the request for /sitemap.xml.
const noSitemap = "\nSitemap: none:\n"

func serve(t *testing.T, site pages) *web {
	t.Parallel()
	return alsoServe(t, site)
}

func alsoServe(t testing.TB, site pages) *web {
	w := &web{}
	w.Server = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		url := "http://" + r.Host + r.URL.RequestURI()
		w.mu.Lock()
		w.log = append(w.log, request{url, r.Header, time.Now()})
		w.mu.Unlock()
		page, found := site[strings.TrimPrefix(url, home)]
		switch {
		case found:
		case r.URL.Path == "/robots.txt":
			page = noSitemap
		default:
			page = site["*"]
		}
		respond(page, out, r)
	}))
	t.Cleanup(func() {
		w.CloseClientConnections()
		w.Close()
	})
	return w
}

func respond(page any, out http.ResponseWriter, r *http.Request) {
	switch page := page.(type) {
	case string:
		_, _ = io.WriteString(out, page)
	case http.HandlerFunc:
		page(out, r)
	default:
		http.NotFound(out, r)
	}
}

// requests lists those whose URL contains a text.
func (w *web) requests(part string) []request {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.log), func(r request) bool { return !strings.Contains(r.url, part) })
}

// fetches counts what a page budget counts.
func (w *web) fetches() int {
	return len(w.requests("")) - len(w.requests("/robots.txt"))
}

func shortestGap(requests []request) time.Duration {
	gap := time.Hour
	for i := 1; i < len(requests); i++ {
		gap = min(gap, requests[i].at.Sub(requests[i-1].at))
	}
	return gap
}

// reply answers with a status, a body, and header names and values in turn.
func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(out http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			out.Header().Add(pair[0], pair[1])
		}
		out.WriteHeader(status)
		_, _ = io.WriteString(out, body)
	}
}

func redirect(to string, header ...string) http.HandlerFunc {
	return reply(http.StatusFound, "", append(header, "Location", to)...)
}

// byRequest answers with the page that a function chooses.
func byRequest(choose func(*http.Request) any) http.HandlerFunc {
	return func(out http.ResponseWriter, r *http.Request) { respond(choose(r), out, r) }
}

// inTurn gives each page once, and then the last for ever.
func inTurn(turns ...any) http.HandlerFunc {
	var mu sync.Mutex
	return byRequest(func(*http.Request) any {
		mu.Lock()
		defer mu.Unlock()
		page := turns[0]
		turns = turns[min(1, len(turns)-1):]
		return page
	})
}

// quota holds requests for stories back until a test allows them, so that a crawl cannot end before the test has acted.
type quota chan struct{}

func withQuota(site pages) (pages, quota) {
	q, held := make(quota, 1000), pages{}
	for key, page := range site {
		held[key] = byRequest(func(r *http.Request) any {
			if strings.HasPrefix(r.URL.Path, "/story/") {
				select {
				case <-q:
				case <-r.Context().Done():
				}
			}
			return page
		})
	}
	return held, q
}

// allow lets n more requests through. Those of a process that is then killed are spent too.
func (q quota) allow(n int) {
	for range n {
		q <- struct{}{}
	}
}

func (q quota) lift() { close(q) }

// prose makes paragraphs that are about nothing and depend on the key alone.
func prose(key string, paragraphs int) string {
	vocabulary := strings.Fields("council road school river budget report meeting window garden letter music station winter engine " +
		"museum bridge theatre planet harbour island journey kitchen ladder mirror number office pencil quarter ribbon signal")
	hash := fnv.New64()
	_, _ = io.WriteString(hash, key)
	random := rand.New(rand.NewPCG(hash.Sum64(), 1))
	var text strings.Builder
	for range paragraphs {
		text.WriteString("<p>The")
		for range 30 {
			text.WriteString(" " + vocabulary[random.IntN(len(vocabulary))])
		}
		text.WriteString(".</p>")
	}
	return text.String()
}

// story is an article whose text depends on its headline. The extras stand in its head.
func story(headline string, extras ...string) string {
	return retold(headline, prose(headline, 4), extras...)
}

func retold(headline, body string, extras ...string) string {
	return fmt.Sprintf("<!doctype html><html lang=en><title>%s</title>%s<article><h1>%[1]s</h1>%[3]s</article>", headline, strings.Join(extras, ""), body)
}

func published(date string) string {
	return `<meta property="article:published_time" content="` + date + `">`
}

func links(hrefs ...string) string {
	list := "<!doctype html><ul>"
	for _, href := range hrefs {
		list += `<li><a href="` + href + `">Story</a>`
	}
	return list + "</ul>"
}

// newsSite has n stories on its front page.
func newsSite(n int) pages {
	site, hrefs := pages{}, make([]string, n)
	for i := range hrefs {
		hrefs[i] = fmt.Sprintf("/story/%03d", i)
		site[hrefs[i]] = story("Story " + hrefs[i])
	}
	site["/"] = links(hrefs...)
	return site
}

// endless answers every path with a new story that links to three more.
func endless() pages {
	return pages{"*": byRequest(func(r *http.Request) any {
		base := strings.TrimSuffix(r.URL.Path, "/")
		if base == "" {
			base = "/"
		}
		return story("Story "+r.Host+base) + links(base+"1", base+"2", base+"3")
	})}
}
