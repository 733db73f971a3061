package crawl

import (
	"maps"
	"slices"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	"github.com/furrow/furrow/server/internal/store"
)

// Pages are committed in groups. A crash loses one at most, and its pages are fetched again.
const (
	maxGroup     = 64
	maxGroupWait = 250 * time.Millisecond
)

// group is a run's writes since its last commit.
type group struct {
	store.Staged
	writes int
	dueAt  time.Time
}

func (r *run) stage(write func(*store.Tx)) error {
	if r.group.writes++; r.group.writes == 1 {
		r.group.dueAt = r.db.Now().Add(maxGroupWait)
	}
	return r.db.Stage(&r.group.Staged, write)
}

// flush commits the staged writes. Once some have been lost, it fails for good, since the run knows more than the store.
func (r *run) flush() error {
	if r.group.writes == 0 {
		return nil
	}
	r.group.writes = 0
	err := r.db.Commit(&r.group.Staged)
	if err != nil {
		r.scorer.taught = nil
	}
	return err
}

// flushIfDue returns the earlier of wake and the time at which it will be.
func (r *run) flushIfDue(wake time.Time) (time.Time, error) {
	switch g := &r.group; {
	case g.writes == 0:
		return wake, nil
	case g.writes >= min(2*r.width(), maxGroup) || !r.db.Now().Before(g.dueAt):
		return wake, r.flush()
	case len(r.inFlight) == 0 && (wake.IsZero() || wake.After(g.dueAt)):
		return wake, r.flush()
	case wake.IsZero() || g.dueAt.Before(wake):
		return g.dueAt, nil
	default:
		return wake, nil
	}
}

// commit writes a settlement, and then lets the frontier know of it.
func (r *run) commit(s *settlement) error {
	revision := r.revision
	if len(s.addedTerms) > 0 && !maps.Equal(s.addedTerms, revision.GetTerms()) {
		revision = &pluginv1.TopicRevision{Number: revision.GetNumber() + 1, Terms: s.addedTerms}
	}
	putFreshFirst(s.found.changed)
	err := r.stage(func(t *store.Tx) {
		if revision != r.revision {
			t.AddRevision(r.record.ID, revision)
		}
		r.write(t, s)
	})
	if err != nil {
		r.scorer.taught = nil // it knows of a page that the store does not
		return err
	}
	if r.revision = revision; s.judged.Delivered() {
		r.articles++
	}
	r.rules.NoteSite(s.sites[0])
	for _, u := range s.found.changed {
		r.frontier.Offer(u)
		r.remember(u)
	}
	r.remember(s.entry)
	for _, visit := range s.plans {
		r.frontier.Plan(visit)
	}
	return r.amended(s.amendments)
}

func (r *run) write(t *store.Tx, s *settlement) {
	crawlID, entry := r.record.ID, s.entry
	t.SaveURL(crawlID, entry)
	s.found.write(t, crawlID, entry)
	if s.judged != nil {
		t.AddJudged(crawlID, s.judged)
	}
	if s.outcome != nil {
		t.AddOutcome(crawlID, entry.ID, s.outcome, s.judged != nil)
	}
	if s.read != nil && (s.read.Document != nil || s.revisit != nil) {
		t.SetDocument(entry.ID, s.read.Document)
	}
	if s.read != nil && s.read.Layout != nil {
		t.SetLayout(entry.ID, s.read.Layout)
	}
	if s.revisit != nil && !slices.Contains(s.plans, s.revisit) {
		t.DeleteRevisit(entry.ID)
	}
	for _, visit := range s.plans {
		t.SaveRevisit(crawlID, visit)
	}
	for _, site := range s.sites {
		t.SaveSite(crawlID, site)
	}
	for _, site := range s.promoted {
		s.plans = append(s.plans, t.ReplanSite(crawlID, site.Name, planFor(site, r.rules.Schedule))...)
	}
	if s.search != nil {
		t.SaveSiteSearch(crawlID, s.sites[0].Name, s.search)
	}
	writeAmendments(t, crawlID, s.amendments)
	if s.cost != nil {
		t.AddUsage(crawlID, entry.ID, s.outcome.GetReason(), *s.cost)
	}
	if s.hold != nil {
		t.SetHold(*s.hold)
	}
	if s.found.widensScope {
		r.record.ReviewAfter = 0
		t.SetReview(crawlID, 0)
	}
	t.SetSpent(crawlID, r.record.Requests, r.elapsed())
}
