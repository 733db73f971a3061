package ingest

import (
	"net/http"
	"slices"
	"strings"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// firstVisit is for a URL that has given no page yet.
type firstVisit struct{ page }

func (v firstVisit) decide() {
	if v.entry.Flags.Has(store.PassedThrough) && v.Result.Page != nil && !v.Rules.InScope(v.entry.Location) {
		v.endPassage()
		return
	}
	entry, result := v.entry, v.Result
	visits := revisit.New(entry, v.now)
	if earlier := v.history; earlier != nil {
		visits.History = earlier.History
		v.Schedule.Observe(visits, v.now.Sub(earlier.VisitedAt))
	}
	v.updateDetour(visits)
	v.giveReason()

	search := searchForms(v)
	links := search.read()
	found := v.discover(links, nil)
	search.askNext()
	v.noteYield(found)
	if result.Page != nil {
		v.learnSite()
	}
	v.rank()

	if !entry.Waiting() {
		v.change.Page.Outcome = outcomeOf(entry, result)
		if entry.Reason == reason.OffTopic && v.mustWait(result.Verdict) {
			v.change.Page.Outcome.Reason = reason.Delivered
		}
		v.clearFlags()
	}
	if reason.WasRead(entry.Reason) || entry.Reason == reason.Pending || entry.Reason == reason.UnlikePosts {
		v.keep()
	}
	v.change.Page.EndRevisits = v.history != nil
	v.planLaterVisit(visits)
	if result.Story != nil || result.Reason == reason.Feed {
		v.endDetours()
	}
	creditNewArticles(v.builder)
	if entry.Flags.Has(store.Held) { // its turn comes again after the posts that it waits for
		setReason(entry, reason.Waiting, "it has been read, and waits until its site's posts are known")
		entry.Priority = frontier.FreshPriority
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
	}
	if entry.Waiting() {
		return
	}
	draft := v.draft()
	if draft != nil {
		v.setDraft(entry, nil)
	}
	switch {
	case draft == nil:
	case len(draft.Pages) == 0:
		canonical(v).confirm(draft)
	default:
		if result.Story != nil {
			setReason(entry, reason.LaterPage, laterPageNote(draft.Article.Page.GetUrl()))
		}
		multipage(v).add(draft)
		return
	}
	if result.Story != nil {
		v.takeStory(articleOf(entry, result, v.now))
	}
}

func (v firstVisit) takeStory(article *store.Article) {
	entry := v.entry
	if entry.Flags.Has(store.Announced) && !entry.Flags.Has(store.Listed) && !v.Rules.InScope(entry.Location) {
		setReason(entry, reason.NotArticle, "it was announced as a feed, and is on none of the seeds' sites")
		return
	}
	if canonical(v).defersToOther(article) || v.setAside(article) {
		return
	}
	if article.Page.GetPageNumber() > 1 {
		article = asPartial(article)
	}
	if article.Page.GetNextPageUrl() == "" || v.Rules.Age(article.Story.Published).Refused() {
		judge(v.builder, entry, article)
		return
	}
	setReason(entry, reason.Pending, "it waits for its next page")
	multipage(v).begin(article)
}

// noteYield records for the trap detector what the request brought. For an article, judge has done that.
func (v firstVisit) noteYield(found *discovery) {
	entry, result := v.entry, v.Result
	isSure := result.Verdict != nil && !result.Page.GetKindUncertain() && !result.Textless
	if isSure && entry.Reason != reason.UnlikePosts {
		v.change.Kind = result.Page.GetKind()
	}
	isDead := result.Status == http.StatusNotFound || result.Status == http.StatusGone
	// A page that needs JavaScript is no waste, unless it has new links: then it is counted as any listing is.
	isShell := entry.Reason == reason.NeedsJavaScript && len(found.leads) == 0
	switch y := v.change.Yield; {
	case y == nil && isDead:
		v.change.Yield = &admission.Yield{URL: entry.Location, Gain: admission.DeadLink}
	case y == nil && result.Page != nil && result.Story == nil && !isShell:
		v.change.Yield = &admission.Yield{URL: entry.Location, Gain: admission.NoStory, Leads: found.leads}
	case y != nil && y.Gain == admission.NewArticle &&
		(entry.Flags.Has(store.Probe) || v.Rules.Traps.Dropped(y.URL)):
		v.reopenNeighbours(entry)
	}
}

// clearFlags drops what was kept only for the request.
func (v firstVisit) clearFlags() {
	entry := v.entry
	entry.Flags &^= store.Probe | store.Textless
	if entry.Flags.Has(store.HasFeedText) {
		v.setFeedText(entry, "")
	} else if v.Result.Textless {
		entry.Flags |= store.Textless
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
func (v firstVisit) planLaterVisit(visits *store.Revisit) {
	entry, watching := v.entry, v.Rules.Settings().GetWatch()
	switch {
	case entry.Reason == reason.Feed && admission.IsOlderFeedPage(entry): // all that comes to it has been on the first
		return
	case reason.WasRead(entry.Reason):
		visits.History = store.History{}
		visits.Stub = watching && revisit.IsStub(entry, v.Result, v.now)
		revisit.NoteReading(visits, entry, v.Result)
		if !visits.Listing && !visits.Stub && entry.Reason != reason.Delivered {
			return
		}
	case entry.Waiting() && visits.Detour != "": // the record is kept for its detour
		v.change.Page.EndRevisits = false
		v.saveRevisit(visits)
		return
	case entry.Depth() == 0 && entry.Reason == reason.Redirected && v.isDetour():
		visits.Listing, visits.Anchor, visits.Failures = true, true, 0
		if !watching { // due in the next run, as a seed that has failed is
			visits.DueAt = v.now.Add(time.Microsecond)
			v.change.Page.EndRevisits = false
			v.saveRevisit(visits)
			return
		}
	case entry.Depth() == 0 && slices.Contains(reason.WorthWarning(), entry.Reason):
		visits.Listing, visits.Anchor = true, true
		visits.Failures++
		sources.NoteFailure(v.site, entry.ID, entry.Location.String()+": "+reason.InWords(entry.Reason, entry.Detail))
		if !watching { // the next run takes up failed URLs anyway
			return
		}
	case watching && !entry.Waiting() && v.Result.Retryable():
		visits.Failures++
	// A feed may list a story before its page is up.
	case watching && (entry.Fresh && entry.Reason == reason.HTTPError || v.mayHideStory()):
		visits.Stub = true
		if v.history != nil {
			visits.Looks++
		}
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
		Headline:  job.ClipTitle(page.GetHeadline()),
		Language:  page.GetLanguage(),
		Metadata:  job.ClipNote(strings.TrimSpace(strings.Join(metadata, "\n"))),
	}
	if result.Story != nil {
		outcome.Text = page.GetText()
	}
	// The scorer needs the outcome before the page's links, so it hears of an article by its first page.
	if entry.Reason == reason.Pending && result.CopyOf == (weburl.URL{}) && page.GetPageNumber() <= 1 {
		outcome.Reason = reason.OffTopic
		if result.Verdict.GetRelevant() {
			outcome.Reason = reason.Delivered
		}
	}
	return outcome
}
