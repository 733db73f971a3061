package ingest

import (
	"time"

	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// leastMovedSimilarity tells a rewritten story from another one that a deleted post redirects to.
const leastMovedSimilarity = 0.2

// noteMove follows an article to the target of a permanent redirect, now or once that has been fetched.
func (r redirect) noteMove(target *store.URL) {
	wasArticle := r.Planned && reason.WasRead(r.entry.Reason) && !r.history.Listing
	isFromArticle := wasArticle || r.entry.Flags.Has(store.MovedHere)
	if !r.Result.MovedForGood() || !isFromArticle {
		return
	}
	if target.Waiting() {
		target.Flags |= store.MovedHere
	} else if found := r.articleAt(target.ID); found != nil && target.Reason != reason.Retired {
		moveArticle(r.builder, r.chain[0], target, found)
	}
}

// takeAsMoved reports whether a new article is one that the crawl had under an earlier URL.
func takeAsMoved(b *builder, entry *store.URL, read *store.Article) bool {
	chain, movedHere := entry.Candidate.GetRedirects(), entry.Flags.Has(store.MovedHere)
	entry.Flags &^= store.MovedHere
	return movedHere && len(chain) > 0 && moveArticle(b, chain[0], entry, read)
}

// moveArticle updates the article of an old URL to what was read at a new one, if that is the same story.
// If it has been stored there in its own right, that version is withdrawn.
func moveArticle(b *builder, oldURL string, entry *store.URL, read *store.Article) bool {
	old, stored := articleOfURL(b, oldURL)
	isStored := read.ID != 0
	if stored == nil || stored.DuplicateOf != 0 || !isSameStory(stored, read) || isStored && !stored.Delivered() {
		return false
	}
	if isStored {
		withdrawn := Withdrawn(read)
		withdrawn.URLID = old.ID
		amend(b, old, read, withdrawn)
	}
	moved := *read
	moved.SeenAt, moved.EditedAt = stored.SeenAt, b.now
	keepAgainstNewerModel(stored, &moved)
	amend(b, entry, stored, &moved)
	b.wantPoints(&moved)
	if moved.Delivered() {
		b.plan(revisit.New(entry, b.now))
	}

	setReason(old, reason.Redirected, "to "+entry.Location.String())
	old.RedirectsTo = entry.Location
	b.save(old)
	if visits := b.revisitOf(old.ID); visits != nil {
		visits.DueAt = time.Time{}
		b.saveRevisit(visits)
	}
	return true
}

func articleOfURL(b *builder, raw string) (*store.URL, *store.Article) {
	url, err := weburl.Parse(raw)
	if err != nil {
		return nil, nil
	}
	u := b.urlAt(url.Normalize())
	if u == nil || !reason.WasRead(u.Reason) || u.Reason == reason.Retired {
		return nil, nil
	}
	return u, b.articleAt(u.ID)
}

func isSameStory(a, b *store.Article) bool {
	sameHeadline := a.Page.GetHeadline() != "" && !dedup.Edited(a.Page.GetHeadline(), b.Page.GetHeadline())
	return sameHeadline || a.Story.Similarity(&b.Story.Fingerprint) >= leastMovedSimilarity
}
