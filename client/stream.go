package client

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// The pause before another try doubles from the first to the longest.
const (
	retryPause   = 100 * time.Millisecond
	longestPause = 2 * time.Second
)

// Stream yields articles with their cursors, in order. When the connection
// breaks it waits for the coordinator, for as long as ctx lasts, and goes on
// from where it was, with no gap and no repeat. Progress marks, which have no
// article, are yielded only if the request sets IncludeProgress.
//
// If the request names a consumer, each article is acknowledged once the loop's
// body has run to its end for it. The one at which the loop breaks is not, and
// so comes again. Progress marks are acknowledged too. If the consumer is reset
// meanwhile, the stream goes on from its new position. Any error is the last thing yielded.
func (c *Client) Stream(
	ctx context.Context, request *furrowv1.StreamArticlesRequest,
) iter.Seq2[*furrowv1.StreamArticlesResponse, error] {
	return func(yield func(*furrowv1.StreamArticlesResponse, error) bool) {
		for messages, err := range c.Batches(ctx, request, 1) {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(messages[0], nil) {
				return
			}
		}
	}
}

// Batches is Stream for a reader that is faster in bulk. It yields the messages that have come, up to limit or
// about 512 kB at a time, and waits for no more than one. Each batch is acknowledged as a whole.
func (c *Client) Batches(
	ctx context.Context, request *furrowv1.StreamArticlesRequest, limit int,
) iter.Seq2[[]*furrowv1.StreamArticlesResponse, error] {
	return func(yield func(batch, error) bool) {
		position := proto.CloneOf(cmp.Or(request, &furrowv1.StreamArticlesRequest{}))
		receive := func() error { return c.receive(ctx, position, limit, yield) }
		err := c.retry(ctx, receive)
		for status.Code(err) == codes.Aborted { // the consumer was reset
			position.After = ""
			err = c.retry(ctx, receive)
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// receive runs one stream, and keeps request.After at the last message that was handled.
func (c *Client) receive(
	ctx context.Context, request *furrowv1.StreamArticlesRequest, limit int, yield func(batch, error) bool,
) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	sent := proto.CloneOf(request)
	sent.IncludeProgress = true
	stream, err := c.StreamArticles(ctx, sent, grpc.WaitForReady(true))
	if err != nil {
		return err
	}
	for messages, err := range gather(ctx, stream.Recv, limit) {
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		last := messages[len(messages)-1]
		if last.GetArticle() == nil && !request.GetIncludeProgress() {
			messages = messages[:len(messages)-1]
		}
		if len(messages) > 0 && !yield(messages, nil) {
			break
		}
		request.After = last.GetCursor()
		if request.GetConsumer() == "" {
			continue
		}
		if err := c.acknowledge(ctx, request); err != nil {
			return err
		}
	}
	return nil
}

// acknowledge keeps trying for a moment after ctx ends, so that a handled article is not delivered again after a stop.
func (c *Client) acknowledge(ctx context.Context, request *furrowv1.StreamArticlesRequest) error {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, cancel) })()
	return c.retry(lasting, func() error {
		acknowledgement := &furrowv1.AcknowledgeRequest{Consumer: request.GetConsumer(), Cursor: request.GetAfter()}
		_, err := c.Acknowledge(lasting, acknowledgement, grpc.WaitForReady(true))
		return err
	})
}

// retry repeats a call for as long as it fails because the coordinator went away.
func (c *Client) retry(ctx context.Context, call func() error) error {
	for pause := retryPause; ; pause = min(2*pause, longestPause) {
		start := time.Now()
		err := call()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		if !isInterruption(err) || c.conn.GetState() == connectivity.Shutdown {
			return err
		}
		if time.Since(start) > longestPause {
			pause = retryPause
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// isInterruption is true if the connection to the coordinator broke. A reverse proxy may cut off just the call.
// Only the text of gRPC's error tells that apart from a failure in the coordinator.
func isInterruption(err error) bool {
	switch s := status.Convert(err); s.Code() {
	case codes.Unavailable, codes.Canceled:
		return true
	case codes.Internal:
		return strings.HasPrefix(s.Message(), "stream terminated by RST_STREAM") ||
			strings.HasPrefix(s.Message(), "server closed the stream without sending trailers") ||
			s.Message() == io.ErrUnexpectedEOF.Error()
	default:
		return false
	}
}
