package store

import (
	"encoding/json"
	"fmt"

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
	pages, err := s.rank(q)
	if err != nil {
		return nil, err
	}
	// Reading a verdict costs far more than scoring a page, so the filter sees only as many as it takes.
	where, args := conditions(filter)
	var hits []Hit
	for size := min(limit, maxFilterBatch); len(pages) > 0 && len(hits) < limit; size = min(2*size, maxFilterBatch) {
		batch := pages[:min(size, len(pages))]
		ids := make([]int64, len(batch))
		for i, page := range batch {
			ids[i] = page.id
		}
		passed, err := collect(s.readers, func(row scanner) (hit Hit, err error) {
			var place int
			err = row.Scan(&place, &hit.ArticleID)
			hit.Score = batch[place].score
			return hit, err
		}, `SELECT ranked.key, v.id FROM json_each(?) ranked
			CROSS JOIN verdicts v ON v.page_id = ranked.value`+articleJoins+
			`WHERE v.relevant`+where+` ORDER BY ranked.key, v.id`, append([]any{jsonList(ids)}, args...)...)
		if err != nil {
			return nil, err
		}
		hits, pages = append(hits, passed...), pages[len(batch):]
	}
	return hits[:min(limit, len(hits))], nil
}

const maxFilterBatch = 4096

// Analyzer is the one that the index was made with, and so already knows its words.
func (s *Store) Analyzer() *analysis.Analyzer { return s.analyzer }

// TermFrequencies says how many pages have each of some terms, and how many are in the index.
func (s *Store) TermFrequencies(terms []string) (having map[string]int, pages int, err error) {
	list, err := json.Marshal(append([]string{}, terms...))
	if err != nil {
		return nil, 0, fmt.Errorf("list the terms: %w", err)
	}
	if err := s.catchUp(); err != nil {
		return nil, 0, err
	}
	having = map[string]int{}
	_, err = collect(s.readers, func(row scanner) (term string, err error) {
		var count int
		err = row.Scan(&term, &count)
		having[term] = count
		return term, err
	}, allSegments+`SELECT term, sum(entries) FROM segments CROSS JOIN json_each(?2) wanted
		CROSS JOIN search_lists ON segment = number AND term = wanted.value GROUP BY term`,
		search.SegmentSize, string(list))
	if err == nil {
		pages, err = first(collect(s.readers, scanValue[int], `SELECT entries FROM search_state`))
	}
	return having, pages, err
}
