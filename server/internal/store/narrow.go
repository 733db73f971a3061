package store

import (
	"slices"

	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store/search"
)

const (
	// commonShare: a query that one page in so many matches is tried on the pages themselves, as a list is soon full.
	commonShare = 10
	// longStretch is how many events make it worth asking the search index and the labels first.
	longStretch = 1000
)

// narrowed has a selection pass quickly over the articles that cannot pass its filter, if it has many events to read.
// It is only for one that wants no article which fails the filter as it is now.
func (s *Store) narrowed(selected selection, filter *furrowv1.ArticleFilter, events int64) (selection, error) {
	if events < longStretch {
		return selected, nil
	}
	byLabels, labelArgs, err := s.labelCondition(filter)
	if err != nil {
		return selected, err
	}
	byIndex, indexArgs, err := s.indexCondition(filter)
	selected.where = `true` + byLabels + byIndex + ` AND ` + selected.where
	selected.whereArgs = slices.Concat(labelArgs, indexArgs, selected.whereArgs)
	return selected, err
}

// indexCondition rules out the pages that the search index has, and that a filter's rare queries do not match.
// It takes the index as it is, so a page that is new or has just changed is left for the filter itself.
func (s *Store) indexCondition(filter *furrowv1.ArticleFilter) (where string, args []any, _ error) {
	if len(queriesOf(filter)) == 0 {
		return "", nil, nil
	}
	last, err := first(collect(s.readers, scanValue[int64], `SELECT id FROM search_entries
		WHERE (SELECT version FROM search_state) = ? ORDER BY id DESC LIMIT 1`, search.Version))
	if last == 0 {
		return "", nil, err
	}
	finder, err := search.NewFinder(searchIndex{s.readers}, s.analyzer)
	if err != nil {
		return "", nil, err
	}
	lists, err := rareMatches(finder, filter)
	for _, entries := range lists {
		where += ` AND NOT EXISTS (SELECT 1 FROM search_entries
			WHERE page_id = v.page_id AND id <= ? AND id NOT` + amongIDs + `)`
		args = append(args, last, jsonList(entries))
	}
	return where, args, err
}

// rareMatches lists the entries of the index that match, for each of a filter's queries that few do.
func rareMatches(finder *search.Finder, filter *furrowv1.ArticleFilter) (lists [][]int64, _ error) {
	for _, text := range queriesOf(filter) {
		q, err := query.Parse(text)
		if err != nil {
			return nil, err
		}
		matches, err := finder.Find(q)
		if err != nil {
			return nil, err
		}
		if len(matches) < finder.Pages()/commonShare {
			lists = append(lists, entriesOf(matches))
		}
	}
	return lists, nil
}

func entriesOf(matches []search.Match) []int64 {
	entries := make([]int64, len(matches))
	for i, match := range matches {
		entries[i] = match.Entry
	}
	return entries
}
