package crawl

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/store"
)

// amendment is a change to one article after its first visit.
type amendment struct {
	entry *store.URL
	// from is nil for a page that is only now seen to be an article.
	from, to *store.Judged
	// kind is the event to send, if any.
	kind furrowv1.EventKind
	// visit is set if the article is delivered from now on, and so has to be looked at again.
	visit *store.Revisit
}

// amender works out what follows when a stored article is edited, retired or judged differently.
type amender struct {
	db       *store.Store
	crawlID  int64
	schedule frontier.Schedule
}

func (r *run) amender() amender {
	return amender{r.db, r.record.ID, r.rules.Schedule}
}

// revised is a new reading of a stored article, which may be nil. It keeps its date if the page no longer gives one.
func revised(entry *store.URL, stored *store.Judged, result *job.Result) *store.Judged {
	dateByFeed(entry, result)
	to := judgedOf(entry, result, time.Now())
	if stored != nil {
		if to.SeenAt = stored.SeenAt; to.Story.Published.IsZero() {
			to.Story.Published, to.Page.PublishedTimeKnown = stored.Story.Published, stored.Page.GetPublishedTimeKnown()
		}
	}
	return to
}

// withdrawn is a stored article whose page is gone or is no article after all.
func withdrawn(stored *store.Judged) *store.Judged {
	to := *stored
	to.Verdict, to.Retired = proto.CloneOf(stored.Verdict), true
	to.Verdict.Relevant = false
	return &to
}

// amend lists the changes that take an article from one version to another. It gives the entry its new reason.
func (a amender) amend(entry *store.URL, from, to *store.Judged) ([]amendment, error) {
	was, is := from != nil && from.Verdict.GetRelevant(), to.Verdict.GetRelevant()
	if from != nil {
		to.ID, to.DuplicateOf = from.ID, from.DuplicateOf
	}
	change := amendment{entry: entry, from: from, to: to}
	switch {
	case is && !was:
		original, err := originalOf(a.db, a.crawlID, to)
		if err != nil {
			return nil, err
		}
		if change.kind, to.DuplicateOf = furrowv1.EventKind_EVENT_KIND_NEW, 0; original != nil {
			to.DuplicateOf, entry.Reason, entry.Detail = original.ID, furrowv1.Reason_REASON_DUPLICATE, "a copy of "+original.URL
		}
	case was && !is:
		change.kind, to.DuplicateOf = furrowv1.EventKind_EVENT_KIND_RETRACTED, 0
	case from != nil && !differs(from, to):
		return nil, nil
	case is:
		change.kind = furrowv1.EventKind_EVENT_KIND_UPDATED
	}
	if to.DuplicateOf == 0 {
		a.makeOriginal(&change)
	}
	if from.Delivered() && !is {
		heirs, err := a.succeed(from)
		return append([]amendment{change}, heirs...), err
	}
	return []amendment{change}, nil
}

func (a amender) makeOriginal(change *amendment) {
	entry := change.entry
	entry.Reason, entry.Detail, entry.Published = furrowv1.Reason_REASON_OFF_TOPIC, relevanceNote(change.to.Verdict), change.to.Story.Published
	if change.to.Delivered() {
		entry.Reason = furrowv1.Reason_REASON_DELIVERED
	}
	if change.kind == furrowv1.EventKind_EVENT_KIND_NEW && !isFrontPage(entry.Address) {
		change.visit = newRevisit(entry, a.db.Now())
		change.visit.DueAt = a.schedule.Due(change.visit)
	}
}

// succeed puts the oldest copy of a retracted article in its place, and links the other copies to that one.
func (a amender) succeed(original *store.Judged) (changes []amendment, _ error) {
	copies, err := a.db.CopiesOf(original.ID)
	for i, from := range copies {
		entry, err := a.db.URL(from.URLID)
		if entry == nil {
			return nil, fmt.Errorf("find the address of article %d: %w", from.ID, cmp.Or(err, store.ErrNotFound))
		}
		change := amendment{entry: entry, from: from, to: new(*from), kind: furrowv1.EventKind_EVENT_KIND_UPDATED}
		if i == 0 {
			change.kind, change.to.DuplicateOf = furrowv1.EventKind_EVENT_KIND_NEW, 0
			a.makeOriginal(&change)
		} else {
			change.to.DuplicateOf, entry.Detail = copies[0].ID, "a copy of "+copies[0].Page.GetUrl()
		}
		changes = append(changes, change)
	}
	return changes, err
}

// differs reports whether a reader would see a difference. Which plugins made the article does not count.
func differs(a, b *store.Judged) bool {
	samePart := func(x, y *furrowv1.ScorePart) bool { return proto.Equal(x, y) }
	return !store.SamePage(a.Page, b.Page) || a.Story.Published.UnixMicro() != b.Story.Published.UnixMicro() ||
		!proto.Equal(a.Verdict, b.Verdict) || !slices.EqualFunc(a.Score, b.Score, samePart)
}

func writeAmendments(t *store.Tx, crawlID int64, changes []amendment) {
	for _, c := range changes {
		t.SaveURL(crawlID, c.entry)
		if c.from == nil {
			t.AddJudged(crawlID, c.to)
		} else {
			t.Rejudge(crawlID, c.from, c.to, c.kind)
		}
		if delivered := c.to.Delivered(); delivered != c.from.Delivered() {
			t.CountArticles(crawlID, c.to.Story.Site, map[bool]int64{true: 1, false: -1}[delivered])
		}
		if c.visit != nil {
			t.SaveRevisit(crawlID, c.visit)
		}
	}
}

// amended takes in changes that have been committed.
func (r *run) amended(changes []amendment) error {
	if len(changes) == 0 {
		return nil
	}
	for _, c := range changes {
		r.frontier.Plan(c.visit)
	}
	return r.recount()
}
