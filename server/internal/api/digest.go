package api

import (
	"cmp"
	"context"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive"
)

const defaultStories = 50

func (s *service) GetDigest(ctx context.Context, req *furrowv1.GetDigestRequest) (*furrowv1.GetDigestResponse, error) {
	filter, err := s.readFilter(req.GetFilter(), true)
	err = cmp.Or(err, within("limit", req.GetLimit(), 0, maxPageSize))
	if err != nil {
		return nil, err
	}
	digest, err := archive.Digest(ctx, s.db, filter, int(cmp.Or(req.GetLimit(), defaultStories)))
	return &furrowv1.GetDigestResponse{Digest: digest}, err
}
