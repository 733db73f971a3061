package crawl

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/harvest"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

// settlement is all that one lease changes. It is worked out first, and then written in one transaction.
type settlement struct {
	entry *store.URL
	// judged is set if there is an article to store.
	judged *store.Judged
	// outcome is what the scorer is told, and nil while the address is still waiting.
	outcome *pluginv1.Outcome
	// addedTerms are set if the scorer wants the topic widened.
	addedTerms map[string]float64
	found      discovery
	hold       *store.Hold
}

// settle decides what became of a leased address, and commits that with its article and its links.
func (r *run) settle(lease *frontier.Lease, result *harvest.Result) error {
	entry := lease.Entry
	s := &settlement{entry: entry}
	entry.Reason, entry.Detail = result.Reason, result.Detail
	if result.RetryAfter > 0 {
		s.hold = &store.Hold{Host: lease.Target.Host, Until: time.Now().Add(result.RetryAfter)}
	}

	var err error
	switch {
	case result.Passing():
		if entry.Attempts++; entry.Attempts < frontier.MaxAttempts {
			entry.Reason = furrowv1.Reason_REASON_WAITING
		}
	case result.Reason == furrowv1.Reason_REASON_REDIRECTED:
		err = r.followRedirect(s, lease.Target, result.Redirect)
	case result.Story != nil:
		err = r.judge(s, result)
	}
	if err == nil {
		err = r.discover(s, result, lease.Sitemaps)
	}
	if err != nil {
		return err
	}
	if !entry.Waiting() {
		s.outcome = outcomeOf(entry, result)
	}
	if err := r.scorer.assess(r.ctx, s, r.rank(entry, &s.found)); errors.Is(err, pluginhost.ErrPage) {
		entry.Reason, entry.Detail = furrowv1.Reason_REASON_PLUGIN_FAILED, err.Error()
		s = &settlement{entry: entry, hold: s.hold}
	} else if err != nil {
		return err
	}
	if result.Page != nil && entry.Reason != furrowv1.Reason_REASON_PLUGIN_FAILED {
		isNewText := result.Story != nil && entry.Reason != furrowv1.Reason_REASON_DUPLICATE
		r.rules.Traps.Record(entry.Address, isNewText || s.found.leadsOut)
	}
	return r.commit(s)
}

// judge decides the fate of an article.
func (r *run) judge(s *settlement, result *harvest.Result) error {
	entry, story, verdict := s.entry, result.Story, result.Verdict
	if date := feedDate(entry); date != nil && (story.Published.IsZero() || result.DatedByURL) {
		story.Published = date.AsTime()
		result.Page.PublishedTimeKnown = !story.Published.Equal(story.Published.Truncate(24 * time.Hour))
	}
	entry.Published = story.Published
	if refusal := r.rules.Age(story.Published); refusal.Refused() {
		entry.Reason, entry.Detail = refusal.Reason, refusal.Detail
		return nil
	}
	lookalikes, err := r.db.Lookalikes(r.record.ID, story, verdict.GetRelevant())
	if err != nil {
		return err
	}
	// A relevant article is never hidden behind a copy that was rejected.
	copied := slices.IndexFunc(lookalikes, func(o *store.Original) bool {
		return (o.Relevant || !verdict.GetRelevant()) && story.Copies(&o.Story)
	})
	judged := &store.Judged{URLID: entry.ID, Page: result.Page, Story: story, Verdict: verdict, SeenAt: time.Now(), Plugins: result.Plugins, TopicRevision: result.TopicRevision}
	note := fmt.Sprintf("relevance %.2f", verdict.GetRelevance())
	switch budget := r.rules.SiteBudget(entry.Address); {
	case copied >= 0:
		entry.Reason, note = furrowv1.Reason_REASON_DUPLICATE, "a copy of "+lookalikes[copied].URL
		judged.DuplicateOf = lookalikes[copied].ID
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

// feedDate is the date that a feed gave for the address. A sitemap's is only that of its last change.
func feedDate(entry *store.URL) (date *timestamppb.Timestamp) {
	for _, sighting := range entry.Candidate.GetSightings() {
		if sighting.GetPlace() == furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY {
			date = cmp.Or(date, sighting.GetPublishedAt())
		}
	}
	return date
}

func outcomeOf(entry *store.URL, result *harvest.Result) *pluginv1.Outcome {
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

func (r *run) commit(s *settlement) error {
	crawlID, entry := r.record.ID, s.entry
	site := store.Site{Name: entry.Address.Site()}
	switch entry.Reason {
	case furrowv1.Reason_REASON_DELIVERED:
		site.Articles = 1
	case furrowv1.Reason_REASON_DOWNLOAD:
		site.Downloads = 1
	}
	revision := r.revision
	if len(s.addedTerms) > 0 && !maps.Equal(s.addedTerms, revision.GetTerms()) {
		revision = &pluginv1.TopicRevision{Number: revision.GetNumber() + 1, Terms: s.addedTerms}
	}
	err := r.db.Update(func(t *store.Tx) {
		if revision != r.revision {
			t.AddRevision(crawlID, revision)
		}
		t.SaveURL(crawlID, entry)
		s.found.write(t, crawlID, entry)
		var pageID int64
		if s.judged != nil {
			pageID = t.AddJudged(crawlID, s.judged)
		}
		if s.outcome != nil {
			t.AddOutcome(crawlID, pageID, s.outcome)
		}
		if site.Articles+site.Downloads > 0 {
			t.AddToSite(crawlID, site)
		}
		if s.hold != nil {
			t.SetHold(*s.hold)
		}
		if s.found.widensScope {
			r.record.ReviewAfter = 0
			t.SetReview(crawlID, 0)
		}
		t.SetSpent(crawlID, r.record.Requests, time.Since(r.clockStart))
	})
	if err != nil {
		r.scorer.taught = nil // it knows of a page that the store does not
		return err
	}
	if r.revision = revision; site.Articles > 0 {
		r.articles++
		r.rules.CountArticle(site.Name)
	}
	for _, u := range s.found.changed {
		r.frontier.Offer(u)
	}
	return nil
}
