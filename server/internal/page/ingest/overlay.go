package ingest

import (
	"hash/maphash"

	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// maxCachedSearches bounds the sites whose searches are in memory.
const maxCachedSearches = 1000

// Overlay reads a crawl's records as they will be once the changes on their way to the store have been written.
// What it returns is the caller's own to change. It is not safe for concurrent use.
type Overlay struct {
	db   *store.Session
	seed maphash.Seed

	urls   layer[int64, *store.URL]
	urlIDs layer[urlKey, int64]
	links  layer[int64, []int64]
	// revisits holds nil for a record that is to be removed.
	revisits layer[int64, *store.Revisit]
	// drafts holds nil for one that is to be removed.
	drafts   layer[int64, *store.Draft]
	sites    layer[string, store.Site]
	searches layer[string, *store.SiteSearch]
	profiles layer[string, *store.Profile]
	articles pendingArticles

	delivered int64
	// hasExpired is true once retention has removed a URL that the crawl fetched.
	hasExpired bool
	seen       seenURLs
	// storedSearches holds nil for a site that has none.
	storedSearches map[string]*store.SiteSearch
}

// NewOverlay returns an overlay without changes. It commits what the session has staged, since only that is counted.
func NewOverlay(db *store.Session) (*Overlay, error) {
	if err := db.Commit(); err != nil {
		return nil, err
	}
	delivered, err := db.Count(reason.Delivered)
	if err != nil {
		return nil, err
	}
	hasExpired, err := db.HasExpired()
	return &Overlay{
		db:             db,
		seed:           maphash.MakeSeed(),
		urls:           layer[int64, *store.URL]{},
		urlIDs:         layer[urlKey, int64]{},
		links:          layer[int64, []int64]{},
		revisits:       layer[int64, *store.Revisit]{},
		drafts:         layer[int64, *store.Draft]{},
		sites:          layer[string, store.Site]{},
		searches:       layer[string, *store.SiteSearch]{},
		profiles:       layer[string, *store.Profile]{},
		articles:       pendingArticles{layer[int64, pendingArticle]{}},
		delivered:      delivered,
		hasExpired:     hasExpired,
		storedSearches: map[string]*store.SiteSearch{},
	}, err
}

// Add lays a change over the records. It keeps copies, so the change can be handed on.
func (o *Overlay) Add(c *Change) {
	for _, u := range c.URLs {
		o.addURL(u, c)
	}
	if page := c.Page; page != nil {
		o.addURL(page.URL, c)
		if len(page.Links) > 0 {
			o.links.put(page.ID, page.Links, c)
		}
		if page.EndRevisits {
			o.revisits.put(page.ID, nil, c)
		}
	}
	for _, visit := range c.Revisits {
		o.revisits.put(visit.URLID, new(*visit), c)
	}
	for urlID, draft := range c.Drafts {
		o.drafts.put(urlID, draft, c)
	}
	for _, site := range c.Sites {
		o.sites.put(site.Name, *site, c)
	}
	if c.Search != nil {
		o.searches.put(c.Search.Site, c.Search, c)
		o.storedSearches[c.Search.Site] = c.Search
	}
	if c.Profile != nil {
		o.profiles.put(c.Profile.Host, c.Profile, c)
	}
	for _, amendment := range c.Articles {
		o.articles.add(amendment.To, c)
	}
	o.delivered += c.Delivered()
}

func (o *Overlay) addURL(u *store.URL, by *Change) {
	stored := *u
	stored.Stored = true
	key := o.keyOf(u.Location)
	o.urls.put(u.ID, &stored, by)
	o.urlIDs.put(key, u.ID, by)
	o.seen.remember(key, u)
}

func (o *Overlay) releaseURL(u *store.URL, by *Change) {
	o.urls.release(u.ID, by)
	o.urlIDs.release(o.keyOf(u.Location), by)
}

func (o *Overlay) keyOf(url weburl.URL) urlKey { return urlKey(maphash.Comparable(o.seed, url)) }

// Release forgets a change that has been written. Changes are released in the order in which they were added.
func (o *Overlay) Release(c *Change) {
	for _, u := range c.URLs {
		o.releaseURL(u, c)
	}
	if page := c.Page; page != nil {
		o.releaseURL(page.URL, c)
		o.links.release(page.ID, c)
		o.revisits.release(page.ID, c)
	}
	for _, visit := range c.Revisits {
		o.revisits.release(visit.URLID, c)
	}
	for urlID := range c.Drafts {
		o.drafts.release(urlID, c)
	}
	for _, site := range c.Sites {
		o.sites.release(site.Name, c)
	}
	if c.Search != nil {
		o.searches.release(c.Search.Site, c)
	}
	if c.Profile != nil {
		o.profiles.release(c.Profile.Host, c)
	}
	for _, amendment := range c.Articles {
		o.articles.release(amendment.To.ID, c)
	}
}

// Delivered counts the crawl's delivered articles.
func (o *Overlay) Delivered() int64 { return o.delivered }

// URL returns the record that has an id, or nil.
func (o *Overlay) URL(id int64) (*store.URL, error) {
	if u := o.pendingURL(id); u != nil {
		return u, nil
	}
	return o.db.URL(id)
}

// URLs returns the records that have these ids, in no set order.
func (o *Overlay) URLs(ids []int64) ([]*store.URL, error) {
	var found []*store.URL
	var others []int64
	for _, id := range ids {
		if u := o.pendingURL(id); u != nil {
			found = append(found, u)
		} else {
			others = append(others, id)
		}
	}
	stored, err := o.db.URLs(others...)
	return append(found, stored...), err
}

func (o *Overlay) pendingURL(id int64) *store.URL {
	if u, ok := o.urls.get(id); ok {
		return u.Clone()
	}
	return nil
}

// FindURLs returns the record of each URL, or nil if the crawl has not met it.
func (o *Overlay) FindURLs(urls []weburl.URL) ([]*store.URL, error) {
	found := make([]*store.URL, len(urls))
	others := make([]weburl.URL, 0, len(urls))
	for i, url := range urls {
		if id, ok := o.urlIDs.get(o.keyOf(url)); ok {
			found[i] = o.pendingURL(id)
		} else {
			others = append(others, url)
		}
	}
	stored, err := o.db.FindURLs(others)
	for i, url := range urls {
		if len(stored) > 0 && stored[0].Location == url {
			found[i], stored = stored[0], stored[1:]
			o.seen.remember(o.keyOf(url), found[i])
		}
	}
	return found, err
}

// Links returns the ids of the URLs that a page links to, in order. They must not be changed.
func (o *Overlay) Links(urlID int64) ([]int64, error) {
	if links, ok := o.links.get(urlID); ok {
		return links, nil
	}
	return o.db.Links(urlID)
}

// Expired reports whether retention has removed a URL that the crawl fetched.
func (o *Overlay) Expired(url weburl.URL) (bool, error) {
	if !o.hasExpired {
		return false, nil
	}
	return o.db.Expired(url)
}

// Revisit returns the record of a URL's visits, or nil.
func (o *Overlay) Revisit(urlID int64) (*store.Revisit, error) {
	switch visit, ok := o.revisits.get(urlID); {
	case !ok:
		return o.db.Revisit(urlID)
	case visit == nil:
		return nil, nil
	default:
		return new(*visit), nil
	}
}

// Draft returns the draft that waits for a URL, or nil. It must not be changed.
func (o *Overlay) Draft(urlID int64) (*store.Draft, error) {
	if draft, ok := o.drafts.get(urlID); ok {
		return draft, nil
	}
	return o.db.Draft(urlID)
}

// Site never returns nil.
func (o *Overlay) Site(name string) (*store.Site, error) {
	if site, ok := o.sites.get(name); ok {
		return &site, nil
	}
	return o.db.Site(name)
}

// Search returns the work on a site's forms, or nil. It can be large, so it must be cloned to be changed.
func (o *Overlay) Search(site string) (*store.SiteSearch, error) {
	if search, ok := o.searches.get(site); ok {
		return search, nil
	}
	if search, ok := o.storedSearches[site]; ok {
		return search, nil
	}
	search, err := o.db.SiteSearch(site)
	if err != nil {
		return nil, err
	}
	if len(o.storedSearches) >= maxCachedSearches {
		clear(o.storedSearches)
	}
	o.storedSearches[site] = search
	return search, nil
}
