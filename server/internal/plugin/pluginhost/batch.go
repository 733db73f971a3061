package pluginhost

import (
	"context"
	"fmt"
	"sync"

	"google.golang.org/grpc"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

// MaxBatch is the most pages in one call to a plugin.
const MaxBatch = 16

// batcher has one call under way at a time. The requests that come meanwhile go together in the next, so none ever
// waits for a batch to fill. That saves calls, and each process finds its code and tables still in the CPU's caches.
// BenchmarkBatches shows by how much.
type batcher[Request, Response any] struct {
	sendBatch func(context.Context, []Request) ([]Response, error)
	// sending is held during a call.
	sending sync.Mutex

	mu sync.Mutex
	// open is the batch that takes further requests, or nil.
	open *batch[Request, Response]
}

type batch[Request, Response any] struct {
	requests []Request
	bytes    int
	// done is closed once responses or err is set.
	done      chan struct{}
	responses []Response
	err       error
}

// call answers a request of about that many bytes. If its batch fails, it is sent again alone, to get its own error.
// It waits for its batch even if ctx ends, since the request may be read until then.
func (b *batcher[Request, Response]) call(
	ctx context.Context, request Request, bytes int,
	alone func(context.Context, Request, ...grpc.CallOption) (Response, error),
) (none Response, _ error) {
	joined, place := b.join(request, bytes)
	if place == 0 {
		b.send(ctx, joined)
	}
	<-joined.done
	switch {
	case joined.err == nil:
		return joined.responses[place], nil
	case len(joined.requests) == 1:
		return none, joined.err
	default:
		return alone(ctx, request)
	}
}

func (b *batcher[Request, Response]) join(request Request, bytes int) (_ *batch[Request, Response], place int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.open == nil || len(b.open.requests) == MaxBatch || b.open.bytes+bytes > pluginv1.PagesBytes {
		b.open = &batch[Request, Response]{done: make(chan struct{})}
	}
	b.open.requests = append(b.open.requests, request)
	b.open.bytes += bytes
	return b.open, len(b.open.requests) - 1
}

func (b *batcher[Request, Response]) send(ctx context.Context, sent *batch[Request, Response]) {
	defer close(sent.done)
	b.sending.Lock()
	defer b.sending.Unlock()
	b.mu.Lock()
	if b.open == sent {
		b.open = nil
	}
	b.mu.Unlock()
	sent.responses, sent.err = b.sendBatch(ctx, sent.requests)
	if sent.err == nil && len(sent.responses) != len(sent.requests) {
		sent.err = fmt.Errorf("%d answers for %d pages", len(sent.responses), len(sent.requests))
	}
}
