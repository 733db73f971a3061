package ingest

import (
	"time"

	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

func creditNewArticles(b *builder) {
	for _, a := range b.change.Articles {
		if a.From == nil {
			credit(b, b.urlByID(a.To.URLID), a.To)
		}
	}
}

// credit counts a new article for its site, and for the listing that led to it.
func credit(b *builder, entry *store.URL, article *store.Article) {
	site := b.siteOf(article.Story.Site)
	sources.NoteLength(site, int64(len(article.Page.GetText())), entry.Fresh)
	if article.Verdict.GetRelevant() {
		sources.NoteRelevant(site, entry.Fresh, b.now)
	}
	if !article.Delivered() {
		return
	}
	if site.Articles >= sources.ProvenYield && promote(b, site) {
		addFrontPage(b, entry)
	}
	if entry.LeadID != 0 {
		creditLead(b, entry)
	}
}

// creditLead tells the listing that first showed a delivered article.
func creditLead(b *builder, entry *store.URL) {
	lead := b.revisitOf(entry.LeadID)
	if lead == nil {
		return
	}
	lead.Leads++
	if lead.Leads == 1 {
		refocusListing(b, entry.LeadID)
	}
	if entry.Fresh {
		lead.Yield++
		lead.SinceYield = 0
	}
	if lead.Leads >= sources.ProvenYield { // a hub is worth watching even if all of its articles are elsewhere
		promote(b, b.siteOf(lead.Site))
	}
	b.plan(lead)
}

// promote has a site's listings visited from now on, and reports whether that is new.
func promote(b *builder, site *store.Site) bool {
	if !sources.Promote(site) {
		return false
	}
	if b.change.Replan == nil {
		b.change.Replan = map[string]func(*store.Revisit) time.Time{}
	}
	b.change.Replan[site.Name] = b.Schedule.On(site)
	return true
}

// addFrontPage gives the newly watched site of an article a page to be watched at.
func addFrontPage(b *builder, article *store.URL) {
	if !b.Rules.Settings().GetWatch() || article.Location.IsFrontPage() {
		return
	}
	front := b.urlOrNew(article.Location.FrontPage(), article.Depth(), article.ID)
	if !reason.WasRequested(front.Reason) && front.Reason != reason.NoFollow {
		front.Priority = frontier.FreshPriority
		front.Candidate.HopsSinceHit = 0
		b.admit(front)
	}
}
