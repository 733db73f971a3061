package render

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

// TestPages shares one browser, since starting it is the slow part.
func TestPages(t *testing.T) {
	t.Parallel()
	b := newBrowser(t, 3)
	for name, test := range map[string]func(*testing.T, *Browser){
		"client-rendered article":       testArticle,
		"shell that waits on a timer":   testLateShell,
		"frames, workers and redirects": testEveryKindOfRequest,
		"needless requests":             testNeedlessRequests,
		"page that leaves":              testRedirect,
		"page that never settles":       testRestless,
		"page that grows too large":     testTooLarge,
		"cookies and storage":           testIsolation,
		"load more":                     testLoadMore,
		"endless scroll":                testEndlessScroll,
		"virtual list":                  testVirtualList,
		"routes":                        testRoutes,
		"tabs without addresses":        testNestedStates,
		"risky controls":                testRiskyControls,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, b)
		})
	}
}

func testArticle(t *testing.T, b *Browser) {
	var s site
	s.serve("/app.js", "text/javascript", `
		fetch("/api", {method: "POST", headers: {"X-Story": "7"}, body: "wheat"}).then(r => r.text()).then(text => app.append(text))`)
	s.HandleFunc("POST /api", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = fmt.Fprintf(w, "Story %s on %s for %s. %s", r.Header.Get("X-Story"), body, r.UserAgent(), filler)
	})
	result := mustRender(t, b, s.page(`<meta charset="koi8-r"><h1>Blé</h1><div id="app"></div><script src="/app.js"></script>`))
	wantText(t, result, "Blé", "Story 7 on wheat for Furrow/test")
	if want := []string{"GET http://news.test/app.js", "POST http://news.test/api"}; !slices.Equal(s.asked, want) {
		t.Errorf("asked for %q, want %q", s.asked, want)
	}
}

func testLateShell(t *testing.T, b *Browser) {
	wantText(t, mustRender(t, b, new(site).page(`<script>setTimeout(() => document.body.innerHTML = "`+filler+`", 1200)</script>`)), filler)
}

func testEveryKindOfRequest(t *testing.T, b *Browser) {
	var s site
	s.serve("other.test/frame", "text/html", `<script>fetch("/word").then(r => r.text()).then(w => top.postMessage(w + " by " + location.search, "*"))</script>`)
	s.serve("/worker.js", "text/javascript", `fetch("/word").then(r => r.text()).then(w => postMessage(w + " by worker"))`)
	s.HandleFunc("/word", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "*")
		_, _ = fmt.Fprint(w, "barley")
	})
	s.Handle("/moved", http.RedirectHandler("http://cdn.test/word", http.StatusFound))
	s.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(599) })
	result := mustRender(t, b, s.page(`<script>
		const texts = [], show = text => texts.push(text) == 6 && document.body.append(texts.join());
		onmessage = new Worker("/worker.js").onmessage = e => show(e.data);
		fetch("/moved").then(r => r.text()).then(w => show(w + " by redirect"));
		fetch("http://api.test/word", {headers: {"X-Key": "1"}}).then(r => r.text()).then(w => show(w + " by CORS"));
		fetch("/empty").then(r => show("status " + r.status));
		</script><iframe src="http://other.test/frame?frame"></iframe><iframe sandbox="allow-scripts" src="http://other.test/frame?sandbox"></iframe>`))
	wantText(t, result, "barley by ?frame", "barley by ?sandbox", "barley by worker", "barley by redirect", "barley by CORS", "status 599")
	if !slices.Contains(s.asked, "GET http://cdn.test/word") {
		t.Errorf("the redirect's second hop is not among %q", s.asked)
	}
}

func testNeedlessRequests(t *testing.T, b *Browser) {
	var s site
	result := mustRender(t, b, s.page(filler+`
		<style>@font-face {font-family: f; src: url(/font)} p {font-family: f; background: url(/background)}</style>
		<link rel="icon" href="/icon"><link rel="prefetch" href="/prefetch"><img src="/img"><video autoplay src="/video"></video>
		<a id="file" href="/file" download>File</a><form id="get" action="/get"></form><form id="post" method="post" target="f"></form><iframe name="f"></iframe>
		<script>
		navigator.sendBeacon("/beacon"); new EventSource("/events"); file.click(); get.submit(); post.submit(); alert("Hello");
		document.body.append("pop-up " + open("/pop-up") + ", confirmed " + confirm("Sure?"));
		</script>`))
	wantText(t, result, "pop-up null, confirmed false")
	if len(s.asked) > 0 {
		t.Errorf("asked for %q", s.asked)
	}
}

func testRedirect(t *testing.T, b *Browser) {
	for html, want := range map[string]string{
		`<script>location = "/moved"</script>`:                              "http://news.test/moved",
		`<meta http-equiv="refresh" content="0; url=https://other.test/a">`: "https://other.test/a",
		`<script>location.reload()</script>`:                                "://",
		`<script>location = "about:blank"</script>`:                         "://",
	} {
		var s site
		if got := mustRender(t, b, s.page(filler+html)).Redirect.String(); got != want || len(s.asked) > 0 {
			t.Errorf("%s: redirect to %s, want %s; asked for %q", html, got, want, s.asked)
		}
	}
}

func testRestless(t *testing.T, b *Browser) {
	req := new(site).page(filler + `<script>setInterval(() => { document.body.append("more "); fetch("/poll") }, 100)</script>`)
	req.Timeout = 8 * time.Second
	wantText(t, mustRender(t, b, req), "more more")
}

func testTooLarge(t *testing.T, b *Browser) {
	req := new(site).page(`<script>document.body.append("wheat ".repeat(1000))</script>`)
	req.MaxBytes = 2000
	if _, err := b.Render(t.Context(), req); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
}

func testIsolation(t *testing.T, b *Browser) {
	var s site
	s.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "http://news.test")
		w.Header().Set("Access-Control-Allow-Credentials", "true")
		_, _ = fmt.Fprintf(w, "%s got [%s]", r.Host, r.Header.Get("Cookie"))
	})
	req := s.page(filler + `<script>
		document.body.append("stored " + localStorage.mark);
		localStorage.mark = 1;
		for (const host of ["news.test", "ads.news.test"])
			fetch("//" + host + "/echo", {credentials: "include"}).then(r => r.text()).then(text => document.body.append(" " + text));
		</script>`)
	req.Cookies = []*http.Cookie{{Name: "bad;name", Value: "x"}, {Name: "member", Value: "7"}}
	wantText(t, mustRender(t, b, req), " news.test got [member=7]", "ads.news.test got []")
	req.Cookies = nil
	wantText(t, mustRender(t, b, req), " news.test got []", "stored undefined")
}

func TestAllowance(t *testing.T) {
	for size, want := range map[int]int64{1: maxSubrequests, maxSubrequestBytes / 4: 4} {
		var calls atomic.Int64
		body := make([]byte, size)
		l := newLoader(func(context.Context, Subrequest) (Reply, error) {
			calls.Add(1)
			return Reply{Status: http.StatusOK, Body: body}, nil
		})
		for range 2 * maxSubrequests {
			l.get(t.Context(), Subrequest{})
		}
		if calls.Load() != want {
			t.Errorf("%d replies of %d bytes were loaded, want %d", calls.Load(), size, want)
		}
	}
}
