package ingest

import (
	"cmp"
	"slices"
	"strings"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	"github.com/furrow/furrow/server/internal/admission"
	"github.com/furrow/furrow/server/internal/clip"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/revisit"
	"github.com/furrow/furrow/server/internal/sources"
	"github.com/furrow/furrow/server/internal/store"
)

// firstVisit is for a URL that has given no page yet.
type firstVisit struct{ page }

func (v firstVisit) decide() {
	entry, result := v.entry, v.Result
	v.giveReason()

	search := searchForms(v)
	links := search.read()
	found := v.discover(links, nil)
	search.askNext()
	v.rank()

	if !entry.Waiting() {
		v.change.Page.Outcome = outcomeOf(entry, result)
	}
	if result.Page != nil {
		isNewText := result.Story != nil && entry.Reason != reason.Duplicate
		v.change.Yield = &admission.Yield{Address: entry.Address, Paid: isNewText || found.leadsOut}
	}
	if reason.WasRead(entry.Reason) {
		v.keep()
	}
	v.change.Page.EndRevisits = v.history != nil
	v.planLaterVisit()
	if article := v.change.ArticleAt(entry.ID); article != nil {
		credit(v.builder, entry, article)
	}
}

func (v firstVisit) giveReason() {
	entry, result := v.entry, v.Result
	setReason(entry, result.Reason, result.Detail)
	switch {
	case result.Retryable():
		entry.Attempts++
		if entry.Attempts < frontier.MaxAttempts {
			entry.Reason = reason.Waiting
		}
	case result.Reason == reason.Redirected:
		entry.RedirectsTo = result.Redirect.Normalize()
		if problem := followRedirect(v.page); problem != "" {
			setReason(entry, reason.BadRedirect, problem)
		}
	case result.Story != nil:
		judge(v.builder, entry, articleOf(entry, result, v.now))
	}
}

// keep stores the page's HTML and layout, as far as the result has them.
func (p page) keep() {
	kept := p.change.Page
	kept.Document = p.Result.Document
	kept.ReplaceDocument = kept.Document != nil || p.Planned
	kept.Layout = p.Result.Layout
}

// planLaterVisit decides whether the page is to be visited again: a listing for its new links,
// an article for its edits, and in a watching crawl a URL that could not be reached.
func (v firstVisit) planLaterVisit() {
	entry, watching := v.entry, v.Rules.Settings().GetWatch()
	visits := cmp.Or(v.history, revisit.New(entry, v.now))
	visits.VisitedAt = v.now
	switch {
	case reason.WasRead(entry.Reason):
		visits.History = store.History{}
		revisit.NoteReading(visits, entry, v.Result)
		if !visits.Listing && entry.Reason != reason.Delivered {
			return
		}
	case entry.Depth() == 0 && slices.Contains(reason.WorthWarning(), entry.Reason):
		visits.Listing, visits.Anchor = true, true
		visits.Failures++
		sources.NoteFailure(v.site, entry.ID, entry.Address.String()+": "+reason.InWords(entry.Reason, entry.Detail))
		if !watching { // the next run takes up failed URLs anyway
			return
		}
	case watching && !entry.Waiting() && v.Result.Retryable():
		visits.Failures++
	default:
		return
	}
	v.change.Page.EndRevisits = false
	v.plan(visits)
}

func outcomeOf(entry *store.URL, result *job.Result) *pluginv1.Outcome {
	page := result.Page
	metadata := append([]string{page.GetSummary(), page.GetSection()}, page.GetTags()...)
	outcome := &pluginv1.Outcome{
		Candidate: entry.Candidate,
		Reason:    entry.Reason,
		Kind:      page.GetKind(),
		Relevance: result.Verdict.GetRelevance(),
		Text:      result.LinkText,
		Headline:  clip.Title(page.GetHeadline()),
		Language:  page.GetLanguage(),
		Metadata:  clip.Note(strings.TrimSpace(strings.Join(metadata, "\n"))),
	}
	if result.Story != nil {
		outcome.Text = page.GetText()
	}
	return outcome
}
