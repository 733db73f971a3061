package ingest

import (
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// draft returns the article that waits for the page, or nil.
func (p page) draft() *store.Draft {
	if !p.entry.Flags.Has(store.Awaited) {
		return nil
	}
	draft, err := p.Records.Draft(p.entry.ID)
	p.fail(err)
	return draft
}

// setDraft removes a URL's draft if it is given nil.
func (b *builder) setDraft(u *store.URL, draft *store.Draft) {
	if b.change.Drafts == nil {
		b.change.Drafts = map[int64]*store.Draft{}
	}
	b.change.Drafts[u.ID] = draft
	u.Flags &^= store.Awaited
	if draft != nil {
		u.Flags |= store.Awaited
	}
}

// await has a URL fetched next, for the sake of a draft. It says why if that cannot be.
func (p page) await(url weburl.URL, draft *store.Draft) (why string) {
	entry := p.entry
	target := p.urlOrNew(url, max(entry.Depth(), 1), entry.ID)
	trial := *target
	trial.Flags |= store.Awaited
	refusal := p.Rules.Admit(&trial)
	switch {
	case refusal.Refused():
		return reason.InWords(refusal.Reason, refusal.Detail)
	case url.Site() != entry.Location.Site() && !p.Rules.InScope(url):
		return reason.InWords(reason.OutOfScope, "")
	case target.Flags.Has(store.Awaited), target.Reason == reason.Pending, reason.WasRead(target.Reason):
		return "it is not a page of this article alone"
	}
	p.setDraft(target, draft)
	target.Flags |= entry.Flags & store.Listed
	target.Candidate.HopsSinceHit = min(target.Candidate.GetHopsSinceHit(), entry.Candidate.GetHopsSinceHit())
	if !target.Stored {
		target.LeadID, target.Fresh = entry.LeadID, entry.Fresh
	}
	p.fetchNext(target)
	p.link(target.ID)
	return ""
}

func (b *builder) fetchNext(u *store.URL) {
	setReason(u, reason.Waiting, "")
	u.Priority = frontier.RedirectPriority
	u.Attempts = 0
	b.save(u)
}
