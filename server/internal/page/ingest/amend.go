package ingest

import (
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	eventNew       = furrowv1.EventKind_EVENT_KIND_NEW
	eventUpdated   = furrowv1.EventKind_EVENT_KIND_UPDATED
	eventRetracted = furrowv1.EventKind_EVENT_KIND_RETRACTED
)

// Revised is a new reading of a stored article, which may be nil. It keeps the date, the authors and the tags
// that the page does not give, since those may have come from a feed.
func Revised(entry *store.URL, stored *store.Article, result *job.Result, now time.Time) *store.Article {
	if stored == nil {
		return articleOf(entry, result, now)
	}
	article := articleOf(entry, result, stored.SeenAt)
	article.EditedAt = stored.EditedAt
	if article.Story.Published.IsZero() {
		setDate(article, stored.Story.Published, stored.Page.GetPublishedTimeKnown())
	}
	if entry.Flags.Has(store.InFeed) {
		article.Page = proto.CloneOf(article.Page)
		if len(article.Page.GetAuthors()) == 0 {
			article.Page.Authors = stored.Page.GetAuthors()
		}
		isNew := func(tag string) bool { return !slices.Contains(stored.Page.GetTags(), tag) }
		if !slices.ContainsFunc(article.Page.GetTags(), isNew) {
			article.Page.Tags = stored.Page.GetTags()
		}
	}
	return article
}

// Withdrawn is a stored article whose page is gone or is no article after all.
func Withdrawn(stored *store.Article) *store.Article {
	article := *stored
	article.Retired = true
	article.Verdict = proto.CloneOf(stored.Verdict)
	article.Verdict.Relevant = false
	return &article
}

// Rejudge takes a page that was read as one article, or as none, to another version that has its points.
// It leaves a page alone that the crawl has edited, retired or removed since.
func (c Crawl) Rejudge(read, to *store.Article, now time.Time) (*Change, error) {
	b := c.newBuilder(now)
	entry, stored := b.urlByID(to.URLID), b.articleAt(to.URLID)
	isAsRead := stored == nil && read == nil || stored != nil && read != nil && store.SamePage(stored.Page, read.Page)
	if entry == nil || entry.Reason == reason.Retired || !isAsRead {
		return b.finish()
	}
	amend(b, entry, stored, to)
	if to.Retired {
		setReason(entry, reason.NotArticle, "")
	}
	return b.finish()
}

func (b *builder) articleAt(urlID int64) *store.Article {
	article, err := b.Records.ArticleAt(urlID)
	b.fail(err)
	return article
}

// addAmendment also keeps the count of the site's articles.
func (b *builder) addAmendment(a store.Amendment) {
	b.change.Articles = append(b.change.Articles, a)
	if delivered := a.Delivered(); delivered != 0 {
		b.siteOf(a.To.Story.Site).Articles += delivered
	}
}

// amend takes an article from one version to another, and gives its URL the reason that follows.
// from is nil for a page that is only now seen to be an article.
func amend(b *builder, entry *store.URL, from, to *store.Article) {
	if from != nil && from.Page.GetUrl() != to.Page.GetUrl() { // its mark moves with it
		obeyMark(b, from.Page.GetUrl(), to)
	}
	obeyMark(b, to.Page.GetUrl(), to)
	was, is := from != nil && from.Verdict.GetRelevant(), to.Verdict.GetRelevant()
	if from == nil {
		to.ID = b.Records.db.NextArticleID()
	} else {
		to.ID, to.DuplicateOf = from.ID, from.DuplicateOf
	}
	amendment := store.Amendment{From: from, To: to}
	// A stub may have been taken for a copy of another that had the same few words.
	isNoCopyNow := was && from.DuplicateOf != 0 && !to.Story.Copies(from.Story)
	switch {
	case is && (!was || isNoCopyNow):
		amendment.Event, to.DuplicateOf = eventNew, 0
		if original := originalOf(b, to); original != nil {
			to.DuplicateOf = original.ID
			setReason(entry, reason.Duplicate, copyNote(original.URL))
		}
	case was && !is:
		amendment.Event, to.DuplicateOf = eventRetracted, 0
	case from != nil && !Differs(from, to):
		return
	case is:
		amendment.Event = eventUpdated
	}
	if to.DuplicateOf == 0 {
		makeOriginal(b, entry, amendment)
	}
	b.save(entry)
	b.addAmendment(amendment)
	if from.Delivered() && !is {
		promoteCopy(b, from)
	}
}

func makeOriginal(b *builder, entry *store.URL, a store.Amendment) {
	verdict := reason.OffTopic
	if a.To.Delivered() {
		verdict = reason.Delivered
	}
	setReason(entry, verdict, relevanceNote(a.To.Verdict))
	entry.Published = a.To.Story.Published
	if a.Event == eventNew && !entry.Location.IsFrontPage() {
		b.plan(revisit.New(entry, b.now))
	}
}

// promoteCopy puts the oldest copy of a retracted article in its place, and links the other copies to that one.
func promoteCopy(b *builder, retracted *store.Article) {
	copies, err := b.Records.CopiesOf(retracted.ID)
	b.fail(err)
	for i, from := range copies {
		entry := b.urlByID(from.URLID)
		if entry == nil {
			b.fail(fmt.Errorf("find the URL of article %d: %w", from.ID, store.ErrNotFound))
			return
		}
		amendment := store.Amendment{From: from, To: new(*from), Relinked: true}
		if i == 0 {
			amendment.Event, amendment.To.DuplicateOf = eventNew, 0
			makeOriginal(b, entry, amendment)
		} else {
			amendment.Event, amendment.To.DuplicateOf = eventUpdated, copies[0].ID
			entry.Detail = copyNote(copies[0].Page.GetUrl())
		}
		b.save(entry)
		b.addAmendment(amendment)
	}
}

// Differs reports whether a reader would see a difference. Which plugins made the article does not count.
func Differs(a, b *store.Article) bool {
	samePart := func(x, y *furrowv1.ScorePart) bool { return proto.Equal(x, y) }
	return a.URLID != b.URLID || !store.SamePage(a.Page, b.Page) ||
		a.Story.Published.UnixMicro() != b.Story.Published.UnixMicro() ||
		!sameVerdict(a.Verdict, b.Verdict) || !slices.EqualFunc(a.Score, b.Score, samePart)
}
