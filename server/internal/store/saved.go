package store

import (
	"fmt"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// SavedSearch is a filter with a name.
type SavedSearch struct {
	Name   string
	Filter *furrowv1.ArticleFilter
	// Seen is the position of the stream at which it was saved.
	Seen int64
}

// SaveSearch replaces any search of that name.
func (t *Tx) SaveSearch(crawlID int64, name string, filter *furrowv1.ArticleFilter) {
	t.exec(`INSERT OR REPLACE INTO saved_searches VALUES (?, ?, ?, (`+selectHead+`))`, crawlID, name, blob{filter})
}

// DeleteSavedSearch does nothing if there is none of that name.
func (t *Tx) DeleteSavedSearch(crawlID int64, name string) {
	t.exec(`DELETE FROM saved_searches WHERE crawl_id = ? AND name = ?`, crawlID, name)
}

// SavedSearches lists a crawl's by name.
func (s *Store) SavedSearches(crawlID int64) ([]SavedSearch, error) {
	return collect(s.readers, func(row scanner) (SavedSearch, error) {
		saved := SavedSearch{Filter: &furrowv1.ArticleFilter{}}
		err := row.Scan(&saved.Name, blob{saved.Filter}, &saved.Seen)
		return saved, err
	}, `SELECT name, filter, seen FROM saved_searches WHERE crawl_id = ? ORDER BY name COLLATE NOCASE`, crawlID)
}

// CountNew counts the articles that pass a saved search, and were delivered after it was saved.
func (s *Store) CountNew(saved SavedSearch) (int64, error) {
	where, args, err := s.listConditions(saved.Filter)
	if err != nil {
		return 0, fmt.Errorf("saved search %q: %w", saved.Name, err)
	}
	return first(collect(s.readers, scanValue[int64], `SELECT count(*)
		FROM (SELECT DISTINCT verdict_id FROM events NOT INDEXED WHERE seq > ? AND kind = 1) e
		CROSS JOIN verdicts v ON v.id = e.verdict_id CROSS JOIN crawls c ON c.id = v.crawl_id
		WHERE v.relevant`+where, append([]any{saved.Seen}, args...)...))
}
