package store

import (
	"math"
	"strconv"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Bookmark is where an article stands in the order of publication. The zero Bookmark comes before the latest.
type Bookmark struct {
	// Time is in microseconds since 1970.
	Time, ID int64
}

// Published lists up to limit of the articles that pass a filter, the latest by publication first.
// next is where to go on from, and zero after the last.
func (s *Store) Published(
	from Bookmark, filter *furrowv1.ArticleFilter, limit int,
) (articles []*furrowv1.Article, next Bookmark, _ error) {
	if from == (Bookmark{}) {
		from.Time = math.MaxInt64
	}
	where, args, err := s.listConditions(filter)
	if err != nil {
		return nil, next, err
	}
	const date = `coalesce(v.published_at, v.seen_at)`
	places, err := collect(s.readers, func(row scanner) (p Bookmark, err error) {
		err = row.Scan(&p.Time, &p.ID)
		return p, err
	}, `SELECT `+date+`, v.id FROM crawls c CROSS JOIN verdicts v INDEXED BY verdicts_published ON v.crawl_id = c.id
		WHERE v.relevant AND `+date+` <= ?1 AND (`+date+` < ?1 OR v.id <= ?2)`+where+`
		ORDER BY 1 DESC, 2 DESC LIMIT `+strconv.Itoa(limit+1), append([]any{from.Time, from.ID}, args...)...)
	size, scan := 0, func(row scanner) (*furrowv1.Article, error) { return scanLabelled(row) }
	for i, place := range places {
		article, err := first(collect(s.readers, scan,
			`SELECT `+labelledColumns+` FROM verdicts v`+articleJoins+`WHERE v.id = ?`, place.ID))
		size += proto.Size(article)
		if err != nil || i == limit || len(articles) > 0 && size > MaxBatchBytes {
			return articles, place, err
		}
		if article != nil { // or else it was removed meanwhile
			articles = append(articles, article)
		}
	}
	return articles, next, err
}

// listConditions has the search index rule out the pages that a rare query does not match.
func (s *Store) listConditions(filter *furrowv1.ArticleFilter) (where string, args []any, _ error) {
	if len(queriesOf(filter)) > 0 {
		finder, err := s.finder()
		if err != nil {
			return "", nil, err
		}
		lists, err := rareMatches(finder, filter)
		if err != nil {
			return "", nil, err
		}
		for _, entries := range lists {
			where += ` AND v.page_id IN (SELECT page_id FROM search_entries WHERE id` + amongIDs + `)`
			args = append(args, jsonList(entries))
		}
	}
	rest, restArgs, err := s.bulkConditions(filter)
	return where + rest, append(args, restArgs...), err
}
