package ingest

import (
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
)

// maxZoneOffset is how far the clocks of any place are from UTC.
const maxZoneOffset = 14 * time.Hour

// judge decides the fate of a new article.
func judge(b *builder, entry *store.URL, article *store.Article) {
	entry.Published = article.Story.Published
	if takeAsMoved(b, entry, article) {
		return
	}
	b.change.Yield = &admission.Yield{URL: entry.Location, Gain: admission.NewArticle}
	if refusal := b.Rules.Age(entry.Published); refusal.Refused() {
		setReason(entry, refusal.Reason, refusal.Detail)
		return
	}
	if b.mustWait(article.Verdict) {
		article.Verdict = asWaiting(article.Verdict)
	}
	original := originalOf(b, article)
	var container *store.Original
	if original != nil && (merelyContains(original, entry, article) || b.isLessLikePost(original, entry)) {
		original, container = nil, original
	}
	siteBudget := b.Rules.SiteBudget(b.siteOf(article.Story.Site))
	limit := b.Rules.Settings().GetMaxArticles()
	verdict, note := reason.Delivered, relevanceNote(article.Verdict)
	switch {
	case original != nil:
		verdict, note = reason.Duplicate, copyNote(original.URL)
		article.DuplicateOf = original.ID
		b.change.Yield = yieldOfCopy(entry, article, original)
		if entry.Fresh && original.Site == article.Story.Site { // the original may have moved here
			b.cue(b.urlByID(original.URLID))
		}
	case !article.Verdict.GetRelevant():
		verdict = reason.OffTopic
	case limit > 0 && b.Records.Delivered()+b.change.Delivered() >= limit:
		verdict = reason.Waiting // another page got there first; a larger budget will fetch this one again
	case siteBudget.Refused():
		verdict, note = siteBudget.Reason, siteBudget.Detail
	}
	setReason(entry, verdict, strings.TrimSuffix(note+"; "+entry.Detail, "; "))
	if !reason.WasRead(verdict) {
		return
	}
	article.ID = b.Records.db.NextArticleID()
	b.addAmendment(store.Amendment{To: article})
	b.wantPoints(article)
	if container != nil {
		replaceContainer(b, container, article)
	}
}

func yieldOfCopy(entry *store.URL, article *store.Article, original *store.Original) *admission.Yield {
	if original.Site == article.Story.Site {
		return &admission.Yield{URL: entry.Location, Gain: admission.Nothing}
	}
	return &admission.Yield{URL: entry.Location, Gain: admission.WireCopy, Checksum: article.Story.Checksum}
}

// wantPoints asks the scorer for an article's points, if it is on topic.
func (b *builder) wantPoints(article *store.Article) {
	if article.Verdict.GetRelevant() {
		b.change.Unscored = article
	}
}

// articleOf takes a result that has a story.
func articleOf(entry *store.URL, result *job.Result, seenAt time.Time) *store.Article {
	article := &store.Article{
		URLID:         entry.ID,
		Page:          result.Page,
		Story:         new(*result.Story),
		Verdict:       result.Verdict,
		Notes:         result.Notes,
		SeenAt:        seenAt,
		Plugins:       result.Plugins,
		TopicRevision: result.TopicRevision,
	}
	own, inFeed := article.Story.Published, admission.FeedDate(entry)
	hasTime := !inFeed.Equal(inFeed.Truncate(24 * time.Hour))
	hasZone := hasTime && result.ZoneUnknown && own.Sub(inFeed).Abs() <= maxZoneOffset
	if !inFeed.IsZero() && (own.IsZero() || result.DatedByURL || hasZone) {
		setDate(article, inFeed, hasTime)
	}
	return article
}

func setDate(article *store.Article, date time.Time, timeKnown bool) {
	article.Story.Published = date
	article.Page = proto.CloneOf(article.Page)
	article.Page.PublishedTimeKnown = timeKnown
}

// originalOf returns the article that another copies, or nil.
// A relevant one is never hidden behind a copy that was rejected.
func originalOf(b *builder, article *store.Article) *store.Original {
	relevant := article.Verdict.GetRelevant()
	lookalikes, err := b.Records.Lookalikes(article.Story, relevant)
	b.fail(err)
	for _, other := range lookalikes {
		if other.ID != article.ID && (other.Relevant || !relevant) && b.isCopy(article, other) {
			return other
		}
	}
	return nil
}

// isCopy goes by the fingerprints, and reads the other's text only where those leave room for doubt.
func (b *builder) isCopy(article *store.Article, other *store.Original) bool {
	story := article.Story
	isAlike, mayBeCut := story.Copies(&other.Story), story.MayBeCutFrom(&other.Story)
	if story.Checksum == other.Checksum || !isAlike && !mayBeCut {
		return isAlike
	}
	stored := b.articleAt(other.URLID)
	if stored == nil {
		return isAlike
	}
	page, earlier := article.Page, stored.Page
	if !isAlike {
		return dedup.IsCut(page.GetText(), earlier.GetText())
	}
	sameHeadline := !dedup.Edited(page.GetHeadline(), earlier.GetHeadline())
	return sameHeadline || !dedup.OpenApart(page.GetText(), earlier.GetText())
}

func relevanceNote(verdict *furrowv1.Verdict) string {
	note := fmt.Sprintf("relevance %.2f; %s", verdict.GetRelevance(), job.ClipNote(verdict.GetExplanation()))
	return strings.TrimSuffix(note, "; ")
}

func copyNote(original string) string {
	return "a copy of " + original
}
