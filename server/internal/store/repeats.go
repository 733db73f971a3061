package store

import (
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// ArrivedBefore reports whether another crawl has an article at the URL of this one, which passes the filter and
// arrived in it before a position.
func (s *Store) ArrivedBefore(seq int64, articleID string, filter *furrowv1.ArticleFilter) (bool, error) {
	arrived := arrivals(filter)
	return first(collect(s.readers, scanValue[bool], `SELECT true
		FROM verdicts own CROSS JOIN full_urls found ON found.id = own.url_id
		CROSS JOIN crawls c ON c.id != own.crawl_id
		CROSS JOIN origins o ON o.crawl_id = c.id AND o.origin = found.origin
		CROSS JOIN urls same ON same.crawl_id = c.id AND same.origin_key = o.key AND same.path = found.path
		CROSS JOIN verdicts v ON v.url_id = same.id CROSS JOIN events e ON e.verdict_id = v.id
		WHERE own.id = ? AND e.seq < ? AND `+arrived.where+` LIMIT 1`,
		append([]any{articleID, seq}, arrived.whereArgs...)...))
}

// DistinctURLs keeps the first hit of each URL.
func (s *Store) DistinctURLs(hits []Hit) ([]Hit, error) {
	crawls, err := first(collect(s.readers, scanValue[int], `SELECT count(*) FROM crawls`))
	if crawls < 2 || len(hits) < 2 {
		return hits, err
	}
	ids := make([]int64, len(hits))
	for i, hit := range hits {
		ids[i] = hit.ArticleID
	}
	repeats, err := collect(s.readers, scanValue[int64], `SELECT id FROM (
		SELECT v.id, row_number() OVER (PARTITION BY u.path, u.origin ORDER BY hit.key) AS place
		FROM json_each(?) hit CROSS JOIN verdicts v ON v.id = hit.value CROSS JOIN full_urls u ON u.id = v.url_id
	) WHERE place > 1 ORDER BY id`, jsonList(ids))
	return slices.DeleteFunc(hits, func(hit Hit) bool {
		_, isRepeat := slices.BinarySearch(repeats, hit.ArticleID)
		return isRepeat
	}), err
}
