package store

// shareOfOthers weighs the bulky rows, and gives the part of them that is not some crawls' alone. Its parameter is a
// jsonList of those crawls. The constants stand for a row's small columns and its indexes.
const shareOfOthers = `WITH own AS (SELECT value FROM json_each(?)),
	weighed (other, bytes) AS (
		SELECT crawl_id NOT IN own, 2 * octet_length(path) + octet_length(evidence) + 80 FROM urls
		UNION ALL SELECT crawl_id NOT IN own, octet_length(records) FROM link_log
		UNION ALL SELECT crawl_id NOT IN own, octet_length(html) FROM documents CROSS JOIN urls ON id = url_id
		UNION ALL SELECT crawl_id NOT IN own, octet_length(details) + octet_length(fingerprint) + 400 FROM verdicts
		UNION ALL SELECT crawl_id NOT IN own, octet_length(outcome) + 80 FROM outcomes
		UNION ALL SELECT crawl_id NOT IN own, octet_length(revision) FROM revisions
		UNION ALL SELECT crawl_id NOT IN own, octet_length(state) FROM scorer_states
		UNION ALL SELECT coalesce(
				(SELECT max(crawl_id NOT IN own) FROM verdicts WHERE page_id = p.id),
				(SELECT max(crawl_id NOT IN own) FROM events e CROSS JOIN verdicts v ON v.id = e.verdict_id
					WHERE e.page_id = p.id)),
			octet_length(text) + octet_length(details) FROM pages p)
	SELECT total(other * bytes) / max(total(bytes), 1) FROM weighed`

// BytesBeside estimates how much of UsedBytes would stay without some crawls, the pages that they share included.
// It looks at every row, but reads no text.
func (s *Store) BytesBeside(crawlIDs []int64) (int64, error) {
	share, err := first(collect(s.readers, scanValue[float64], shareOfOthers, jsonList(crawlIDs)))
	if err != nil {
		return 0, err
	}
	used, err := s.UsedBytes()
	return int64(share * float64(used)), err
}
