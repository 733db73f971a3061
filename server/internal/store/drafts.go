package store

import (
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/dedup"
)

// Draft is an article that waits for another URL before it is judged: for its next page or, if it is
// a copy or a later page itself, for the URL at which it belongs.
type Draft struct {
	// Article has neither id nor points. Its URLID is the URL that waits.
	Article *Article
	// Pages are the ids of the URLs that it is made of, if it waits for its next page.
	Pages []int64
}

// Draft returns the draft that waits for a URL, or nil.
func (r records) Draft(urlID int64) (*Draft, error) {
	return first(read(r, scanDraft, `SELECT owner_id, pages, page, verdict, plugins, topic_revision, site, canonical,
		published_at, seen_at FROM drafts WHERE url_id = ?`, urlID))
}

func scanDraft(row scanner) (*Draft, error) {
	a := &Article{Page: &furrowv1.Page{}, Verdict: &furrowv1.Verdict{}, Story: &dedup.Story{}}
	plugins := &furrowv1.Crawl{}
	var pages idList
	var published time.Time
	err := row.Scan(&a.URLID, &pages, blob{a.Page}, blob{a.Verdict}, blob{plugins}, &a.TopicRevision,
		&a.Story.Site, &a.Story.Canonical, instant{&published}, instant{&a.SeenAt})
	a.Plugins = plugins.GetPlugins()
	a.Story.Published = published
	a.Story.Fingerprint = dedup.New(a.Page.GetHeadline(), a.Page.GetText())
	return &Draft{Article: a, Pages: pages}, err
}

// setDraft removes a URL's draft if it is given nil.
func (t *Tx) setDraft(urlID int64, d *Draft) {
	if d == nil {
		t.exec(`DELETE FROM drafts WHERE url_id = ?`, urlID)
		return
	}
	a := d.Article
	t.exec(`INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		urlID, a.URLID, idList(d.Pages), blob{a.Page}, blob{a.Verdict}, blob{&furrowv1.Crawl{Plugins: a.Plugins}},
		a.TopicRevision, a.Story.Site, a.Story.Canonical, instant{&a.Story.Published}, instant{&a.SeenAt})
}

// AwaitedURLs lists some of the URLs for which a draft of the crawl waits.
func (r records) AwaitedURLs() ([]int64, error) {
	return read(r, scanValue[int64],
		`SELECT d.url_id FROM drafts d CROSS JOIN urls u ON u.id = d.url_id WHERE u.crawl_id = ? LIMIT 100`, r.crawlID)
}
