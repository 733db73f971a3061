package api

import (
	"context"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (s *service) Extract(ctx context.Context, req *furrowv1.ExtractRequest) (*furrowv1.ExtractResponse, error) {
	page, err := s.tools.Extract(ctx, req, s.db.Now())
	return &furrowv1.ExtractResponse{Page: page}, err
}

func (s *service) Classify(ctx context.Context, req *furrowv1.ClassifyRequest) (*furrowv1.ClassifyResponse, error) {
	verdict, err := s.tools.Classify(ctx, req)
	return &furrowv1.ClassifyResponse{Verdict: verdict}, err
}

func (s *service) ListPlugins(
	ctx context.Context, _ *furrowv1.ListPluginsRequest,
) (*furrowv1.ListPluginsResponse, error) {
	return &furrowv1.ListPluginsResponse{Plugins: s.tools.Plugins.List(ctx)}, nil
}

func (s *service) SwapPlugin(
	ctx context.Context, req *furrowv1.SwapPluginRequest,
) (*furrowv1.SwapPluginResponse, error) {
	view, err := s.operate("crawl", req.GetCrawl(), func() error {
		return s.crawls.Swap(ctx, req.GetCrawl(), req.GetKind(), req.GetPlugin())
	})
	return &furrowv1.SwapPluginResponse{Crawl: view}, err
}

func (s *service) DraftTopic(
	ctx context.Context, req *furrowv1.DraftTopicRequest,
) (*furrowv1.DraftTopicResponse, error) {
	return s.tools.DraftTopic(ctx, req)
}

func (s *service) TrainTopic(
	ctx context.Context, req *furrowv1.TrainTopicRequest,
) (*furrowv1.TrainTopicResponse, error) {
	training, err := s.tools.TrainTopic(ctx, req)
	return &furrowv1.TrainTopicResponse{Training: training}, err
}
