package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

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

func (s *service) CompareArchive(
	_ context.Context, req *furrowv1.CompareArchiveRequest,
) (*furrowv1.CompareArchiveResponse, error) {
	record, err := s.requiredCrawl(req.GetCrawl())
	err = cmp.Or(err, within("limit", req.GetLimit(), 0, maxPageSize),
		settings.CheckTime("stored_by", req.GetStoredBy()))
	if err != nil {
		return nil, err
	}
	position, err := s.db.Position(req.GetCursor())
	if errors.Is(err, store.ErrMalformedCursor) {
		err = settings.Invalid("cursor", "%v", err)
	}
	if err != nil {
		return nil, err
	}
	storedBy := cmp.Or(req.GetStoredBy(), timestamppb.New(s.db.Now()))
	moves, err := s.db.Moves(record.ID, position.Seq, storedBy.AsTime())
	var joined, left []*furrowv1.Article
	for _, move := range moves {
		if move.Joined {
			joined = append(joined, move.Article)
		} else {
			left = append(left, move.Article)
		}
	}
	limit := int(req.GetLimit())
	return &furrowv1.CompareArchiveResponse{
		JoinedCount: int64(len(joined)), Joined: joined[:min(len(joined), limit)],
		LeftCount: int64(len(left)), Left: left[:min(len(left), limit)],
	}, err
}

// listByPublication has page tokens that hold a time and an id.
func (s *service) listByPublication(req *furrowv1.ListArticlesRequest) (*furrowv1.ListArticlesResponse, error) {
	limit, _, err := paging(req.GetPageSize(), "")
	filter, filterErr := s.readFilter(req.GetFilter(), true)
	err = cmp.Or(err, filterErr, settings.Check(req.GetNewestFirst(), "by_publication", "needs newest_first"))
	if err != nil {
		return nil, err
	}
	var from store.Bookmark
	reply := &furrowv1.ListArticlesResponse{}
	if req.GetPageToken() == "" {
		head, err := s.db.Head()
		if err != nil {
			return nil, err
		}
		reply.Cursor = s.db.Cursor(head)
	} else {
		place, _ := afterOf(req.GetPageToken()) // a foreign token gives no numbers
		if _, err := fmt.Sscan(place, &from.Time, &from.ID); err != nil {
			return nil, errPageToken()
		}
	}
	articles, next, err := s.db.Published(from, filter, limit)
	reply.Articles = articles
	if next != (store.Bookmark{}) {
		reply.NextPageToken = pageToken(fmt.Sprint(next.Time, next.ID))
	}
	return reply, err
}
