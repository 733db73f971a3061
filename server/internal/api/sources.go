package api

import (
	"cmp"
	"context"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (s *service) ListSources(_ context.Context, req *furrowv1.ListSourcesRequest) (*furrowv1.ListSourcesResponse, error) {
	limit, _, err := paging(req.GetPageSize(), "")
	after, tokenErr := afterOf(req.GetPageToken())
	if err = cmp.Or(required("crawl", req.GetCrawl()), err, tokenErr); err != nil {
		return nil, err
	}
	record, err := s.db.Crawl(req.GetCrawl())
	if err != nil {
		return nil, err
	}
	sources, err := s.crawls.Sources(record, after, limit+1)
	reply := &furrowv1.ListSourcesResponse{Sources: sources}
	if len(sources) > limit {
		reply.Sources, reply.NextPageToken = sources[:limit], pageToken(sources[limit-1].GetSite())
	}
	return reply, err
}

func (s *service) UpdateSource(ctx context.Context, req *furrowv1.UpdateSourceRequest) (*furrowv1.UpdateSourceResponse, error) {
	if err := required("crawl", req.GetCrawl()); err != nil {
		return nil, err
	}
	source, err := s.crawls.UpdateSource(ctx, req.GetCrawl(), req.GetSite(), req.GetStatus())
	return &furrowv1.UpdateSourceResponse{Source: source}, err
}
