package store

import (
	"database/sql"
	"fmt"
	"sync/atomic"
)

// ids numbers URLs and articles before they are written,
// so that a change can refer to the rows of an earlier change that is not yet written.
type ids struct {
	url, article atomic.Int64
}

func (i *ids) load(db *sql.DB) error {
	var url, article int64
	err := db.QueryRow(`SELECT max((SELECT coalesce(max(id), 0) FROM urls),
			coalesce((SELECT last_url_id FROM link_log ORDER BY id DESC LIMIT 1), 0)),
		(SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'verdicts')`).Scan(&url, &article)
	if err != nil {
		return fmt.Errorf("read the latest ids: %w", err)
	}
	i.url.Store(url)
	i.article.Store(article)
	return nil
}

// NextURLID returns an id that no URL has.
func (s *Session) NextURLID() int64 { return s.store.writer.ids.url.Add(1) }

// NextArticleID returns an id that no article has had.
func (s *Session) NextArticleID() int64 { return s.store.writer.ids.article.Add(1) }
