package api

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	defaultReviewItems = 20
	maxMarkURLs        = 100
)

func (s *service) ReviewArticles(
	ctx context.Context, req *furrowv1.ReviewArticlesRequest,
) (*furrowv1.ReviewArticlesResponse, error) {
	if err := cmp.Or(required("crawl", req.GetCrawl()), within("limit", req.GetLimit(), 0, maxPageSize)); err != nil {
		return nil, err
	}
	if len(req.GetIds()) > maxPageSize {
		return nil, settings.Invalid("ids", "give at most %d at once", maxPageSize)
	}
	var ids []int64
	for _, text := range req.GetIds() {
		id, err := articleID(text)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	items, err := s.crawls.Review(ctx, req.GetCrawl(), int(cmp.Or(req.GetLimit(), defaultReviewItems)), ids)
	return &furrowv1.ReviewArticlesResponse{Items: fitting(items)}, err
}

func (s *service) MarkArticles(
	ctx context.Context, req *furrowv1.MarkArticlesRequest,
) (*furrowv1.MarkArticlesResponse, error) {
	if err := required("crawl", req.GetCrawl()); err != nil {
		return nil, err
	}
	if req.GetMaxWait().AsDuration() < 0 {
		return nil, settings.Invalid("max_wait", "must not be negative")
	}
	return s.crawls.Mark(ctx, req)
}

func (s *service) ListMarks(_ context.Context, req *furrowv1.ListMarksRequest) (*furrowv1.ListMarksResponse, error) {
	limit, after, err := paging(req.GetPageSize(), req.GetPageToken())
	if err := cmp.Or(required("crawl", req.GetCrawl()), err); err != nil {
		return nil, err
	}
	record, err := s.db.Crawl(req.GetCrawl())
	if err != nil {
		return nil, err
	}
	if len(req.GetUrls()) > 0 {
		return marksAt(s.db.Committed(record.ID), req.GetUrls())
	}
	marks, err := s.db.Committed(record.ID).Marks(after, limit+1)
	reply, size := &furrowv1.ListMarksResponse{}, 0
	for i, mark := range marks {
		size += proto.Size(mark.Mark)
		if i == limit || i > 0 && size > store.MaxBatchBytes {
			reply.NextPageToken = pageToken(marks[i-1].ID)
			break
		}
		reply.Marks = append(reply.Marks, mark.Mark)
	}
	return reply, err
}

func marksAt(db store.Committed, urls []string) (*furrowv1.ListMarksResponse, error) {
	if len(urls) > maxMarkURLs {
		return nil, settings.Invalid("urls", "give at most %d at once", maxMarkURLs)
	}
	reply := &furrowv1.ListMarksResponse{}
	for _, url := range urls {
		mark, err := db.MarkAt(url)
		if err != nil {
			return nil, err
		}
		if mark != nil {
			reply.Marks = append(reply.Marks, mark)
		}
	}
	return reply, nil
}
