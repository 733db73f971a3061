package store

import (
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Change is all that one step of a crawl writes. Any part may be missing.
type Change struct {
	// Page is the URL that was leased.
	Page *PageChange
	// URLs are the others that are new or have changed.
	URLs []*URL
	// Articles are new or amended, in the order of their events.
	Articles []Amendment
	// Drafts and FeedTexts are by the id of their URL. A nil or empty one is removed.
	Drafts    map[int64]*Draft
	FeedTexts map[int64]string
	Revisits  []*Revisit
	Sites     []*Site
	Search    *SiteSearch
	Profile   *Profile
	Hold      *Hold
	// Replan gives, for each site that is watched from now on, the time of a listing's next visit.
	Replan map[string]func(*Revisit) time.Time

	// Rescored are URLs of which only the priority has changed. Ranks are PageRanks by URL.
	Rescored    []*URL
	Ranks       map[int64]float64
	ScorerState *ScorerState

	// RecheckAfter, if set, is the new Crawl.RecheckAfter.
	RecheckAfter *int64
	Spent        *Spent
}

// Spent is what a crawl has used of its budgets.
type Spent struct {
	Requests int64
	Elapsed  time.Duration
}

// PageChange is what came of a lease.
type PageChange struct {
	*URL
	// Links are the ids of the URLs that it links to, in order.
	Links []int64
	// Outcome is what the scorer is told. It is nil while the URL is still waiting, and on a later visit.
	Outcome *pluginv1.Outcome
	// Cost is nil if no request was made.
	Cost *Cost
	// Document is the compressed HTML. It replaces the kept one if ReplaceDocument is set, even if it is nil.
	Document        []byte
	ReplaceDocument bool
	Layout          []byte
	// EndRevisits removes the record of its later visits.
	EndRevisits bool
}

// Amendment takes an article from one version to another.
type Amendment struct {
	// From is nil for a new article.
	From, To *Article
	// Event is the one to send, if any.
	Event furrowv1.EventKind
	// Relinked is true if nothing changes but which article it is a copy of.
	Relinked bool
}

// Apply writes a change. It adds the visits that Replan has moved to the change's Revisits.
func (t *Tx) Apply(crawlID int64, c *Change) {
	t.saveLinks(crawlID, c)
	for _, a := range c.Articles {
		t.amend(crawlID, a)
	}
	if c.Page != nil {
		t.savePage(crawlID, c)
	}
	for urlID, draft := range c.Drafts {
		t.setDraft(urlID, draft)
	}
	for urlID, html := range c.FeedTexts {
		t.setFeedText(urlID, html)
	}
	for _, visit := range c.Revisits {
		t.saveRevisit(crawlID, visit)
	}
	for _, site := range c.Sites {
		t.SaveSite(crawlID, site)
	}
	for site, plan := range c.Replan {
		c.Revisits = append(c.Revisits, t.ReplanSite(crawlID, site, plan)...)
	}
	if c.Search != nil {
		t.saveSiteSearch(crawlID, c.Search)
	}
	if c.Profile != nil {
		t.saveProfile(crawlID, c.Profile)
	}
	if c.Hold != nil {
		t.setHold(*c.Hold)
	}
	if c.RecheckAfter != nil {
		t.SetRecheck(crawlID, *c.RecheckAfter)
	}
	if c.Spent != nil {
		t.SetSpent(crawlID, c.Spent.Requests, c.Spent.Elapsed)
	}
	t.saveScoring(crawlID, c)
}

// saveLinks saves the change's URLs: in the log if it can hold them, and otherwise as rows.
func (t *Tx) saveLinks(crawlID int64, c *Change) {
	var page *URL
	if c.Page != nil {
		page = c.Page.URL
	}
	others := t.logLinks(crawlID, page, c.URLs)
	t.shareSources(page, others)
	t.SaveURL(crawlID, others...)
}

func (t *Tx) savePage(crawlID int64, c *Change) {
	page := c.Page
	t.SaveURL(crawlID, page.URL)
	if len(page.Links) > 0 {
		t.setLinks(page.ID, page.Links)
	}
	if page.Outcome != nil {
		t.addOutcome(crawlID, page.ID, page.Outcome, c.ArticleAt(page.ID) != nil)
	}
	if page.ReplaceDocument {
		t.setDocument(page.ID, page.Document)
	}
	if page.Layout != nil {
		t.setLayout(page.ID, page.Layout)
	}
	if page.EndRevisits {
		t.deleteRevisit(page.ID)
	}
	if page.Cost != nil {
		t.AddUsage(crawlID, page.ID, page.Outcome.GetReason(), *page.Cost)
	}
}

// saveScoring comes last, since a scorer's state includes the change's own outcome.
func (t *Tx) saveScoring(crawlID int64, c *Change) {
	for _, u := range c.Rescored {
		t.setPriority(crawlID, u)
	}
	for more := c.Ranks != nil; more; { // ranks are set in rows
		more = t.spill()
	}
	for urlID, rank := range c.Ranks {
		t.setRank(urlID, rank)
	}
	if c.ScorerState != nil {
		t.setScorerState(crawlID, c.ScorerState)
	}
}

// ArticleAt returns the article that the change stores for a URL, or nil.
func (c *Change) ArticleAt(urlID int64) *Article {
	for _, a := range c.Articles {
		if a.To.URLID == urlID {
			return a.To
		}
	}
	return nil
}

// Delivered is by how many the change raises or lowers the number of delivered articles.
func (c *Change) Delivered() (count int64) {
	for _, a := range c.Articles {
		count += a.Delivered()
	}
	return count
}

// Delivered is 1 if the article is delivered from now on, -1 if it no longer is, and otherwise 0.
func (a Amendment) Delivered() int64 {
	switch was, is := a.From.Delivered(), a.To.Delivered(); {
	case is && !was:
		return 1
	case was && !is:
		return -1
	default:
		return 0
	}
}
