package store

import (
	"cmp"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/search"
)

// Hit is an article that matches a query.
type Hit struct {
	ArticleID int64
	Score     float64
}

type scoredPage struct {
	id    int64
	score float64
}

// Search lists the best articles that match a query and pass the filter. Of equal ones the newer comes first.
func (s *Store) Search(query search.Query, filter *furrowv1.ArticleFilter, limit int) ([]Hit, error) {
	pages, err := s.rank(query)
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
		}, `SELECT ranked.key, v.id FROM json_each(?) ranked CROSS JOIN verdicts v ON v.page_id = ranked.value`+articleJoins+
			`WHERE v.relevant`+where+` ORDER BY ranked.key, v.id`, append([]any{jsonList(ids)}, args...)...)
		if err != nil {
			return nil, err
		}
		hits, pages = append(hits, passed...), pages[len(batch):]
	}
	return hits[:min(limit, len(hits))], nil
}

const maxFilterBatch = 4096

// catchUp indexes the few pages that wait for a full batch. If it cannot, as on a
// full disk, they go on waiting: a search without them is better than none.
func (s *Store) catchUp() {
	if waiting, _ := first(collect(s.readers, scanValue[bool], `SELECT 1 FROM search_queue LIMIT 1`)); waiting {
		_ = s.Update(func(t *Tx) { t.exec(`DELETE FROM search_queue`) })
	}
}

// rank scores every page that matches, and puts the best first.
func (s *Store) rank(query search.Query) ([]scoredPage, error) {
	expression := query.Expression()
	if expression == "" {
		return nil, nil
	}
	s.catchUp()
	var info sql.RawBytes
	var page scoredPage
	pages, err := collect(s.readers, func(row scanner) (scoredPage, error) {
		err := row.Scan(&page.id, &info)
		if err == nil {
			page.score = matchInfo(info).bm25()
		}
		return page, err
	}, `SELECT docid, matchinfo(search, 'nalx') FROM search WHERE search MATCH ?`, expression)
	slices.SortFunc(pages, func(a, b scoredPage) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Compare(b.id, a.id)
	})
	return pages, err
}

// matchInfo is FTS4's matchinfo in the format "nalx": the number of pages, then for headline and
// text the mean length and this page's, then three counts for each phrase in each of the two.
type matchInfo []byte

func (m matchInfo) at(i int) uint32 { return binary.NativeEndian.Uint32(m[4*i:]) }

func (m matchInfo) bm25() (score float64) {
	const pages, meanLength, length, phrases = 0, 1, 3, 5
	const inHeadline, headlinesWith, inText, textsWith, perPhrase = 0, 2, 3, 5, 6
	relativeLength := search.Weigh(m.at(length), m.at(length+1)) / max(1, search.Weigh(m.at(meanLength), m.at(meanLength+1)))
	for i := phrases; 4*i < len(m); i += perPhrase {
		if count := search.Weigh(m.at(i+inHeadline), m.at(i+inText)); count > 0 {
			// FTS4 counts by column. What is in a headline is nearly always in its text too.
			rarity := search.Rarity(int(max(m.at(i+headlinesWith), m.at(i+textsWith))), int(m.at(pages)))
			score += search.BM25(rarity, count, relativeLength)
		}
	}
	return score
}

// TermFrequencies says how many pages have each of some terms, and how many are in the index.
func (s *Store) TermFrequencies(terms []string) (having map[string]int, pages int, err error) {
	list, err := json.Marshal(append([]string{}, terms...))
	if err != nil {
		return nil, 0, fmt.Errorf("list the terms: %w", err)
	}
	s.catchUp()
	having = map[string]int{}
	_, err = collect(s.readers, func(row scanner) (term string, err error) {
		var count int
		err = row.Scan(&term, &count)
		having[term] = count
		return term, err
	}, `SELECT term, documents FROM json_each(?) wanted CROSS JOIN search_vocabulary ON term = wanted.value WHERE col = '*'`, string(list))
	if err == nil {
		pages, err = first(collect(s.readers, scanValue[int], `SELECT pages FROM search_counts`))
	}
	return having, pages, err
}
