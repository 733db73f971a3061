package render

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

// longPoll is the age at which an open request no longer keeps a page from being idle.
const longPoll = 10 * time.Second

// sandboxPolicy takes forms, pop-ups, dialogs and downloads from the page and all its frames.
const sandboxPolicy = "sandbox allow-scripts allow-same-origin"

// relay answers every request of one tab, and knows whether any is open.
type relay struct {
	document []byte
	loader   *loader
	// documentDue is set while the next navigation of the tab is our own.
	documentDue atomic.Bool
	// readOnly is set while controls of unknown purpose are clicked, so that none can change anything.
	readOnly atomic.Bool

	mu        sync.Mutex
	open      map[string]time.Time
	wasActive bool
	answers   sync.WaitGroup
}

func newRelay(req Request) *relay {
	return &relay{document: req.HTML, loader: newLoader(req.Load), open: map[string]time.Time{}}
}

func (r *relay) expectDocument() {
	r.documentDue.Store(true)
	r.readOnly.Store(false)
	r.loader.rewind()
	r.mu.Lock()
	defer r.mu.Unlock()
	clear(r.open)
}

// observe takes the tab's events, and must not block.
func (r *relay) observe(ctx context.Context, target *chromedp.Target, event any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		// On a busy machine this event comes well before EventRequestPaused. A worker's script, which has no LoaderID,
		// is left out because its end is reported to the worker and not to the tab.
		if e.LoaderID != "" && isContent(e.Type) {
			r.open[string(e.RequestID)], r.wasActive = time.Now(), true
		}
	case *network.EventResponseReceived:
		delete(r.open, string(e.RequestID))
	case *network.EventLoadingFailed:
		delete(r.open, string(e.RequestID))
	case *fetch.EventRequestPaused:
		if ctx.Err() != nil {
			return
		}
		if isWanted(e) {
			r.open[string(e.RequestID)], r.wasActive = time.Now(), true
		}
		r.answers.Go(func() {
			r.answer(ctx, target, e)
			r.mu.Lock()
			defer r.mu.Unlock()
			delete(r.open, string(e.RequestID))
		})
	}
}

// busy reports whether a request is open, or has been since the last call.
func (r *relay) busy() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	busy := r.wasActive
	r.wasActive = false
	for _, since := range r.open {
		busy = busy || time.Since(since) < longPoll
	}
	return busy
}

// wait returns when all answers have ended. The tab's context must have ended first.
func (r *relay) wait() {
	r.mu.Lock()
	clear(r.open) // The lock also lets an observe that saw the context alive finish.
	r.mu.Unlock()
	r.answers.Wait()
}

func (r *relay) answer(ctx context.Context, target *chromedp.Target, e *fetch.EventRequestPaused) {
	var reply Reply
	var ok bool
	if e.ResourceType == network.ResourceTypeDocument && e.FrameID == cdp.FrameID(target.TargetID) {
		reply, ok = Reply{Status: http.StatusOK, Body: r.document, Header: http.Header{
			"Content-Type":            {"text/html; charset=utf-8"},
			"Content-Security-Policy": {sandboxPolicy},
		}}, r.documentDue.Swap(false)
	} else if req, err := subrequest(e.Request); err == nil && isWanted(e) && r.allows(req.Method) {
		reply, ok = r.loader.get(ctx, req)
	}
	if !ok || send(ctx, target, fetch.FulfillRequest, fulfilment(e.RequestID, reply)) != nil {
		// An aborted navigation leaves the page in place. The call fails only if the request is gone.
		abort := fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted}
		_ = send(ctx, target, fetch.FailRequest, abort)
	}
}

func (r *relay) allows(method string) bool {
	return isRead(method) || !r.readOnly.Load()
}

func isContent(kind network.ResourceType) bool {
	switch kind {
	case network.ResourceTypeDocument, network.ResourceTypeScript, network.ResourceTypeStylesheet,
		network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypePreflight:
		return true
	}
	return false
}

// isWanted leaves out images, media, fonts, beacons, event streams and guesses at what may be needed later.
func isWanted(e *fetch.EventRequestPaused) bool {
	header := headerOf(e.Request)
	accept := header.Get("Accept")
	if header.Get("Sec-Purpose") != "" || strings.HasPrefix(accept, "image/") || accept == "text/event-stream" {
		return false
	}
	// The scripts of workers have no type of their own.
	mayBeWorker := e.ResourceType == network.ResourceTypeOther && e.Request.Method == http.MethodGet
	return isContent(e.ResourceType) || mayBeWorker
}

func isRead(method string) bool {
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
}

func headerOf(from *network.Request) http.Header {
	header := http.Header{}
	for name, value := range from.Headers {
		if text, ok := value.(string); ok {
			header.Set(name, text)
		}
	}
	return header
}

func subrequest(from *network.Request) (Subrequest, error) {
	address, err := weburl.Parse(from.URL)
	req := Subrequest{Method: from.Method, URL: address, Header: headerOf(from)}
	for _, part := range from.PostDataEntries {
		req.Body = append(req.Body, part.Bytes...)
	}
	return req, err
}

func fulfilment(id fetch.RequestID, reply Reply) fetch.FulfillRequestParams {
	// The browser refuses a status that it has no phrase for, and a reply with neither headers nor body.
	params := fetch.FulfillRequestParams{
		RequestID: id, ResponseCode: int64(reply.Status), ResponsePhrase: "Relayed", Body: reply.Body,
		ResponseHeaders: []*fetch.HeaderEntry{{Name: "Connection", Value: "close"}},
	}
	for name, values := range reply.Header {
		switch http.CanonicalHeaderKey(name) {
		case "Connection", "Content-Encoding", "Content-Length", "Transfer-Encoding":
			continue // These told of the body as it travelled.
		}
		for _, value := range values {
			params.ResponseHeaders = append(params.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return params
}
