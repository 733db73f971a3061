package e2e

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// browser is one Chromium for all the tests that run at a time. The last of them ends it.
var browser struct {
	sync.Mutex
	users int
	ctx   context.Context
	end   func()
}

func useBrowser(t *testing.T) context.Context {
	program := needsChromium(t)
	browser.Lock()
	defer browser.Unlock()
	if browser.users == 0 {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program),
			chromedp.StartTimeout(patience), chromedp.WindowSize(1100, 800),
			chromedp.Flag("host-resolver-rules", "MAP * ^NOTFOUND"), chromedp.Flag("no-proxy-server", true))
		allocator, kill := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, quit := chromedp.NewContext(allocator)
		browser.ctx, browser.end = ctx, func() {
			quit()
			kill()
		}
		check(t, chromedp.Do(ctx))
	}
	browser.users++
	t.Cleanup(func() {
		browser.Lock()
		defer browser.Unlock()
		browser.users--
		if browser.users == 0 {
			browser.end()
		}
	})
	return browser.ctx
}

// tab is a page in Chromium. Once that may resolve even loopback it probes a public address,
// so it is kept off the network, and the test makes its requests for it.
type tab struct {
	t      *testing.T
	ctx    context.Context
	origin string
	// connections are the six that a browser has for all of a site's tabs.
	connections *http.Transport
	// faults has the page's uncaught errors, and foreign its requests to other origins, which are not passed on.
	faults, foreign transcript
	// expectsForeign is set by a test that looks at those requests itself.
	expectsForeign bool
}

func openTab(t *testing.T, origin, path string) *tab {
	first := &tab{t: t, origin: origin, connections: &http.Transport{MaxConnsPerHost: 6}}
	return first.another(path)
}

// another opens a further tab on the same site.
func (b *tab) another(path string) *tab {
	t := b.t
	ctx, closeTab := chromedp.NewContext(useBrowser(t), chromedp.WithNewWindow(true))
	b = &tab{t: t, ctx: ctx, origin: b.origin, connections: b.connections}
	t.Cleanup(func() {
		closeTab()
		equal(t, "faults of the page", b.faults.String(), "")
		if !b.expectsForeign {
			equal(t, "requests to other sites", b.foreign.String(), "")
		}
	})
	check(t, chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *fetch.EventRequestPaused:
			go b.relay(event)
		case *runtime.EventExceptionThrown:
			_, _ = fmt.Fprintln(&b.faults, event.ExceptionDetails.Text, event.ExceptionDetails.Exception)
		}
	}))
	check(t, errOf(chromedp.Call(ctx, fetch.Enable, fetch.EnableParams{})))
	focused := emulation.SetFocusEmulationEnabledParams{Enabled: true}
	check(t, errOf(chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, focused)))
	b.open(path)
	return b
}

func (b *tab) relay(event *fetch.EventRequestPaused) {
	answer := fetch.FulfillRequestParams{RequestID: event.RequestID, ResponseCode: http.StatusNotFound}
	if strings.HasPrefix(event.Request.URL, b.origin+"/") {
		if err := b.ask(event, &answer); err != nil {
			failure := fetch.FailRequestParams{RequestID: event.RequestID, ErrorReason: "ConnectionRefused"}
			_, _ = chromedp.Call(b.ctx, fetch.FailRequest, failure)
			return
		}
	} else {
		_, _ = fmt.Fprintln(&b.foreign, event.Request.URL)
	}
	_, _ = chromedp.Call(b.ctx, fetch.FulfillRequest, answer) // the page may have given the request up
}

func (b *tab) ask(event *fetch.EventRequestPaused, answer *fetch.FulfillRequestParams) error {
	var body []byte
	for _, entry := range event.Request.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	request, err := http.NewRequestWithContext(b.ctx, event.Request.Method, event.Request.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	for name, value := range event.Request.Headers {
		request.Header.Set(name, fmt.Sprint(value))
	}
	response, err := b.connections.RoundTrip(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	answer.ResponseCode = int64(response.StatusCode)
	for name, values := range response.Header {
		for _, value := range values {
			answer.ResponseHeaders = append(answer.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	answer.Body, err = io.ReadAll(response.Body)
	return err
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	check(b.t, chromedp.Do(ctx, actions...))
}

func (b *tab) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.origin + path))
}

// read gives a script's value as text, once a promise has settled.
func (b *tab) read(script string) string {
	b.t.Helper()
	script = "Promise.resolve(" + script + ").then(String)"
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	check(b.t, err)
	return text
}

func (b *tab) until(script string) {
	b.t.Helper()
	held := false
	defer func() {
		if !held {
			b.t.Log("the page says: ", b.read(`location + "\n" + document.body.innerText`))
		}
	}()
	eventually(b.t, script, func() bool {
		held, _ = chromedp.Run(b.ctx, chromedp.Evaluate[bool](script)) // it fails between two pages
		return held
	})
}

func (b *tab) shows(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf(
		`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.innerText.includes(%q))`, selector, text))
}

// texts joins those of all elements that a selector finds.
func (b *tab) texts(selector string) string {
	b.t.Helper()
	return b.read(fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.innerText).join("|")`, selector))
}

func (b *tab) count(selector string) string {
	b.t.Helper()
	return b.read(fmt.Sprintf(`document.querySelectorAll(%q).length`, selector))
}

// fetches gives the body behind a link, as the signed-in user gets it.
func (b *tab) fetches(selector string) string {
	b.t.Helper()
	return b.read(fmt.Sprintf(`fetch(document.querySelector(%q).href).then(r => r.text())`, selector))
}

// keys types into an element that Tab can reach, in place of any text that it has.
func (b *tab) keys(selector, keys string) {
	b.t.Helper()
	b.until(fmt.Sprintf(
		`(e => (e.focus(), e.select?.(), e == document.activeElement && e.tabIndex >= 0))(document.querySelector(%q))`,
		selector))
	b.press(keys)
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// leaves waits for the page that some action leads to.
func (b *tab) leaves(action func()) {
	b.t.Helper()
	b.read(`window.stale = true`)
	action()
	b.until(`!window.stale && document.readyState == "complete"`)
}

// enter types into an element, presses Enter, and waits for the next page.
func (b *tab) enter(selector string, keys ...string) {
	b.t.Helper()
	b.leaves(func() { b.keys(selector, strings.Join(keys, "")+"\r") })
}
