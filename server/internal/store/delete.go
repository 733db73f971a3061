package store

// DeleteCrawl removes a crawl that is not running and gives its space back, in steps that are small enough
// for a full disk.
func (s *Store) DeleteCrawl(crawlID int64) error {
	err := s.removeInSteps(func(t *Tx) bool {
		return t.deleteArticle(crawlID) || t.deleteLogged(crawlID, 10) ||
			t.deleteSomeURLs(crawlID) || t.deleteSomeRecords(crawlID)
	})
	if err == nil {
		err = s.Shrink() // which makes room for the last step, however large that is
	}
	if err == nil {
		err = s.Remove(func(t *Tx) { t.DeleteCrawl(crawlID) })
	}
	if err == nil {
		err = s.Shrink()
	}
	s.emptyLog()
	return err
}

// deleteArticle deletes one of a crawl's articles, and reports false if none was left.
// The latest goes first, since space at the end of the file is given back without moving anything.
func (t *Tx) deleteArticle(crawlID int64) bool {
	var id int64
	if !t.find(`SELECT id FROM verdicts WHERE crawl_id = ? ORDER BY kept_since DESC LIMIT 1`, []any{crawlID}, &id) {
		return false
	}
	t.noteDeletion(id)
	t.removeArticle(id)
	return true
}

func (t *Tx) deleteSomeURLs(crawlID int64) bool {
	ids := collectIn(t, scanValue[int64], `SELECT id FROM urls WHERE crawl_id = ? LIMIT 10`, crawlID)
	for _, id := range ids {
		t.deleteURL(id)
	}
	return len(ids) > 0
}

func (t *Tx) deleteSomeRecords(crawlID int64) bool {
	for _, rows := range []struct{ table, key string }{
		{"outcomes", "id"}, {"usage", "id"}, {"copy_keys", "key"}, {"expired", "hash"},
	} {
		some := `SELECT ` + rows.key + ` FROM ` + rows.table + ` WHERE crawl_id = ?1 LIMIT 100`
		statement := `DELETE FROM ` + rows.table + ` WHERE crawl_id = ?1
			AND ` + rows.key + ` IN (` + some + `) RETURNING 1`
		if t.find(statement, []any{crawlID}, new(int)) {
			return true
		}
	}
	return false
}
