package store

import (
	"iter"
	"math"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/weburl"
)

// Text is the part of an article that clustering needs.
type Text struct {
	ArticleID           int64
	URL, Headline, Body string
}

// Texts yields the articles that pass the filter, the newest first. An error ends it.
func (s *Store) Texts(filter *furrowv1.ArticleFilter) iter.Seq2[Text, error] {
	where, args := conditions(filter)
	return newestFirst(func(t Text) int64 { return t.ArticleID }, func(before int64) ([]Text, error) {
		return collect(s.readers, func(row scanner) (t Text, err error) {
			err = row.Scan(&t.ArticleID, &t.URL, &t.Headline, &t.Body)
			return t, err
		}, `SELECT v.id, p.url, p.headline, p.text FROM verdicts v`+articleJoins+`WHERE v.id < ? AND v.relevant`+where+` ORDER BY v.id DESC LIMIT 200`,
			append([]any{before}, args...)...)
	})
}

// SetLayout records the cluster.Layout of the page at an address, in place of any earlier one. An empty one removes it.
func (t *Tx) SetLayout(urlID int64, signature []byte) {
	if len(signature) == 0 {
		t.exec(`DELETE FROM layouts WHERE url_id = ?`, urlID)
		return
	}
	t.exec(`INSERT OR REPLACE INTO layouts VALUES (?, ?)`, urlID, signature)
}

// Layout is a page's signature with its address.
type Layout struct {
	URL       string
	Signature []byte
	urlID     int64
	origin    string
}

// Layouts yields the layouts of a crawl and a site, the newest first. Either may be "" for all. An error ends it.
func (s *Store) Layouts(crawl, site string) iter.Seq2[Layout, error] {
	all := newestFirst(func(l Layout) int64 { return l.urlID }, func(before int64) ([]Layout, error) {
		return collect(s.readers, func(row scanner) (l Layout, err error) {
			err = row.Scan(&l.urlID, &l.origin, &l.URL, &l.Signature)
			return l, err
		}, `SELECT u.id, u.origin, u.origin || u.path, l.signature FROM layouts l CROSS JOIN urls u ON u.id = l.url_id CROSS JOIN crawls c ON c.id = u.crawl_id
			WHERE l.url_id < ?1 AND ?2 IN ('', c.name) AND instr(u.origin, ?3) ORDER BY l.url_id DESC LIMIT 1000`, before, crawl, site)
	})
	return func(yield func(Layout, error) bool) {
		for layout, err := range all {
			var address weburl.URL
			address.Scheme, address.Host, _ = strings.Cut(layout.origin, "://")
			if (err != nil || site == "" || address.Site() == site) && !yield(layout, err) {
				return
			}
		}
	}
}

// newestFirst walks down a table in short reads, so that a slow caller does not hold the write-ahead log.
func newestFirst[T any](id func(T) int64, read func(before int64) ([]T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for before := int64(math.MaxInt64); ; {
			batch, err := read(before)
			if err != nil {
				yield(*new(T), err)
			}
			if len(batch) == 0 {
				return
			}
			for _, item := range batch {
				if before = id(item); !yield(item, nil) {
					return
				}
			}
		}
	}
}
