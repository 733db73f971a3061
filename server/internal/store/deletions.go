package store

import (
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// noteDeletion puts the retraction of an article that is about to be deleted on the stream, if it was ever there.
func (t *Tx) noteDeletion(articleID int64) {
	const earlierVersion = `SELECT 1 FROM events e WHERE e.verdict_id = v.id AND e.relevant AND `
	var seq int64
	noted := t.find(`INSERT INTO deletions
		SELECT (`+selectHead+`) + 1, ?, v.id, `+articleUID+`, v.revision + 1, c.name, p.url,
			iif(EXISTS (`+earlierVersion+`e.site != v.site), '', v.site), v.seen_at,
			v.duplicate_of = 0 OR EXISTS (`+earlierVersion+`e.duplicate_of = 0)
		FROM verdicts v`+articleJoins+`WHERE v.id = ? AND EXISTS (SELECT 1 FROM events WHERE verdict_id = v.id)
		RETURNING seq`, []any{instant{&t.now}, articleID}, &seq)
	if noted {
		t.exec(`UPDATE sqlite_sequence SET seq = ? WHERE name = 'events'`, seq)
		t.newEvent = true
	}
}

// deletions lists the retractions of deleted articles between two positions.
// Their text is gone and cannot be filtered, so a reader gets every retraction that its filter might have passed.
func (s *Store) deletions(after, through int64, filter *furrowv1.ArticleFilter, limit int) ([]Entry, error) {
	return collect(s.readers, func(row scanner) (Entry, error) {
		var seen time.Time
		a := &furrowv1.Article{}
		entry := Entry{Kind: furrowv1.EventKind_EVENT_KIND_RETRACTED, Article: a}
		err := row.Scan(&entry.Seq, &a.Id, &a.Uid, &a.Revision, &a.Crawl, &a.Url, &a.Site, instant{&seen})
		entry.Revision, a.FirstSeenAt = a.GetRevision(), timestamp(seen)
		return entry, err
	}, `SELECT seq, article_id, uid, revision, crawl, url, site, seen_at FROM deletions
		WHERE seq > ?1 AND seq <= ?2 AND ?3 IN ('', crawl) AND (?4 IN ('', site) OR site = '') AND (original OR ?5)
		ORDER BY seq LIMIT ?6`,
		after, through, filter.GetCrawl(), filter.GetSite(), filter.GetIncludeDuplicates(), limit)
}

// CheckStreamed returns ErrNotFound for the name of a crawl that neither exists nor has retractions on the stream.
func (s *Store) CheckStreamed(crawl string) error {
	if crawl == "" {
		return nil
	}
	_, notFound := s.Crawl(crawl)
	if notFound == nil {
		return nil
	}
	wasDeleted, err := first(collect(s.readers, scanValue[bool],
		`SELECT true FROM deletions WHERE crawl = ? LIMIT 1`, crawl))
	if wasDeleted || err != nil {
		return err
	}
	return notFound
}
