package render

import (
	"context"
	"maps"
	"net/http"
	"sync"
)

// These bound the requests of one page, including the requests made while it is explored.
const (
	maxSubrequests     = 400
	maxSubrequestBytes = 32 << 20
	maxParallel        = 6
)

// loader passes a page's requests to the caller, within the page's allowance.
type loader struct {
	load  func(context.Context, Subrequest) (Reply, error)
	slots chan struct{}

	mu              sync.Mutex
	requests, bytes int64
	// fresh holds the replies since the document was last loaded, and earlier holds the replies from before. Only
	// earlier is served from memory, so a reload makes no new requests, but a page that polls still gets new answers.
	fresh, earlier map[string]Reply
}

func newLoader(load func(context.Context, Subrequest) (Reply, error)) *loader {
	return &loader{
		load:    load,
		slots:   make(chan struct{}, maxParallel),
		fresh:   map[string]Reply{},
		earlier: map[string]Reply{},
	}
}

// rewind makes what has been loaded so far serve the next load of the document.
func (l *loader) rewind() {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.Copy(l.earlier, l.fresh)
}

func (l *loader) get(ctx context.Context, req Subrequest) (Reply, bool) {
	select {
	case l.slots <- struct{}{}:
		defer func() { <-l.slots }()
	case <-ctx.Done():
		return Reply{}, false
	}
	key := req.Method + " " + req.URL.String() + " " + string(req.Body)

	l.mu.Lock()
	reply, known := l.earlier[key]
	if !known {
		l.requests++
		l.bytes += int64(len(req.Body))
	}
	req.MaxBytes = maxSubrequestBytes - l.bytes
	allowed := l.load != nil && l.requests <= maxSubrequests && req.MaxBytes > 0
	l.mu.Unlock()
	if known || !allowed {
		return reply, known
	}

	reply, err := l.load(ctx, req)

	l.mu.Lock()
	defer l.mu.Unlock()
	l.bytes += int64(len(reply.Body))
	if err != nil || l.bytes > maxSubrequestBytes {
		return Reply{}, false
	}
	if reply.Status < http.StatusBadRequest {
		l.fresh[key] = reply
	}
	return reply, true
}
