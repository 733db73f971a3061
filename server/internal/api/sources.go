package api

import (
	"cmp"
	"context"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/settings"
)

const maxSitesAtOnce = 10_000

func (s *service) ListSources(
	_ context.Context, req *furrowv1.ListSourcesRequest,
) (*furrowv1.ListSourcesResponse, error) {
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
	reply.Sources, err = s.crawls.Sources(record.Name, sites)
	if n := countThatFits(reply.GetSources()); n < len(reply.GetSources()) {
		reply.Sources, reply.NextPageToken = reply.GetSources()[:n], pageToken(sites[n-1].Name)
	}
	return reply, err
}

func (s *service) UpdateSource(
	ctx context.Context, req *furrowv1.UpdateSourceRequest,
) (*furrowv1.UpdateSourceResponse, error) {
	err := cmp.Or(
		required("crawl", req.GetCrawl()),
		// An unknown field may name further sites. Ignoring it would leave them unchanged without a word.
		settings.Check(len(req.ProtoReflect().GetUnknown()) == 0,
			"sites", "the request has a field that this coordinator does not know: use a client of its release"),
		settings.Check(len(req.GetSites()) > 0, "sites", "is required"),
		settings.Check(len(req.GetSites()) <= maxSitesAtOnce,
			"sites", "takes up to %d; block more than that with blocked_domains", maxSitesAtOnce))
	if err != nil {
		return nil, err
	}
	changed, err := s.crawls.UpdateSources(ctx, req.GetCrawl(), req.GetSites(), req.GetStatus())
	return &furrowv1.UpdateSourceResponse{Sources: fitting(changed)}, err
}
