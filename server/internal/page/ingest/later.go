package ingest

import (
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/siteprofile"
)

const maxCuedTries = 8

// laterVisit is for a page that has been read before. A visit that fails leaves its article as it is.
type laterVisit struct {
	page
	// cued is true if a feed or sitemap showed a change. Such a visit is on top of those that every article gets.
	cued bool
}

func (v laterVisit) decide() {
	visits, result := v.history, v.Result
	sinceYield := visits.SinceYield
	v.Schedule.Observe(visits, v.now.Sub(visits.VisitedAt))
	visits.VisitedAt, visits.Cued = v.now, false
	v.updateDetour(visits)
	switch {
	case revisit.IsGone(visits, result):
		v.noteAbsence()
	case result.Unchanged():
		v.noteLook()
		visits.Unverified++
	case result.Page != nil:
		v.noteLook()
		v.readAgain()
	case result.Reason == reason.Redirected:
		visits.Looks++
		visits.Failures++
		visits.Absences = 0
		if v.isDetour() { // like an outage, it says nothing of the page's worth
			visits.SinceYield = sinceYield
		}
		v.plan(visits)
		followRedirect(v.page) // a bad one is just a failure
		return
	default:
		visits.Failures++
		// The feed shows each change only once, so a failed visit for it is repeated.
		visits.Cued = v.cued && result.Retryable() && visits.Failures < maxCuedTries
		if v.Cost != nil { // an outage says nothing of the page's worth
			visits.SinceYield = sinceYield
		}
	}
	v.probeIfDue()
	if len(v.change.URLs) > 0 {
		v.rank()
	}
	v.noteHealth()
	v.plan(visits)
}

func (v laterVisit) noteLook() {
	visits := v.history
	if !v.cued {
		visits.Looks++
	}
	visits.Failures = 0
	visits.Absences = 0
}

func (v laterVisit) noteHealth() {
	switch visits := v.history; {
	case visits.Anchor && visits.Failures > 1:
		why := v.entry.Location.String() + ": " + reason.InWords(v.Result.Reason, v.Result.Detail)
		sources.NoteFailure(v.site, v.entry.ID, why)
	case visits.Listing && visits.Failures == 0 && !v.foundFresh():
		sources.NoteQuiet(v.site, v.now, v.Schedule.Max)
	}
}

// foundFresh reports whether a link has appeared that is worth a request.
func (v laterVisit) foundFresh() bool {
	return slices.ContainsFunc(v.change.URLs, func(u *store.URL) bool { return u.Fresh && u.Waiting() })
}

// noteAbsence retires a page that is gone twice running.
// A seed, a front page, a main feed or a sitemap only counts as failing.
func (v laterVisit) noteAbsence() {
	visits := v.history
	visits.ETag, visits.LastModified = "", "" // a 304 must not hide that it is still withdrawn
	if visits.Anchor || visits.SafetyNet {
		visits.Failures++
		return
	}
	visits.Absences++
	if visits.Absences < revisit.MaxAbsences {
		return
	}
	if stored := v.articleAt(v.entry.ID); stored != nil {
		amend(v.builder, v.entry, stored, Withdrawn(stored))
	}
	setReason(v.entry, reason.Retired, "gone on two visits in a row: "+reason.InWords(v.Result.Reason, v.Result.Detail))
}

// readAgain looks for new links on a listing, and for an edit in an article.
func (v laterVisit) readAgain() {
	visits := v.history
	before := visits.History
	restamped := revisit.Restamped(visits, v.Result)
	revisit.NoteReading(visits, v.entry, v.Result)
	wasDelivered := v.entry.Reason == reason.Delivered
	edited := v.Result.Story != nil && v.readStory()
	if !wasDelivered && v.entry.Reason == reason.Delivered && !visits.Anchor { // it has grown into a story
		visits.Listing, visits.Stub, visits.Looks = false, false, 0
	}
	if visits.Listing || v.entry.Depth() == 0 {
		had, err := v.Records.Links(v.entry.ID)
		v.fail(err)
		earlier := &earlierLinks{had}
		v.discover(v.Result.Links, earlier)
		v.cueAll(restamped, earlier)
	}
	changed := edited || v.foundFresh()
	if changed || visits.Listing {
		v.keep()
	}
	sameValidators := visits.ETag == before.ETag && visits.LastModified == before.LastModified
	if changed && sameValidators && visits.ETag+visits.LastModified != "" {
		visits.BadValidators = true
	}
}

