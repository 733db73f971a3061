package store

import (
	"iter"
	"math"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Text is the words of an article.
type Text struct {
	ArticleID      int64
	Headline, Body string
	// Language is the one to read it in.
	Language string
}

const textColumns = `p.headline, p.text, search_language(p.details, p.text)`

// Texts yields the articles that pass the filter, the newest first. An error ends it.
func (s *Store) Texts(filter *furrowv1.ArticleFilter) iter.Seq2[Text, error] {
	where, args := conditions(filter)
	return inSteps(math.MaxInt64, func(t Text) int64 { return t.ArticleID }, func(before int64) ([]Text, error) {
		return collect(s.readers, func(row scanner) (t Text, err error) {
			err = row.Scan(&t.ArticleID, &t.Headline, &t.Body, &t.Language)
			return t, err
		}, `SELECT v.id, `+textColumns+`
			FROM verdicts v`+articleJoins+`WHERE v.id < ? AND v.relevant`+where+` ORDER BY v.id DESC LIMIT 200`,
			append([]any{before}, args...)...)
	})
}

// setLayout records the cluster.Layout of the page at a URL, in place of any earlier one. An empty one removes it.
func (t *Tx) setLayout(urlID int64, signature []byte) {
	if len(signature) == 0 {
		t.exec(`DELETE FROM layouts WHERE url_id = ?`, urlID)
		return
	}
	t.exec(`INSERT OR REPLACE INTO layouts VALUES (?, ?)`, urlID, signature)
}

// Layout is a page's signature with its URL.
type Layout struct {
	URL       string
	Signature []byte
	urlID     int64
	origin    string
}

// Layouts yields the layouts of a crawl and a site, the newest first. Either may be "" for all. An error ends it.
func (s *Store) Layouts(crawl, site string) iter.Seq2[Layout, error] {
	all := inSteps(math.MaxInt64, func(l Layout) int64 { return l.urlID }, func(before int64) ([]Layout, error) {
		return collect(s.readers, func(row scanner) (l Layout, err error) {
			err = row.Scan(&l.urlID, &l.origin, &l.URL, &l.Signature)
			return l, err
		}, `SELECT u.id, u.origin, u.origin || u.path, l.signature
			FROM layouts l CROSS JOIN full_urls u ON u.id = l.url_id CROSS JOIN crawls c ON c.id = u.crawl_id
			WHERE l.url_id < ?1 AND ?2 IN ('', c.name) AND instr(u.origin, ?3)
			ORDER BY l.url_id DESC LIMIT 1000`, before, crawl, site)
	})
	return func(yield func(Layout, error) bool) {
		for layout, err := range all {
			var url weburl.URL
			url.Scheme, url.Host, _ = strings.Cut(layout.origin, "://")
			if (err != nil || site == "" || url.Site() == site) && !yield(layout, err) {
				return
			}
		}
	}
}

// Tally is the part of a delivered article that figures are made of.
type Tally struct {
	ID               int64
	Site, Category   string
	Relevance, Score float64
}

// ArticleTallies yields the tallies of a crawl's articles, the oldest first. An error ends it.
func (s *Store) ArticleTallies(crawlID int64) iter.Seq2[Tally, error] {
	return inSteps(0, func(t Tally) int64 { return t.ID }, func(after int64) ([]Tally, error) {
		return collect(s.readers, func(row scanner) (t Tally, err error) {
			details := &furrowv1.Article{}
			err = row.Scan(&t.ID, &t.Site, &t.Category, &t.Relevance, blob{details})
			t.Score = scoreOf(details)
			return t, err
		}, `SELECT id, site, category, relevance, details FROM verdicts NOT INDEXED
			WHERE id > ? AND crawl_id = ? AND relevant AND duplicate_of = 0 ORDER BY id LIMIT 1000`, after, crawlID)
	})
}
