package store

import (
	"github.com/furrow/furrow/server/internal/web/siteprofile"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Profile is what one crawl has learnt of a host. Its JSON names are part of the file format.
type Profile struct {
	// Host stands for its "www." and "m." too.
	Host string `json:"-"`
	siteprofile.Profile
	// ListID is a feed or a dated listing that names the host's posts, or zero.
	ListID int64 `json:"list,omitzero"`
	// Held counts the pages that have waited for the host to be known.
	Held int `json:"held,omitzero"`
}

func scanProfile(row scanner) (*Profile, error) {
	p := &Profile{}
	return p, row.Scan(&p.Host, record{p})
}

// Profile returns a host's record, which is empty if nothing has been learnt.
func (r records) Profile(host string) (*Profile, error) {
	p, err := first(read(r, scanProfile, `SELECT host, profile FROM profiles
		WHERE crawl_id = ? AND site = ? AND host = ?`, r.crawlID, weburl.URL{Host: host}.Site(), host))
	if p == nil {
		p = &Profile{Host: host}
	}
	return p, err
}

// Profiles lists those of a site's first hosts, by name.
func (r records) Profiles(site string, limit int) ([]*Profile, error) {
	return read(r, scanProfile, `SELECT host, profile FROM profiles WHERE crawl_id = ? AND site = ?
		ORDER BY length(host), host LIMIT ?`, r.crawlID, site, limit)
}

func (t *Tx) saveProfile(crawlID int64, p *Profile) {
	t.exec(`INSERT OR REPLACE INTO profiles VALUES (?, ?, ?, ?)`,
		crawlID, weburl.URL{Host: p.Host}.Site(), p.Host, record{p})
}

// UnlikePosts lists the latest pages of an origin that were unlike its posts.
func (r records) UnlikePosts(origin string, limit int) ([]*URL, error) {
	return read(r, scanURL, selectURLs+`INDEXED BY urls_unlike`+atOrigin+` AND reason = 17 ORDER BY id DESC LIMIT ?`,
		r.crawlID, origin, limit)
}

// LayoutAt returns the layout of the page at a URL, or nil.
func (r records) LayoutAt(urlID int64) ([]byte, error) {
	return first(read(r, scanValue[[]byte], `SELECT signature FROM layouts WHERE url_id = ?`, urlID))
}
