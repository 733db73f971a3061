package store

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store/search"
)

// Hit is an article that matches a query.
type Hit struct {
	ArticleID int64
	Score     float64
}

// Search lists the best articles that match a query and pass the filter. Of equal ones the newer comes first.
func (s *Store) Search(q *query.Query, filter *furrowv1.ArticleFilter, limit int) ([]Hit, error) {
	finder, err := s.finder()
	if err != nil {
		return nil, err
	}
	matches, err := finder.Find(q)
	if err != nil {
		return nil, err
	}
	// The index answers the filter's own queries far sooner than reading each page would.
	for _, text := range queriesOf(filter) {
		if matches, err = alsoMatching(finder, matches, text); err != nil {
			return nil, err
		}
	}
	rest := proto.CloneOf(cmp.Or(filter, &furrowv1.ArticleFilter{}))
	if !rest.GetFirstReports() { // which asks whether other articles match too
		rest.Match, rest.Language = "", ""
	}
	hits, err := s.passing(matches, rest)
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.ArticleID, a.ArticleID))
	})
	return hits[:min(limit, len(hits))], err
}

func (s *Store) finder() (*search.Finder, error) {
	if err := s.catchUp(); err != nil {
		return nil, err
	}
	return search.NewFinder(searchIndex{s.readers}, s.analyzer)
}

func alsoMatching(finder *search.Finder, matches []search.Match, text string) ([]search.Match, error) {
	q, err := query.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("read the filter: %w", err)
	}
	others, err := finder.Find(q)
	return slices.DeleteFunc(matches, func(m search.Match) bool {
		for len(others) > 0 && others[0].Entry < m.Entry {
			others = others[1:]
		}
		return len(others) == 0 || others[0].Entry != m.Entry
	}), err
}

// passing returns a hit for each match whose article passes the filter.
func (s *Store) passing(matches []search.Match, filter *furrowv1.ArticleFilter) ([]Hit, error) {
	where, args, err := s.bulkConditions(filter)
	if err != nil {
		return nil, err
	}
	crawls := ``
	if filter.GetCrawl() != "" {
		crawls = ` CROSS JOIN crawls c ON c.id = v.crawl_id`
	}
	// All results come in a single row, since fetching a row costs more than finding it.
	list, err := first(collect(s.readers, scanValue[string], `
		SELECT coalesce(group_concat(found.key || ':' || v.id, ' '), '') FROM json_each(?) found
		CROSS JOIN search_entries e ON e.id = found.value CROSS JOIN verdicts v ON v.page_id = e.page_id`+crawls+`
		WHERE v.relevant`+where, append([]any{jsonList(entriesOf(matches))}, args...)...))
	hits := make([]Hit, 0, len(matches))
	for pair := range strings.FieldsSeq(list) {
		key, id, _ := strings.Cut(pair, ":")
		place, _ := strconv.Atoi(key) // SQLite wrote both
		articleID, _ := strconv.ParseInt(id, 10, 64)
		hits = append(hits, Hit{articleID, matches[place].Score})
	}
	return hits, err
}

// Analyzer returns the index's own analyzer, which already has the indexed words in its cache.
func (s *Store) Analyzer() *analysis.Analyzer { return s.analyzer }

// TermFrequencies says how many pages have each of some stems, and how many are in the index.
func (s *Store) TermFrequencies(stems []string) (having map[string]int, pages int, _ error) {
	finder, err := s.finder()
	if err != nil {
		return nil, 0, err
	}
	having, err = finder.Frequencies(stems)
	return having, finder.Pages(), err
}
