package crawl

import (
	"errors"
	"fmt"
	"strings"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/usage"
)

// settlement is all that one lease changes. It is worked out first, and then written in one transaction.
type settlement struct {
	entry *store.URL
	// revisit is the page's record of earlier visits, if the lease was a planned one.
	revisit *store.Revisit
	// judged is set if there is a new article to store, and amendments if stored ones change.
	judged     *store.Judged
	amendments []amendment
	// outcome is what the scorer is told. It is nil while the address is still waiting, and on a later visit.
	outcome *pluginv1.Outcome
	// addedTerms are set if the scorer wants the topic widened.
	addedTerms map[string]float64
	found      discovery
	hold       *store.Hold
	// cost is nil if no request was made.
	cost *usage.Cost
	// read is the result whose document and layout are to be kept.
	read *job.Result
	// sites holds the entry's own site first. promoted holds those of them that are watched from now on.
	sites, promoted []*store.Site
	// search is set if the work on the site's forms has moved on.
	search *store.SiteSearch
	// plans are the records of visits that change.
	plans []*store.Revisit
}

// settle decides what became of a leased address, and commits that with its article and its links.
func (r *run) settle(lease *frontier.Lease, result *job.Result) error {
	s := &settlement{entry: lease.Entry}
	if result.RetryAfter > 0 {
		s.hold = &store.Hold{Host: lease.Target.Host, Until: r.db.Now().Add(result.RetryAfter)}
	}
	site, err := r.siteOf(s, s.entry.Address.Site())
	if err == nil && lease.Revisit != nil {
		err = r.catchUp(s)
	}
	if err != nil {
		return err
	}
	if noteSeed(site, s.entry); !lease.Refusal.Refused() {
		noteRequest(site, s.entry, result, r.db.Now())
		cpu, memory := r.meter.Read()
		s.cost = &usage.Cost{Elapsed: result.Elapsed, CPU: cpu + result.CPU, Memory: memory + result.Memory, Sent: result.Sent, Received: result.Received}
	}
	if result.Rendered && (result.Story != nil || len(result.Links) > 0) && r.rules.Render(lease.Target) == furrowv1.Render_RENDER_AUTO {
		site.NeedsRendering = true
	}
	if s.revisit != nil && wasRead(s.entry.Reason) {
		err = r.settleAgain(s, lease, result)
	} else if lease.Revisit == nil || s.revisit != nil {
		err = r.settleFirst(s, lease, result)
	}
	if err != nil {
		return err
	}
	return r.commit(s)
}

// settleFirst is for an address that has given no page yet.
func (r *run) settleFirst(s *settlement, lease *frontier.Lease, result *job.Result) (err error) {
	entry := s.entry
	entry.Reason, entry.Detail = result.Reason, result.Detail
	switch {
	case result.Retryable():
		if entry.Attempts++; entry.Attempts < frontier.MaxAttempts {
			entry.Reason = furrowv1.Reason_REASON_WAITING
		}
	case result.Reason == furrowv1.Reason_REASON_REDIRECTED:
		err = r.followRedirect(s, lease.Target, result.Redirect)
	case result.Story != nil:
		err = r.judge(s, result)
	}
	if err == nil {
		err = r.readSearch(s, result)
	}
	if err == nil {
		err = r.discover(s, sourceOf(entry, result), result, lease.Sitemaps)
	}
	if err == nil {
		err = r.askNext(s)
	}
	if err != nil {
		return err
	}
	if !entry.Waiting() {
		s.outcome = outcomeOf(entry, result)
	}
	if err := r.scorer.assess(r.ctx, s, r.rank(entry, &s.found)); errors.Is(err, pluginhost.ErrPage) {
		entry.Reason, entry.Detail = furrowv1.Reason_REASON_PLUGIN_FAILED, err.Error()
		*s = settlement{entry: entry, revisit: s.revisit, hold: s.hold, cost: s.cost, sites: s.sites}
		r.searches = nil
	} else if err != nil {
		return err
	}
	if result.Page != nil && entry.Reason != furrowv1.Reason_REASON_PLUGIN_FAILED {
		isNewText := result.Story != nil && entry.Reason != furrowv1.Reason_REASON_DUPLICATE
		r.rules.Traps.Record(entry.Address, isNewText || s.found.leadsOut)
	}
	if wasRead(entry.Reason) {
		s.read = result
	}
	r.planFirst(s, result)
	return r.noteOutcome(s, result)
}

