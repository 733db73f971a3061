package api

import (
	"context"
	"math"
	"strconv"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// defaultReplyBytes is what gRPC clients take unless they are told otherwise.
	defaultReplyBytes = 4 << 20
	// itemFraming is the most that the tag and the length of a list's item take.
	itemFraming = 5
)

func replyLimit(ctx context.Context) (int, error) {
	given := metadata.ValueFromIncomingContext(ctx, furrowv1.MaxReplyBytesKey)
	if len(given) == 0 {
		return defaultReplyBytes, nil
	}
	limit, err := strconv.Atoi(given[0])
	if err != nil || limit <= 0 {
		return 0, settings.Invalid(furrowv1.MaxReplyBytesKey, "%.40q is not a number of bytes", given[0])
	}
	return limit, nil
}

// fitted returns a reply, or a copy that is cut to the caller's limit.
func fitted(ctx context.Context, reply any) (any, error) {
	limit, err := replyLimit(ctx)
	if err != nil {
		return nil, err
	}
	message := reply.(proto.Message)
	size := proto.Size(message)
	if size <= limit {
		return reply, nil
	}
	message = proto.Clone(message)
	if !shorten(message, limit) {
		const problem = "the reply has %d bytes and cannot be cut to %d: raise the client's limit, and send that as %s"
		return nil, status.Errorf(codes.ResourceExhausted, problem, size, limit, furrowv1.MaxReplyBytesKey)
	}
	return message, nil
}

// fittingStream cuts each message to the caller's limit.
type fittingStream struct {
	grpc.ServerStream
}

func (s fittingStream) SendMsg(message any) error {
	message, err := fitted(s.Context(), message)
	if err != nil {
		return err
	}
	return s.ServerStream.SendMsg(message)
}

// countThatFits is how many of the items go into one message. The first always does.
func countThatFits[T proto.Message](items []T) int {
	size := 0
	for i, item := range items {
		size += proto.Size(item) + itemFraming
		if i > 0 && size > store.MaxBatchBytes {
			return i
		}
	}
	return len(items)
}

// fitting returns as many of the first items as go into one message, for a list that is not paged.
func fitting[T proto.Message](items []T) []T {
	return items[:countThatFits(items)]
}

// inParts sends a list in as many messages as it needs. An empty list still gets one message.
func inParts[T proto.Message](items []T, send func([]T) error) error {
	for {
		n := countThatFits(items)
		if err := send(items[:n]); err != nil || n == len(items) {
			return err
		}
		items = items[n:]
	}
}

// WithWholeReplies is for a connection within the coordinator, whose replies need no limit.
func WithWholeReplies() grpc.DialOption {
	return grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32), grpc.PerRPCCredentials(noLimit{}))
}

// noLimit adds its metadata to every call, as credentials do.
type noLimit struct{}

func (noLimit) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{furrowv1.MaxReplyBytesKey: strconv.Itoa(math.MaxInt32)}, nil
}

func (noLimit) RequireTransportSecurity() bool { return false }
