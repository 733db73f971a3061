package client

import (
	"context"
	"slices"
	"strconv"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// withLimit tells the coordinator how large a reply the call accepts. As in gRPC, the last such option counts.
func withLimit(ctx context.Context, options []grpc.CallOption) context.Context {
	for _, option := range slices.Backward(options) {
		if limit, ok := option.(grpc.MaxRecvMsgSizeCallOption); ok {
			return metadata.AppendToOutgoingContext(ctx, furrowv1.MaxReplyBytesKey, strconv.Itoa(limit.MaxRecvMsgSize))
		}
	}
	return ctx
}

func announceLimit(
	ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker,
	options ...grpc.CallOption,
) error {
	return invoke(withLimit(ctx, options), method, request, reply, conn, options...)
}

func announceStreamLimit(
	ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer,
	options ...grpc.CallOption,
) (grpc.ClientStream, error) {
	return open(withLimit(ctx, options), desc, conn, method, options...)
}
