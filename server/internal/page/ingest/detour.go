package ingest

import (
	"time"

	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// A temporary redirect may lead to the page's lasting home, or only to a notice of maintenance. So the URL that gave it
// is asked for again (RFC 9110, section 15.4.3), and its target stands in for a seed only while the redirect lasts.

// isDetour is true if the answer is a temporary redirect.
func (p page) isDetour() bool {
	return p.Result.Reason == reason.Redirected && !p.Result.MovedForGood()
}

// updateDetour notes where a seed leads now, and lets go of the pages that it led to before.
// It must come before the redirect is followed, which may lead to some of them again.
func (p page) updateDetour(visits *store.Revisit) {
	result, target := p.Result, ""
	if result.Reason == reason.Redirected {
		target = result.Redirect.Normalize().String()
	}
	isAnswered := target != "" || result.Page != nil || result.Unchanged()
	if p.entry.Depth() > 0 || !isAnswered || target == visits.Detour {
		return
	}
	from := p.entry
	for next, err := weburl.Parse(visits.Detour); err == nil; {
		u := p.urlAt(next)
		if u == nil || u.Depth() > 0 || u.ParentID != from.ID || u == p.entry {
			break
		}
		p.demote(u)
		from, next = u, u.RedirectsTo
	}
	visits.Detour = target
}

// demote makes an ordinary page of one that has stood in for a seed.
func (p page) demote(u *store.URL) {
	u.Candidate.Depth = 1
	p.save(u)
	site := p.siteOf(u.Location.Site())
	sources.NoteDetourEnded(site, u, p.Rules.SeedsOn(site.Name) <= 1)
	if visits := p.revisitOf(u.ID); visits != nil && visits.Listing {
		visits.Anchor, visits.Promising, visits.Detour = u.Location.IsFrontPage(), false, ""
		p.plan(visits)
	}
}

// standIn has a known page watched in the place of the seed that redirects to it.
func (p page) standIn(u *store.URL) {
	sources.NoteURL(p.siteOf(u.Location.Site()), u)
	if visits := p.revisitOf(u.ID); visits != nil && visits.Listing && !visits.Anchor {
		visits.Anchor = true
		p.plan(visits)
	}
}

// mayHideStory is true if a detour keeps a watch from what is likely to be news.
func (v firstVisit) mayHideStory() bool {
	entry := v.entry
	isLikely := entry.Fresh || entry.Flags.Has(store.InFeed) || entry.Depth() == 1
	if !v.isDetour() || !isLikely || entry.Reason != reason.Redirected {
		return false
	}
	target := v.urlAt(entry.RedirectsTo)
	return target != nil && (target.Waiting() || v.articleAt(target.ID) == nil)
}

// endDetours calls off the looks that mayHideStory has planned, since the redirects did lead to a story or a feed.
func (v firstVisit) endDetours() {
	for _, hop := range v.entry.Candidate.GetRedirects() {
		url, _ := weburl.Parse(hop) // the zero URL is in no record
		u := v.urlAt(url.Normalize())
		if u == nil || u.Reason != reason.Redirected {
			continue
		}
		if visits := v.revisitOf(u.ID); visits != nil && visits.Stub {
			visits.DueAt = time.Time{}
			v.saveRevisit(visits)
		}
	}
}
