// Package api serves furrow.v1.CrawlerService. Its handlers validate, call, and map errors to codes.
package api

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl"
	"github.com/furrow/furrow/server/internal/crawl/engine"
	"github.com/furrow/furrow/server/internal/crawl/rejudge"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/tools"
	"github.com/furrow/furrow/server/internal/problem"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/pdf"
	"github.com/furrow/furrow/server/internal/web/render"
)

type service struct {
	furrowv1.UnimplementedCrawlerServiceServer
	db     *store.Store
	crawls *crawl.Manager
	tools  tools.Tools
	tokens Tokens
}

// NewServer returns a gRPC server with the crawler, health and reflection services.
func NewServer(db *store.Store, crawls *crawl.Manager, tokens Tokens, options ...grpc.ServerOption) *grpc.Server {
	server := grpc.NewServer(append(options,
		grpc.WaitForHandlers(true),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: time.Minute}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 10 * time.Second}),
		// This runs before a request is read, so a stranger cannot make the server take in a large one.
		grpc.InTapHandle(func(ctx context.Context, call *tap.Info) (context.Context, error) {
			return ctx, tokens.admit(metadata.NewIncomingContext(ctx, call.Header), call.FullMethodName)
		}),
		grpc.UnaryInterceptor(func(
			ctx context.Context, req any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler,
		) (any, error) {
			if _, err := replyLimit(ctx); err != nil { // before the call has any effect
				return nil, withCode(err)
			}
			reply, err := handle(ctx, req)
			if err == nil {
				reply, err = fitted(ctx, reply)
			}
			return reply, withCode(err)
		}),
		grpc.StreamInterceptor(func(
			srv any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler,
		) error {
			return withCode(handle(srv, fittingStream{stream}))
		}),
	)...)
	crawler := &service{db: db, crawls: crawls, tools: tools.Tools{Plugins: crawls.Plugins}, tokens: tokens}
	furrowv1.RegisterCrawlerServiceServer(server, crawler)
	healthy := health.NewServer()
	name := furrowv1.CrawlerService_ServiceDesc.ServiceName
	healthy.SetServingStatus(name, grpc_health_v1.HealthCheckResponse_SERVING)
	grpc_health_v1.RegisterHealthServer(server, healthy)
	reflection.Register(server)
	return server
}

func withCode(err error) error {
	if _, hasCode := status.FromError(err); hasCode {
		return err
	}
	p := problem.Of(err)
	if mistake, ok := errors.AsType[*settings.FieldError](err); ok {
		p.Field, p.Message = mistake.Field, problem.Of(mistake.Err).GetMessage()
		return p.Err(codes.InvalidArgument)
	}
	if removed, ok := errors.AsType[*store.RemovedError](err); ok {
		p.Cause, p.Metadata = furrowv1.Cause_CAUSE_HISTORY_REMOVED, map[string]string{"oldest_cursor": removed.Oldest}
		return p.Err(codes.OutOfRange)
	}
	for _, mapping := range []struct {
		err  error
		code codes.Code
	}{
		{store.ErrNotFound, codes.NotFound},
		{store.ErrForeignCursor, codes.OutOfRange},
		{crawl.ErrOtherTopic, codes.AlreadyExists},
		{crawl.ErrNameInUse, codes.AlreadyExists},
		{crawl.ErrState, codes.FailedPrecondition},
		{settings.ErrLacking, codes.FailedPrecondition},
		{rejudge.ErrSuperseded, codes.Aborted},
		{crawl.ErrClosing, codes.Unavailable},
		{pluginhost.ErrUnavailable, codes.FailedPrecondition},
		{engine.ErrNoWorkers, codes.FailedPrecondition},
		{pdf.ErrNoProgram, codes.FailedPrecondition},
		{render.ErrNoBrowser, codes.FailedPrecondition},
		{pluginhost.ErrPage, codes.Aborted},
		{context.Canceled, codes.Canceled},
		{context.DeadlineExceeded, codes.DeadlineExceeded},
	} {
		if errors.Is(err, mapping.err) {
			return p.Err(mapping.code)
		}
	}
	return p.Err(codes.Internal)
}
