package ui

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/api"
	"github.com/furrow/furrow/server/internal/crawl"
	"github.com/furrow/furrow/server/internal/crawl/engine"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	fullToken = "full-0123456789abcdef"
	readToken = "read-0123456789abcdef"
	// markup is in every text that comes from the web.
	markup = `<i id="injected">`
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// site is the dashboard over the real API and a real database, with one finished crawl, "farm", and no plugins.
// It keeps its cookies as a browser does.
type site struct {
	t       *testing.T
	db      *store.Store
	handler http.Handler
	cookies map[string]*http.Cookie
}

func newSite(t *testing.T, tokens api.Tokens) *site {
	t.Parallel()
	db, log := must(store.Open(filepath.Join(t.TempDir(), "x.db"))), slog.New(slog.DiscardHandler)
	must(0, db.Update(func(tx *store.Tx) {
		id := tx.AddCrawl("farm", time.Now())
		tx.SetSettings(id, &furrowv1.CrawlSettings{Name: "farm", Topic: "any", Seeds: []string{"http://a.test/"}})
		tx.SetState(id, furrowv1.CrawlState_CRAWL_STATE_FINISHED, "nothing is left to fetch")
	}))
	resources := engine.Resources{Plugins: must(pluginhost.New(pluginhost.Config{Dir: t.TempDir()}, log))}
	crawls := must(crawl.NewManager(db, crawl.Config{Resources: resources}, log))
	listener, server := bufconn.Listen(1<<16), api.NewServer(db, crawls, tokens)
	go func() { _ = server.Serve(listener) }()
	dial := func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }
	conn := must(grpc.NewClient("passthrough:test",
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithContextDialer(dial)))
	t.Cleanup(func() {
		_ = conn.Close()
		server.Stop()
		crawls.Close(0)
		_ = db.Close()
	})
	handler := New(furrowv1.NewCrawlerServiceClient(conn), Sessions{Tokens: tokens}, 1<<20)
	return &site{t: t, db: db, handler: handler, cookies: map[string]*http.Cookie{}}
}

// addURL stores what became of a URL. At depth zero it is a seed.
func addURL(tx *store.Tx, address string, depth int32, why reason.Reason) *store.URL {
	u := store.NewURL(must(weburl.Parse(address)), depth, 0)
	u.Reason = why
	tx.SaveURL(1, u)
	return u
}

// addStories stores the stories 1 to n, a day apart from 1 March 2020. The odd ones are on a.test and about oats,
// the even ones on b.test and about rye.
func (s *site) addStories(n int) {
	must(0, s.db.Update(func(tx *store.Tx) {
		for i := 1; i <= n; i++ {
			host, crop := [...]string{"b.test", "a.test"}[i%2], [...]string{"rye", "oats"}[i%2]
			u := addURL(tx, fmt.Sprintf("http://%s/%d", host, i), 1, reason.Delivered)
			tx.SaveSite(1, &store.Site{Name: host, Articles: 1})
			tx.AddArticle(1, &store.Article{
				URLID:  u.ID,
				SeenAt: time.Now(),
				Story:  &dedup.Story{Site: host, Published: time.Date(2020, 3, i, 12, 0, 0, 0, time.UTC)},
				Page: &furrowv1.Page{
					Url: u.Location.String(), Language: "en", Headline: fmt.Sprint("Story ", i),
					Text: "The " + crop + " grew. " + markup, Summary: markup, Authors: []string{"=1+1 " + markup},
				},
				Verdict: &furrowv1.Verdict{Relevant: true, Relevance: 0.9, Category: markup},
			})
		}
	}))
}

// reply is an answer, with its body as HTML.
type reply struct {
	*httptest.ResponseRecorder
	*goquery.Document
}

// texts joins those of the elements that a selector finds.
func (r reply) texts(selector string) string {
	return strings.Join(r.Find(selector).Map(func(_ int, e *goquery.Selection) string {
		return strings.Join(strings.Fields(e.Text()), " ")
	}), "|")
}

func (s *site) send(request *http.Request) reply {
	for _, cookie := range s.cookies {
		request.AddCookie(cookie)
	}
	recorder := httptest.NewRecorder()
	s.handler.ServeHTTP(recorder, request)
	for _, line := range recorder.Header().Values("Set-Cookie") {
		cookie := must(http.ParseSetCookie(line))
		s.cookies[cookie.Name] = cookie
	}
	return reply{recorder, must(goquery.NewDocumentFromReader(strings.NewReader(recorder.Body.String())))}
}

func (s *site) get(page string) reply {
	return s.send(httptest.NewRequest(http.MethodGet, "/"+page, nil))
}

func formRequest(page string, form url.Values) *http.Request {
	request := httptest.NewRequest(http.MethodPost, "/"+page, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request
}

func (s *site) post(page string, form url.Values) reply {
	return s.send(formRequest(page, form))
}

func (s *site) equal(what string, got, want any) {
	s.t.Helper()
	if got != want {
		s.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (s *site) contains(text, part string) {
	s.t.Helper()
	if !strings.Contains(text, part) {
		s.t.Errorf("%q is missing from %q", part, text)
	}
}
