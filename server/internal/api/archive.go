package api

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"

	"google.golang.org/grpc"

	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive"
	"github.com/furrow/furrow/server/internal/settings"
)

const (
	defaultResults    = 20
	defaultNeighbours = 10
	maxNeighbours     = 100
	maxMembers        = 10_000
	backupPiece       = 1 << 20
)

func (s *service) SearchArticles(
	_ context.Context, req *furrowv1.SearchArticlesRequest,
) (*furrowv1.SearchArticlesResponse, error) {
	limit, offset, err := paging(cmp.Or(req.GetPageSize(), defaultResults), req.GetPageToken())
	if err = cmp.Or(err, within("page_token", offset, 0, math.MaxInt32)); err != nil {
		return nil, err
	}
	filter, err := s.readFilter(req.GetFilter(), true)
	if err != nil {
		return nil, err
	}
	q, err := s.queryOf(req)
	if err != nil {
		return nil, err
	}
	results, err := archive.Search(s.db, q, filter, int(offset), limit)
	reply := &furrowv1.SearchArticlesResponse{Results: results.Found, TotalSize: int32(results.Total)}
	if results.Next > 0 {
		reply.NextPageToken = pageToken(int64(results.Next))
	}
	return reply, err
}

func (s *service) queryOf(req *furrowv1.SearchArticlesRequest) (*query.Query, error) {
	if req.GetAbout() != "" {
		err := settings.Check(req.GetQuery() == "", "about", "give a question or a query, not both")
		return query.About(s.db.Analyzer(), req.GetAbout()), err
	}
	q, err := query.Parse(req.GetQuery())
	if errors.As(err, new(query.FieldError)) { // a text with any other mistake is still worth searching for
		return nil, settings.Invalid("query", "%v", err)
	}
	return q, nil
}

func (s *service) ListSimilarArticles(
	_ context.Context, req *furrowv1.ListSimilarArticlesRequest,
) (*furrowv1.ListSimilarArticlesResponse, error) {
	id, idErr := articleID(req.GetId())
	filter, err := s.readFilter(req.GetFilter(), true)
	err = cmp.Or(idErr, err, within("limit", req.GetLimit(), 0, maxNeighbours), known("measure", req.GetMeasure()))
	if err != nil {
		return nil, err
	}
	limit := int(cmp.Or(req.GetLimit(), defaultNeighbours))
	neighbours, err := archive.Similar(s.db, id, filter, req.GetMeasure(), limit)
	return &furrowv1.ListSimilarArticlesResponse{Neighbours: neighbours}, err
}

func (s *service) ListClusters(
	req *furrowv1.ListClustersRequest, stream grpc.ServerStreamingServer[furrowv1.ListClustersResponse],
) (err error) {
	ofTemplates := req.GetKind() == furrowv1.ClusterKind_CLUSTER_KIND_TEMPLATES
	req.Filter, err = s.readFilter(req.GetFilter(), true)
	err = cmp.Or(
		err,
		known("kind", req.GetKind()),
		known("measure", req.GetMeasure()),
		within("level", req.GetLevel(), 0, 1),
		within("min_size", req.GetMinSize(), 0, math.MaxInt32),
		within("max_members", req.GetMaxMembers(), 0, maxMembers),
		settings.Check(ofTemplates || req.Level == nil,
			"level", "applies to templates, since stories are not cut from a tree"),
		settings.Check(!ofTemplates || req.GetFilter().GetLanguage() == "",
			"filter.language", "applies to stories, since templates are of pages that may have no text"),
	)
	if err != nil {
		return err
	}
	tree, clusters, err := archive.Clusters(stream.Context(), s.db, req, archive.MaxItems)
	if err == nil {
		err = stream.Send(&furrowv1.ListClustersResponse{Part: &furrowv1.ListClustersResponse_Tree{Tree: tree}})
	}
	for ; err == nil && len(clusters) > 0; clusters = clusters[1:] {
		clusters[0].Members = fitting(clusters[0].GetMembers())
		part := &furrowv1.ListClustersResponse_Cluster{Cluster: clusters[0]}
		err = stream.Send(&furrowv1.ListClustersResponse{Part: part})
	}
	return err
}

func (s *service) BackUp(_ *furrowv1.BackUpRequest, stream grpc.ServerStreamingServer[furrowv1.BackUpResponse]) error {
	snapshot, err := s.db.Snapshot(stream.Context())
	if err != nil {
		return err
	}
	defer func() { _ = snapshot.Close() }()
	for sum := sha256.New(); ; {
		piece, err := io.ReadAll(io.TeeReader(io.LimitReader(snapshot, backupPiece), sum))
		switch {
		case err != nil:
			return fmt.Errorf("read the copy of the database: %w", err)
		case len(piece) == 0:
			return stream.Send(&furrowv1.BackUpResponse{Sha256: sum.Sum(nil)})
		}
		if err := stream.Send(&furrowv1.BackUpResponse{Data: piece}); err != nil {
			return err
		}
	}
}
