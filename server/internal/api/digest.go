package api

import (
	"cmp"
	"context"
	"math"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive"
)

const maxRising = 100

func (s *service) GetDigest(ctx context.Context, req *furrowv1.GetDigestRequest) (*furrowv1.GetDigestResponse, error) {
	filter, err := s.readFilter(req.GetFilter(), true)
	err = cmp.Or(err,
		within("limit", req.GetLimit(), 0, maxPageSize), within("offset", req.GetOffset(), 0, math.MaxInt32))
	if err != nil {
		return nil, err
	}
	req.Filter = filter
	digest, err := archive.Digest(ctx, s.db, req)
	return &furrowv1.GetDigestResponse{Digest: digest}, err
}

func (s *service) GetTrends(ctx context.Context, req *furrowv1.GetTrendsRequest) (*furrowv1.GetTrendsResponse, error) {
	filter, err := s.readFilter(req.GetFilter(), true)
	if err = cmp.Or(err, known("by", req.GetBy()), within("rising", req.GetRising(), 0, maxRising)); err != nil {
		return nil, err
	}
	req.Filter = filter
	return archive.Trends(ctx, s.db, req)
}
