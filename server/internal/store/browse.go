package store

import (
	"fmt"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// isDelivered must match the partial indexes' condition word for word, or SQLite will not use them.
const isDelivered = `relevant AND duplicate_of = 0`

// StoredArticle returns an article, on topic or not, and says which.
func (s *Store) StoredArticle(id int64) (article *furrowv1.Article, relevant bool, err error) {
	scan := func(row scanner) (*furrowv1.Article, error) { return scanLabelled(row, &relevant) }
	article, err = first(collect(s.readers, scan,
		`SELECT v.relevant, `+labelledColumns+` FROM verdicts v`+articleJoins+`WHERE v.id = ?`, id))
	if article == nil && err == nil {
		err = fmt.Errorf("article %d: %w", id, ErrNotFound)
	}
	return article, relevant, err
}

// scanWithoutText leaves out the fields that can be large.
func scanWithoutText(row scanner) (*furrowv1.Article, error) {
	article, err := scanArticle(row)
	article.Text, article.Markdown, article.ProcessedText, article.Images = "", "", "", nil
	return article, err
}

// OtherCopies lists the other on-topic articles with an article's story, without their text. The original is first.
func (s *Store) OtherCopies(id int64, limit int) ([]*furrowv1.Article, error) {
	return collect(s.readers, scanWithoutText, `
		WITH original AS (SELECT coalesce(nullif(duplicate_of, 0), id) AS id FROM verdicts WHERE id = ?1)
		SELECT `+articleColumns+` FROM (
			SELECT id FROM original
			UNION ALL SELECT id FROM verdicts WHERE duplicate_of = (SELECT id FROM original) AND duplicate_of != 0
		) copy CROSS JOIN verdicts v ON v.id = copy.id`+articleJoins+`
		WHERE v.id != ?1 AND v.relevant LIMIT ?2`, id, limit)
}

// NearMisses lists the rejected, unmarked originals with some relevance, the highest first, without their text.
func (s *Store) NearMisses(crawlID, offset int64, limit int) ([]*furrowv1.Article, error) {
	return collect(s.readers, scanWithoutText, `SELECT `+articleColumns+` FROM verdicts v`+articleJoins+`
		WHERE v.crawl_id = ? AND NOT v.relevant AND v.relevance > 0 AND v.duplicate_of = 0
			AND (SELECT reason FROM urls WHERE id = v.url_id) = ?
			AND NOT EXISTS (SELECT 1 FROM marks WHERE crawl_id = v.crawl_id AND url = p.url)
		ORDER BY v.relevance DESC, v.id DESC LIMIT ? OFFSET ?`,
		crawlID, int64(furrowv1.Reason_REASON_OFF_TOPIC), limit, offset)
}

// FilterValues lists the categories and the sites of a crawl's latest articles.
func (s *Store) FilterValues(crawlID int64, latest int) (categories, sites []string, err error) {
	distinct := func(column string) ([]string, error) {
		return collect(s.readers, scanValue[string], `SELECT DISTINCT `+column+` FROM (
			SELECT `+column+` FROM verdicts WHERE crawl_id = ? AND `+isDelivered+` ORDER BY seen_at DESC LIMIT ?
		) WHERE `+column+` != '' ORDER BY 1`, crawlID, latest)
	}
	categories, err = distinct("category")
	if err != nil {
		return nil, nil, err
	}
	sites, err = distinct("site")
	return categories, sites, err
}

// CommonLabels lists a crawl's commonest labels as "name=value", sorted.
func (s *Store) CommonLabels(crawlID int64, limit int) ([]string, error) {
	return collect(s.readers, scanValue[string], `SELECT pair FROM (
		SELECT label.key || '=' || label.value AS pair
		FROM (SELECT DISTINCT labels FROM labels WHERE crawl_id = ?) sets, json_each(sets.labels) label
		WHERE label.key IS NOT NULL GROUP BY pair ORDER BY count(*) DESC LIMIT ?
	) ORDER BY pair`, crawlID, limit)
}

// Move is an article that has joined a crawl's archive, or else left it.
type Move struct {
	Article *furrowv1.Article
	Joined  bool
}

// Moves compares a crawl's archive with what it was at a position, for the articles that were stored by some time.
// An article's first event after the position has recorded what it was then.
func (s *Store) Moves(crawlID, position int64, storedBy time.Time) ([]Move, error) {
	return collect(s.readers, func(row scanner) (Move, error) {
		a := &furrowv1.Article{}
		m := Move{Article: a}
		err := row.Scan(&m.Joined, &a.Id, &a.Crawl, &a.Url, &a.Site, &a.Headline)
		return m, err
	}, `SELECT v.relevant AND v.duplicate_of = 0 AS delivered, v.id, c.name, p.url, v.site, p.headline
		FROM (SELECT min(seq) AS seq FROM events NOT INDEXED WHERE seq > ? GROUP BY verdict_id) firsts
		CROSS JOIN events e ON e.seq = firsts.seq CROSS JOIN verdicts v ON v.id = e.verdict_id`+articleJoins+`
		WHERE v.crawl_id = ? AND v.seen_at <= ? AND delivered != (e.relevant AND e.duplicate_of = 0)
		ORDER BY e.seq`, position, crawlID, storedBy.UnixMicro())
}

// SetRelevance gives a rejected article a new relevance, also in its URL's detail if that begins with the old one.
func (t *Tx) SetRelevance(articleID int64, relevance float64) {
	t.run(`UPDATE verdicts SET relevance = ? WHERE id = ? AND NOT relevant`, relevance, articleID)
	t.run(`UPDATE urls SET detail = printf('relevance %.2f', ?) || substr(detail, length('relevance 0.00') + 1)
		WHERE id = (SELECT url_id FROM verdicts WHERE id = ? AND NOT relevant) AND detail GLOB 'relevance ?.??*'`,
		relevance, articleID)
}
