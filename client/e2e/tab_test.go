package e2e

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// tab is a page in Chromium. Once that may resolve even loopback it probes a public address,
// so it is kept off the network, and the test makes its requests for it.
type tab struct {
	t      *testing.T
	ctx    context.Context
	origin string
	// faults has the page's uncaught errors, and its requests to other origins.
	faults transcript
}

func openTab(t *testing.T, origin string) *tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(needsChromium(t)), chromedp.StartTimeout(patience), chromedp.WindowSize(1200, 800),
		chromedp.Flag("host-resolver-rules", "MAP * ^NOTFOUND"), chromedp.Flag("no-proxy-server", true))
	allocator, kill := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	b := &tab{t: t, ctx: ctx, origin: origin}
	t.Cleanup(func() {
		closeTab()
		kill()
		equal(t, "faults of the page", b.faults.String(), "")
	})
	check(t, chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *fetch.EventRequestPaused:
			go b.relay(event)
		case *runtime.EventExceptionThrown:
			_, _ = fmt.Fprintln(&b.faults, event.ExceptionDetails.Text, event.ExceptionDetails.Exception)
		case *page.EventJavascriptDialogOpening:
			go func() {
				_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
			}()
		}
	}))
	check(t, errOf(chromedp.Call(ctx, fetch.Enable, fetch.EnableParams{})))
	b.do(chromedp.Navigate(origin))
	return b
}

// relay passes on a whole reply, but only the first line of an endless one, after which the page has to ask again.
func (b *tab) relay(event *fetch.EventRequestPaused) {
	var body []byte
	for _, entry := range event.Request.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	request, err := http.NewRequestWithContext(b.ctx, event.Request.Method, event.Request.URL, bytes.NewReader(body))
	if err != nil || !strings.HasPrefix(event.Request.URL, b.origin+"/") {
		_, _ = fmt.Fprintln(&b.faults, "it asked for", event.Request.URL)
		return
	}
	for name, value := range event.Request.Headers {
		request.Header.Set(name, fmt.Sprint(value))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return
	}
	defer func() { _ = response.Body.Close() }()
	answer := fetch.FulfillRequestParams{RequestID: event.RequestID, ResponseCode: int64(response.StatusCode)}
	if strings.HasSuffix(request.URL.Path, "/StreamArticles") {
		answer.Body, _ = bufio.NewReader(response.Body).ReadBytes('\n')
	} else {
		answer.Body, _ = io.ReadAll(response.Body)
	}
	for name := range response.Header {
		answer.ResponseHeaders = append(answer.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: response.Header.Get(name)})
	}
	_, _ = chromedp.Call(b.ctx, fetch.FulfillRequest, answer) // the page may have given the request up
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	check(b.t, chromedp.Do(ctx, actions...))
}

func (b *tab) until(script string) {
	b.t.Helper()
	eventually(b.t, script, func() bool {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script))
		check(b.t, err)
		return holds
	})
}

func (b *tab) shows(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.innerText.includes(%q))`, selector, text))
}

// keys types into an element, in place of any text that it has.
func (b *tab) keys(selector, keys string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`(e => (e.focus(), e.select?.(), e == document.activeElement))(document.querySelector(%q))`, selector))
	b.do(chromedp.KeyEvent(keys))
}
