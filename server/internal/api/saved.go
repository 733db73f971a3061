package api

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	maxSavedSearches  = 100
	maxSearchNameSize = 100
)

func (s *service) SaveSearch(_ context.Context, req *furrowv1.SaveSearchRequest) (*furrowv1.SaveSearchResponse, error) {
	name := strings.TrimSpace(req.GetName())
	filter, err := s.readFilter(req.GetFilter(), true)
	err = cmp.Or(err, required("name", name), required("filter.crawl", filter.GetCrawl()),
		settings.Check(utf8.RuneCountInString(name) <= maxSearchNameSize,
			"name", "takes up to %d characters", maxSearchNameSize))
	if err != nil {
		return nil, err
	}
	record, saved, err := s.savedSearches(filter.GetCrawl())
	if err != nil {
		return nil, err
	}
	isKnown := slices.ContainsFunc(saved, func(other store.SavedSearch) bool { return other.Name == name })
	if !isKnown && len(saved) >= maxSavedSearches {
		return nil, settings.Invalid("name", "the crawl has %d saved searches already: delete one", len(saved))
	}
	return &furrowv1.SaveSearchResponse{}, s.db.Update(func(t *store.Tx) { t.SaveSearch(record.ID, name, filter) })
}

func (s *service) savedSearches(crawl string) (*store.Crawl, []store.SavedSearch, error) {
	record, err := s.requiredCrawl(crawl)
	if err != nil {
		return nil, nil, err
	}
	saved, err := s.db.SavedSearches(record.ID)
	return record, saved, err
}

func (s *service) ListSavedSearches(
	_ context.Context, req *furrowv1.ListSavedSearchesRequest,
) (*furrowv1.ListSavedSearchesResponse, error) {
	_, all, err := s.savedSearches(req.GetCrawl())
	reply := &furrowv1.ListSavedSearchesResponse{}
	for _, saved := range all {
		news, err := s.db.CountNew(saved)
		if err != nil {
			return nil, err
		}
		reply.Searches = append(reply.Searches,
			&furrowv1.SavedSearch{Name: saved.Name, Filter: saved.Filter, NewArticles: news})
	}
	return reply, err
}

func (s *service) DeleteSavedSearch(
	_ context.Context, req *furrowv1.DeleteSavedSearchRequest,
) (*furrowv1.DeleteSavedSearchResponse, error) {
	record, err := s.requiredCrawl(req.GetCrawl())
	if err := cmp.Or(err, required("name", req.GetName())); err != nil {
		return nil, err
	}
	err = s.db.Update(func(t *store.Tx) { t.DeleteSavedSearch(record.ID, req.GetName()) })
	return &furrowv1.DeleteSavedSearchResponse{}, err
}