// judge decides the fate of an article.
func (r *run) judge(s *settlement, result *job.Result) error {
	entry, story, verdict := s.entry, result.Story, result.Verdict
	dateByFeed(entry, result)
	entry.Published = story.Published
	if refusal := r.rules.Age(story.Published); refusal.Refused() {
		entry.Reason, entry.Detail = refusal.Reason, refusal.Detail
		return nil
	}
	original, err := originalOf(r.db, r.record.ID, &store.Judged{Story: story, Verdict: verdict})
	if err != nil {
		return err
	}
	judged, note := judgedOf(entry, result, r.db.Now()), relevanceNote(verdict)
	switch budget := r.rules.SiteBudget(entry.Address); {
	case original != nil:
		entry.Reason, note = furrowv1.Reason_REASON_DUPLICATE, "a copy of "+original.URL
		judged.DuplicateOf = original.ID
	case !verdict.GetRelevant():
		entry.Reason = furrowv1.Reason_REASON_OFF_TOPIC
	case r.hasAllArticles(): // another page got there first; a larger budget will fetch this one again
		entry.Reason, judged = furrowv1.Reason_REASON_WAITING, nil
	case budget.Refused():
		entry.Reason, note, judged = budget.Reason, budget.Detail, nil
	default:
		entry.Reason = furrowv1.Reason_REASON_DELIVERED
	}
	s.judged, entry.Detail = judged, strings.TrimSuffix(note+"; "+entry.Detail, "; ")
	return nil
}

func judgedOf(entry *store.URL, result *job.Result, seenAt time.Time) *store.Judged {
	return &store.Judged{
		URLID: entry.ID, Page: result.Page, Story: result.Story, Verdict: result.Verdict,
		SeenAt: seenAt, Plugins: result.Plugins, TopicRevision: result.TopicRevision,
	}
}

func relevanceNote(verdict *furrowv1.Verdict) string {
	return fmt.Sprintf("relevance %.2f", verdict.GetRelevance())
}

// originalOf returns the stored article that another copies, or nil. A relevant one is never hidden behind a copy that was rejected.
func originalOf(db *store.Store, crawlID int64, article *store.Judged) (*store.Original, error) {
	relevant := article.Verdict.GetRelevant()
	lookalikes, err := db.Lookalikes(crawlID, article.Story, relevant)
	for _, o := range lookalikes {
		if o.ID != article.ID && (o.Relevant || !relevant) && article.Story.Copies(&o.Story) {
			return o, nil
		}
	}
	return nil, err
}

// dateByFeed gives an article without a date of its own the one from its feed. A sitemap's is only that of its last change.
func dateByFeed(entry *store.URL, result *job.Result) {
	for _, sighting := range entry.Candidate.GetSightings() {
		isDated := sighting.GetPlace() == furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY && sighting.GetPublishedAt() != nil
		if story := result.Story; isDated && (story.Published.IsZero() || result.DatedByURL) {
			story.Published = sighting.GetPublishedAt().AsTime()
			result.Page.PublishedTimeKnown = !story.Published.Equal(story.Published.Truncate(24 * time.Hour))
			return
		}
	}
}

func outcomeOf(entry *store.URL, result *job.Result) *pluginv1.Outcome {
	outcome := &pluginv1.Outcome{
		Candidate: entry.Candidate,
		Reason:    entry.Reason,
		Kind:      result.Page.GetKind(),
		Relevance: result.Verdict.GetRelevance(),
		Text:      result.LinkText,
		Headline:  clip(result.Page.GetHeadline(), maxAnchorBytes),
	}
	if page := result.Page; page != nil {
		outcome.Metadata = clip(strings.TrimSpace(strings.Join(append([]string{page.GetSummary(), page.GetSection()}, page.GetTags()...), "\n")), maxContextBytes)
	}
	if result.Story != nil {
		outcome.Text = result.Page.GetText()
	}
	return outcome
}