// readStory reports whether the article has been edited, as far as can be told without its further pages.
func (v laterVisit) readStory() bool {
	stored := v.articleAt(v.entry.ID)
	if stored == nil {
		return v.takeGrownStub()
	}
	article := Revised(v.entry, stored, v.Result, v.now)
	if article.Page.GetPageNumber() > 1 {
		article = asPartial(article)
	}
	if article.Page.GetNextPageUrl() != "" {
		multipage{v.page}.begin(article)
		return false
	}
	return takeEdit(v.builder, v.entry, article)
}

// takeGrownStub judges a page that was no article before. A listing that only looks like one today is left alone.
func (v laterVisit) takeGrownStub() bool {
	hasExpired := v.entry.Reason == reason.Delivered || v.entry.Reason == reason.Duplicate
	if hasExpired || v.history.Anchor || !v.history.Stub && !v.cued {
		return false
	}
	setReason(v.entry, v.Result.Reason, v.Result.Detail)
	firstVisit{v.page}.takeStory(articleOf(v.entry, v.Result, v.now))
	creditNewArticles(v.builder)
	return true
}

// takeEdit amends an article if the author has changed it. A paywall that now hides its text is no edit.
func takeEdit(b *builder, entry *store.URL, read *store.Article) bool {
	stored := b.articleAt(entry.ID)
	if stored == nil || entry.Reason == reason.Retired || read.Page.GetPartial() && !stored.Page.GetPartial() {
		return false
	}
	was, is := stored.Page, read.Page
	profile, err := b.Rules.Profile(entry.Location) // the first reading may have come before its boilerplate was known
	b.fail(err)
	before := siteprofile.Strip(was.GetText(), profile.Boilerplate)
	after := siteprofile.Strip(is.GetText(), profile.Boilerplate)
	isRewritten := dedup.Edited(was.GetHeadline(), is.GetHeadline()) || dedup.Edited(before, after)
	if !isRewritten && !isRedated(stored, read, b.now) {
		return false
	}
	read.EditedAt = b.now
	keepAgainstNewerModel(stored, read)
	amend(b, entry, stored, read)
	b.wantPoints(read)
	return true
}

// keepAgainstNewerModel keeps a moved or lightly edited article on topic if only what has been learnt since disagrees.
// Learning takes nothing back. A relevance of zero is the user's own condition failing, which does count.
func keepAgainstNewerModel(stored, read *store.Article) {
	was, is := stored.Verdict, read.Verdict
	isNewerModel := read.TopicRevision != stored.TopicRevision && is.GetRelevance() > 0
	if was.GetRelevant() && !is.GetRelevant() && isNewerModel && read.Story.Copies(stored.Story) {
		kept := proto.CloneOf(is)
		kept.Relevant, kept.Relevance, kept.Category = true, was.GetRelevance(), was.GetCategory()
		read.Verdict, read.TopicRevision = kept, stored.TopicRevision // so that the next edit is kept too
	}
}

// isRedated is false of a page that dates itself by the clock: as now, or as so many days ago.
func isRedated(stored, read *store.Article, now time.Time) bool {
	was, is := stored.Story.Published, read.Story.Published
	switch shift := is.Sub(was).Abs(); {
	case was.IsZero() || is.IsZero():
		return false
	case stored.Page.GetPublishedTimeKnown() && read.Page.GetPublishedTimeKnown():
		return shift >= time.Minute && now.Sub(is).Abs() >= time.Minute
	default:
		return shift > now.Sub(stored.SeenAt)+24*time.Hour
	}
}
