package sdk

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"strconv"
	"sync/atomic"
	"syscall"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

// mapSharedPages maps the file in which the host puts a batch's documents. It gives nil if the host has none.
func mapSharedPages() ([]byte, error) {
	number, isSet := os.LookupEnv(pluginv1.PagesEnv)
	if !isSet {
		return nil, nil
	}
	fd, err := strconv.Atoi(number)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(fd)
	return syscall.Mmap(fd, 0, pluginv1.PagesBytes, syscall.PROT_READ, syscall.MAP_SHARED)
}

func (s extractorServer) ExtractBatch(
	ctx context.Context, req *pluginv1.ExtractBatchRequest,
) (*pluginv1.ExtractBatchResponse, error) {
	rest := s.sharedPages
	for i, size := range req.GetSharedSizes() {
		if i >= len(req.GetRequests()) || int64(size) > int64(len(rest)) {
			return nil, status.Error(codes.InvalidArgument, "shared_sizes fit neither the requests nor the file")
		}
		req.Requests[i].Html, rest = rest[:size:size], rest[size:]
	}
	responses, err := answerEach(ctx, req.GetRequests(), runtime.GOMAXPROCS(0), s.Extract)
	return &pluginv1.ExtractBatchResponse{Responses: responses}, err
}

func (s classifierServer) ClassifyBatch(
	ctx context.Context, req *pluginv1.ClassifyBatchRequest,
) (*pluginv1.ClassifyBatchResponse, error) {
	responses, err := answerEach(ctx, req.GetRequests(), runtime.GOMAXPROCS(0), s.Classify)
	return &pluginv1.ClassifyBatchResponse{Responses: responses}, err
}

func (s scorerServer) ScoreBatch(
	ctx context.Context, req *pluginv1.ScoreBatchRequest,
) (*pluginv1.ScoreBatchResponse, error) {
	responses, err := answerEach(ctx, req.GetRequests(), 1, s.Score)
	return &pluginv1.ScoreBatchResponse{Responses: responses}, err
}

// answerEach has some goroutines take the requests in order. The caller's is one of them, since its stack is grown.
func answerEach[Request, Response any](
	ctx context.Context, requests []Request, goroutines int, answer func(context.Context, Request) (Response, error),
) ([]Response, error) {
	responses := make([]Response, len(requests))
	var taken atomic.Int64
	work := func() (err error) {
		for i := taken.Add(1) - 1; err == nil && i < int64(len(requests)); i = taken.Add(1) - 1 {
			responses[i], err = answer(ctx, requests[i])
		}
		return err
	}
	var others errgroup.Group
	for range min(goroutines, len(requests)) - 1 {
		others.Go(work)
	}
	err := work()
	return responses, cmp.Or(err, others.Wait())
}
