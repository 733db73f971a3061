package api

import (
	"cmp"
	"context"
	"math"
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const filterValueArticles = 5000

func (s *service) requiredCrawl(name string) (*store.Crawl, error) {
	if err := required("crawl", name); err != nil {
		return nil, err
	}
	return s.db.Crawl(name)
}

func (s *service) ListNearMisses(
	_ context.Context, req *furrowv1.ListNearMissesRequest,
) (*furrowv1.ListNearMissesResponse, error) {
	limit, offset, err := paging(req.GetPageSize(), req.GetPageToken())
	if err := cmp.Or(err, within("page_token", offset, 0, math.MaxInt32)); err != nil {
		return nil, err
	}
	record, err := s.requiredCrawl(req.GetCrawl())
	if err != nil {
		return nil, err
	}
	articles, err := s.db.NearMisses(record.ID, offset, limit+1)
	count := min(limit, countThatFits(articles))
	reply := &furrowv1.ListNearMissesResponse{Articles: articles[:count]}
	if count < len(articles) {
		reply.NextPageToken = pageToken(offset + int64(count))
	}
	return reply, err
}

func (s *service) ListFilterValues(
	_ context.Context, req *furrowv1.ListFilterValuesRequest,
) (*furrowv1.ListFilterValuesResponse, error) {
	record, err := s.requiredCrawl(req.GetCrawl())
	if err != nil {
		return nil, err
	}
	categories, sites, err := s.db.FilterValues(record.ID, filterValueArticles)
	if err != nil {
		return nil, err
	}
	labels, err := s.db.CommonLabels(record.ID, maxPageSize)
	return &furrowv1.ListFilterValuesResponse{Categories: categories, Sites: sites, Labels: labels}, err
}

func (s *service) GetTimeline(
	_ context.Context, req *furrowv1.GetTimelineRequest,
) (*furrowv1.GetTimelineResponse, error) {
	if len(req.GetSites()) > maxPageSize || slices.Contains(req.GetSites(), "") {
		return nil, settings.Invalid("sites", "takes up to %d names, none of them empty", maxPageSize)
	}
	record, err := s.requiredCrawl(req.GetCrawl())
	if err != nil {
		return nil, err
	}
	return archive.Timeline(s.db, record, req.GetSites())
}
