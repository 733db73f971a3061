package api

import (
	"cmp"
	"context"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/sources"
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
	sites, err := s.db.Sites(record.ID, after, limit+1)
	if err != nil {
		return nil, err
	}
	reply := &furrowv1.ListSourcesResponse{}
	if len(sites) > limit {
		sites = sites[:limit]
		reply.NextPageToken = pageToken(sites[limit-1].Name)
	}
	reply.Sources, err = sources.Describe(s.db, record, sites...)
	if n := countThatFits(reply.GetSources()); n < len(reply.GetSources()) {
		reply.Sources, reply.NextPageToken = reply.GetSources()[:n], pageToken(sites[n-1].Name)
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
