package crawl

import (
	"maps"
	"slices"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	"github.com/furrow/furrow/server/internal/store"
)

// commit writes a settlement, and then lets the frontier know of it.
func (r *run) commit(s *settlement) error {
	revision := r.revision
	if len(s.addedTerms) > 0 && !maps.Equal(s.addedTerms, revision.GetTerms()) {
		revision = &pluginv1.TopicRevision{Number: revision.GetNumber() + 1, Terms: s.addedTerms}
	}
	putFreshFirst(s.found.changed)
	err := r.db.Update(func(t *store.Tx) {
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
	}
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
	if s.hold != nil {
		t.SetHold(*s.hold)
	}
	if s.found.widensScope {
		r.record.ReviewAfter = 0
		t.SetReview(crawlID, 0)
	}
	t.SetSpent(crawlID, r.record.Requests, r.elapsed())
}
