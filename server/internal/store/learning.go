package store

import (
	"fmt"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// isCurrent leaves out the verdicts on pages that are gone, or have turned out to be no article.
func isCurrent() string {
	return fmt.Sprintf(`(SELECT reason FROM urls WHERE id = v.url_id) IN (%d, %d, %d)`,
		furrowv1.Reason_REASON_DELIVERED, furrowv1.Reason_REASON_DUPLICATE, furrowv1.Reason_REASON_OFF_TOPIC)
}

// ArticlesBefore lists the next few of a crawl's articles below an id, on topic or not, the newest first.
func (r records) ArticlesBefore(id int64) ([]*Article, error) {
	return read(r, scanStored, selectStored+`WHERE v.id < ? AND +v.crawl_id = ? AND `+isCurrent()+`
		ORDER BY v.id DESC LIMIT 100`, id, r.crawlID)
}

// ArticleByID returns one of a crawl's articles, on topic or not, or nil.
func (r records) ArticleByID(id int64) (*Article, error) {
	return first(read(r, scanStored, selectStored+`WHERE v.id = ? AND v.crawl_id = ? AND `+isCurrent(), id, r.crawlID))
}

// Sample gives the beginnings of some of a crawl's originals, on topic or not. It picks them by a hash of their ids,
// so that the sample changes no more than the archive does.
func (r records) Sample(limit, characters int) ([]*furrowv1.Document, error) {
	return read(r, func(row scanner) (*furrowv1.Document, error) {
		document, details := &furrowv1.Document{}, &furrowv1.Article{}
		err := row.Scan(&document.Url, &document.Headline, &document.Text, blob{details})
		document.Language, document.Summary = details.GetLanguage(), details.GetSummary()
		return document, err
	}, `SELECT p.url, p.headline, substr(p.text, 1, ?3), p.details FROM (
			SELECT id FROM verdicts WHERE crawl_id = ?1 ORDER BY id * 2654435761 % 4294967296 LIMIT ?2
		) picked CROSS JOIN verdicts v ON v.id = picked.id CROSS JOIN pages p ON p.id = v.page_id
		WHERE v.duplicate_of = 0 AND `+isCurrent(), r.crawlID, limit, characters)
}

// PageSet chooses the pages that are judged again.
type PageSet int

const (
	// RejectedPages are the articles that are off topic.
	RejectedPages PageSet = iota
	// AllPages are all articles. On-topic ones come first, since their retractions make room in the budgets.
	AllPages
	// KeptPages are all articles, the oldest first, and then the pages that gave none, if their HTML is kept.
	KeptPages
)

// PagesToJudge lists the ids of some pages' URLs, in the order in which to judge them again.
// On-topic copies come first, or one could be sent in place of its retracted original only to be retracted too.
func (r records) PagesToJudge(set PageSet) ([]int64, error) {
	ids, err := read(r, scanValue[int64], `SELECT url_id FROM verdicts v
		WHERE crawl_id = ? AND NOT (relevant AND ?) AND `+isCurrent()+`
		ORDER BY relevant AND duplicate_of != 0 DESC, relevant AND ? DESC, id`,
		r.crawlID, set == RejectedPages, set == AllPages)
	if err != nil || set != KeptPages {
		return ids, err
	}
	others, err := read(r, scanValue[int64], `SELECT u.id FROM documents d CROSS JOIN urls u ON u.id = d.url_id
		WHERE u.crawl_id = ? AND u.reason = ? ORDER BY d.url_id`, r.crawlID, furrowv1.Reason_REASON_NOT_ARTICLE)
	return append(ids, others...), err
}

// ArticlesAt is ArticleAt for several URLs, by their ids.
func (r records) ArticlesAt(urlIDs []int64) (map[int64]*Article, error) {
	articles, err := read(r, scanStored, selectStored+`WHERE v.url_id`+amongIDs, jsonList(urlIDs))
	byURL := make(map[int64]*Article, len(articles))
	for _, article := range articles {
		if other := byURL[article.URLID]; other == nil || other.ID < article.ID {
			byURL[article.URLID] = article
		}
	}
	return byURL, err
}

// AddRevision stores the next revision of a crawl's topic, in place of the last.
func (t *Tx) AddRevision(crawlID int64, revision *pluginv1.TopicRevision) {
	t.exec(`DELETE FROM revisions WHERE crawl_id = ?`, crawlID)
	t.exec(`INSERT INTO revisions VALUES (?, ?, ?, ?)`, crawlID, revision.GetNumber(), instant{&t.now}, blob{revision})
	languages := &furrowv1.Crawl{TopicLanguages: revision.GetModel().GetLanguages()}
	t.exec(`UPDATE crawls SET topic_languages = ? WHERE id = ?`, blob{languages}, crawlID)
}
