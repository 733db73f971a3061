package client

import (
	"context"
	"iter"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// maxBatchBytes leaves a batch, even as JSON, under the megabyte that message brokers take by default.
const maxBatchBytes = 512 << 10

type batch = []*furrowv1.StreamArticlesResponse

// gather receives in the background, and yields all that has come while the loop's body ran, up to a limit.
// So a slow reader gets large batches, and no message waits for others. A progress mark ends its batch.
func gather(
	ctx context.Context, receive func() (*furrowv1.StreamArticlesResponse, error), limit int,
) iter.Seq2[batch, error] {
	ready := make(chan batch, 1)
	var end error
	go func() {
		defer close(ready)
		end = fill(ctx, ready, receive, limit)
	}()
	return func(yield func(batch, error) bool) {
		for messages := range ready {
			if ctx.Err() != nil {
				yield(nil, ctx.Err())
				return
			}
			if !yield(messages, nil) {
				return
			}
		}
		yield(nil, end)
	}
}

// fill adds each message to the batch that waits in ready, or else begins another.
func fill(
	ctx context.Context, ready chan batch, receive func() (*furrowv1.StreamArticlesResponse, error), limit int,
) error {
	var open batch
	for bytes := 0; ; {
		message, err := receive()
		if err != nil {
			return err
		}
		size := proto.Size(message)
		hasRoom := len(open) > 0 && len(open) < limit && bytes+size <= maxBatchBytes
		if !hasRoom || open[len(open)-1].GetArticle() == nil || !takeBack(ready) {
			open, bytes = nil, 0
		}
		open, bytes = append(open, message), bytes+size
		select {
		case ready <- open:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// takeBack reports whether the last batch was still waiting.
func takeBack(ready chan batch) bool {
	select {
	case <-ready:
		return true
	default:
		return false
	}
}
