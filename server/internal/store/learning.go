package store

import (
	"fmt"
	"iter"
	"math"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// isCurrent leaves out the verdicts on pages that are gone, or have turned out to be no article.
func isCurrent() string {
	return fmt.Sprintf(`(SELECT reason FROM urls WHERE id = v.url_id) IN (%d, %d, %d)`,
		furrowv1.Reason_REASON_DELIVERED, furrowv1.Reason_REASON_DUPLICATE, furrowv1.Reason_REASON_OFF_TOPIC)
}

// AllJudged yields a crawl's articles, on topic or not, the newest first. An error ends it.
func (r records) AllJudged() iter.Seq2[*Judged, error] {
	query := selectJudged + `WHERE v.id < ? AND +v.crawl_id = ? AND ` + isCurrent() + ` ORDER BY v.id DESC LIMIT 100`
	return inSteps(math.MaxInt64, func(j *Judged) int64 { return j.ID }, func(before int64) ([]*Judged, error) {
		return read(r, scanJudged, query, before, r.crawlID)
	})
}

// JudgedByID returns one of a crawl's articles, on topic or not, or nil.
func (r records) JudgedByID(id int64) (*Judged, error) {
	return first(read(r, scanJudged, selectJudged+`WHERE v.id = ? AND v.crawl_id = ? AND `+isCurrent(), id, r.crawlID))
}

// Sample gives the beginnings of some of a crawl's originals, on topic or not. It picks them by a hash of their ids,
// so that the sample changes no more than the archive does.
func (r records) Sample(limit, characters int) ([]*furrowv1.Document, error) {
	return read(r, func(row scanner) (*furrowv1.Document, error) {
		document, details := &furrowv1.Document{}, &furrowv1.Article{}
		err := row.Scan(&document.Url, &document.Headline, &document.Text, blob{details})
		document.Language = details.GetLanguage()
		return document, err
	}, `SELECT p.url, p.headline, substr(p.text, 1, ?3), p.details FROM (
			SELECT id FROM verdicts WHERE crawl_id = ?1 ORDER BY id * 2654435761 % 4294967296 LIMIT ?2
		) picked CROSS JOIN verdicts v ON v.id = picked.id CROSS JOIN pages p ON p.id = v.page_id
		WHERE v.duplicate_of = 0 AND `+isCurrent(), r.crawlID, limit, characters)
}

// IsSettled reports whether learning from the crawl is to leave an article's verdict alone.
func (r records) IsSettled(id int64) (bool, error) {
	return first(read(r, scanValue[bool], `SELECT true FROM settled_verdicts WHERE verdict_id = ?`, id))
}

// Settle has learning from the crawl leave an article's verdict alone from now on.
func (t *Tx) Settle(id int64) {
	t.exec(`INSERT OR IGNORE INTO settled_verdicts SELECT id FROM verdicts WHERE id = ?`, id)
}

// settleForNewTopic keeps what was delivered under the old one, and gives the rest another chance.
func (t *Tx) settleForNewTopic(crawlID int64) {
	t.exec(`DELETE FROM settled_verdicts WHERE verdict_id IN (SELECT id FROM verdicts WHERE crawl_id = ?)`, crawlID)
	t.exec(`INSERT INTO settled_verdicts SELECT id FROM verdicts WHERE crawl_id = ? AND relevant`, crawlID)
}

// AddRevision stores the next revision of a crawl's topic, in place of the last.
func (t *Tx) AddRevision(crawlID int64, revision *pluginv1.TopicRevision) {
	t.exec(`DELETE FROM revisions WHERE crawl_id = ?`, crawlID)
	t.exec(`INSERT INTO revisions VALUES (?, ?, ?, ?)`, crawlID, revision.GetNumber(), instant{&t.now}, blob{revision})
}
