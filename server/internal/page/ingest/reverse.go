package ingest

import (
	"time"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// Reversal is a new verdict on a stored article that is the opposite of its old one.
type Reversal struct {
	URLID    int64
	Verdict  *furrowv1.Verdict
	Revision int32
	// Marked is true if it is the user's word on this very article.
	Marked bool
}

// Reverse delivers or retracts an article, unless the crawl has done so since, or has no budget for it.
func (c Crawl) Reverse(r Reversal, now time.Time) (*Change, error) {
	b := c.newBuilder(now)
	entry, stored := b.urlByID(r.URLID), b.articleAt(r.URLID)
	isRelevant := r.Verdict.GetRelevant()
	if entry == nil || stored == nil || entry.Reason == reason.Retired || stored.Verdict.GetRelevant() == isRelevant {
		return b.finish()
	}
	if isRelevant && !r.Marked && !hasRoomFor(b, stored) {
		return b.finish()
	}
	if r.Marked {
		b.setPage(entry, nil)
	}
	to := new(*stored)
	to.Verdict, to.TopicRevision = r.Verdict, r.Revision
	amend(b, entry, stored, to)
	b.wantPoints(to)
	if to.Delivered() {
		credit(b, entry, to)
		refocus(b, entry)
	}
	if r.Marked {
		b.change.Page.Outcome = markedOutcome(entry, to)
	}
	return b.finish()
}

func hasRoomFor(b *builder, article *store.Article) bool {
	limit := b.Rules.Settings().GetMaxArticles()
	return (limit == 0 || b.Records.Delivered() < limit) && !b.Rules.SiteBudget(b.siteOf(article.Story.Site)).Refused()
}

// refocus treats a page's links as those of an on-topic article, which brings back any that were out of focus.
func refocus(b *builder, page *store.URL) {
	for _, u := range linkedFrom(b, page) {
		if u.Candidate.GetHopsSinceHit() == 0 || !u.Waiting() && u.Reason != reason.OutOfFocus {
			continue
		}
		u.Candidate.HopsSinceHit = 0
		b.admit(u)
		if frontier.IsOpen(u) && !settings.IsLinkStrategy(b.Rules.Settings().GetStrategy()) {
			b.change.Unranked = append(b.change.Unranked, u)
		}
	}
}

// refocusListing is refocus for a listing that has led to a hit, though its own words may never name the topic.
func refocusListing(b *builder, urlID int64) {
	listing := b.urlByID(urlID)
	isSoft := b.Rules.Settings().GetFocus() != furrowv1.Focus_FOCUS_HARD
	if isSoft && listing != nil && listing.Depth() > 0 && listing.Reason != reason.Feed {
		refocus(b, listing)
	}
}

func markedOutcome(entry *store.URL, article *store.Article) *pluginv1.Outcome {
	return &pluginv1.Outcome{
		Candidate: entry.Candidate,
		Reason:    entry.Reason,
		Kind:      furrowv1.PageKind_PAGE_KIND_ARTICLE,
		Relevance: article.Verdict.GetRelevance(),
		Headline:  job.ClipTitle(article.Page.GetHeadline()),
		Text:      article.Page.GetText(),
		Language:  article.Page.GetLanguage(),
		Marked:    true,
	}
}

// AsMarked overrules a verdict that goes against the user's word.
func AsMarked(verdict *furrowv1.Verdict, relevant bool) *furrowv1.Verdict {
	if verdict.GetRelevant() == relevant {
		return verdict
	}
	marked := proto.CloneOf(verdict)
	marked.Relevant, marked.Relevance, marked.Category, marked.Explanation = relevant, 0, "", ""
	if relevant {
		marked.Relevance = 1
	}
	return marked
}

// obeyMark applies the user's mark on a URL, if there is one, to a new version of an article.
func obeyMark(b *builder, url string, article *store.Article) {
	mark, err := b.Records.db.MarkAt(url)
	b.fail(err)
	if mark != nil && !article.Retired {
		article.Verdict = AsMarked(article.Verdict, mark.GetRelevant())
	}
}

// sameVerdict leaves out the explanation, which is kept with the URL and not with the article.
func sameVerdict(a, b *furrowv1.Verdict) bool {
	a, b = proto.CloneOf(a), proto.CloneOf(b)
	a.Explanation, b.Explanation = "", ""
	return proto.Equal(a, b)
}
