// Package render runs a page's scripts in Chromium and gives the HTML that they make.
// The browser has no network: whatever a page asks for, the caller loads or refuses.
package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

// The ways in which rendering fails. ErrInterrupted alone is worth another try.
var (
	ErrInterrupted = errors.New("the tab hung or the browser crashed")
	ErrTooLarge    = errors.New("the rendered page is over the size limit")
	ErrClosed      = errors.New("the browser is closed")
)

const (
	defaultTimeout  = 30 * time.Second
	defaultMaxBytes = 10 << 20
)

// Request is one page to render.
type Request struct {
	URL weburl.URL
	// HTML is the document in UTF-8. It is never requested again.
	HTML      []byte
	UserAgent string
	// Cookies are the page's own. One without a Domain goes to the page's host alone.
	Cookies []*http.Cookie
	// Timeout counts from when the page has a tab. It is 30 seconds if zero.
	Timeout time.Duration
	// MaxBytes limits the rendered HTML. It is 10 MiB if zero.
	MaxBytes int64
	// Explore, if set, gets the loaded page and says whether it is a listing to scroll and click through.
	Explore func(html []byte) bool
	// Load answers a request of the page, or refuses it with any error. It must not follow
	// redirects, and must return when ctx ends. Calls overlap, but none outlasts Render.
	Load func(ctx context.Context, req Subrequest) (Reply, error)
}

// Subrequest is a request that a page makes.
type Subrequest struct {
	Method string
	URL    weburl.URL
	// Header has the user agent, and the cookies that are due to this URL.
	Header http.Header
	Body   []byte
	// MaxBytes is what remains of the page's allowance. A longer reply is dropped.
	MaxBytes int64
}

// Reply is the answer to a Subrequest, whatever its status.
type Reply struct {
	Status int
	Header http.Header
	// Body is decompressed, but still in its own charset.
	Body []byte
}

// State is the document at one moment.
type State struct {
	// URL is what the links are relative to. A script may have changed it.
	URL  weburl.URL
	HTML []byte
}

// Result is what a page became.
type Result struct {
	// State is the page as it was when first idle.
	State
	// Redirect is where the page tried to go by itself, if anywhere. Nothing else is set then.
	Redirect weburl.URL
	// More are later states of a listing. With the first, they hold every link that was seen.
	More []State
	// Routes are the other URLs to which clicks led.
	Routes []weburl.URL
}

// Render waits for a free tab and renders the page, which shares no cookies or storage with any other.
func (b *Browser) Render(ctx context.Context, req Request) (Result, error) {
	req.Timeout, req.MaxBytes = cmp.Or(req.Timeout, defaultTimeout), cmp.Or(req.MaxBytes, defaultMaxBytes)
	select {
	case b.tabs <- struct{}{}:
		defer func() { <-b.tabs }()
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
	process, err := b.running(ctx)
	if err != nil {
		return Result{}, err
	}
	result, err := renderIn(ctx, process, req)
	switch {
	case err == nil, errors.Is(err, ErrTooLarge):
		return result, err
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	default:
		// The cause is not wrapped, or the caller would take it for the end of its own context.
		return Result{}, fmt.Errorf("%w: %s", ErrInterrupted, err.Error())
	}
}

func renderIn(ctx context.Context, process *process, req Request) (Result, error) {
	t, err := openTab(ctx, process, req)
	if err != nil {
		return Result{}, fmt.Errorf("open a tab: %w", err)
	}
	defer t.close()

	if err := t.load(); err != nil {
		return Result{}, fmt.Errorf("load the page: %w", err)
	}
	if target, ok := t.redirect(); ok {
		return Result{Redirect: target}, nil
	}
	first, err := t.snapshot()
	if err != nil {
		return Result{}, fmt.Errorf("read the page: %w", err)
	}
	if req.Explore == nil || !req.Explore(first.HTML) {
		return Result{State: first}, nil
	}
	e := newExplorer(t)
	// A listing that hangs or outgrows its limits half way still gives what it has shown.
	if err := e.explore(); err != nil && t.interrupted() {
		return Result{}, fmt.Errorf("work the listing: %w", err)
	}
	return Result{State: first, More: e.trail.states, Routes: e.trail.routes}, nil
}
