package ingest_test

import (
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

func rejectedByANewerModel(r *job.Result) {
	r.Verdict.Relevant, r.Verdict.Relevance, r.TopicRevision = false, 0.3, 2
}

func TestASecondEditDoesNotLetANewerModelTakeAnArticleBack(t *testing.T) {
	c := New(Open(t), nil)
	c.Run(Web{"/": Listing("/a"), "/a": Article("a")})
	for _, added := range []string{"The buyer has been named.", "The seller would not comment on it."} {
		c.Visit("/a", told("a", Text("a"), added).With(rejectedByANewerModel))
	}
	wantList(t, "events", c.Events(), "NEW /a", "UPDATED /a", "UPDATED /a")
}

func TestAMoveDoesNotLetANewerModelTakeAnArticleBack(t *testing.T) {
	c := newWatch(t)
	c.Visit("/", Listing("/old"))
	c.Visit("/old", Article("a"))
	c.Visit("/old", movedTo("/new"))
	c.Visit("/new", Article("a").With(rejectedByANewerModel))
	fates{"/old": reason.Redirected, "/new": reason.Delivered}.check(t, c)
}

func TestAMarkMovesWithItsArticle(t *testing.T) {
	c := newWatch(t)
	c.Visit("/", Listing("/old"))
	c.Visit("/old", Article("a"))
	Must(0, c.DB.Update(func(tx *store.Tx) {
		tx.SetMark(c.Session.CrawlID(), &furrowv1.Mark{Url: Home + "/old", Relevant: true})
	}))
	c.Visit("/old", movedTo("/new"))
	c.Visit("/new", Article("a").With(func(r *job.Result) { r.Verdict.Relevant, r.Verdict.Relevance = false, 0 }))
	fates{"/new": reason.Delivered}.check(t, c)
	if marked := Must(c.Session.MarkedURLs()); len(marked) != 1 || !marked[Home+"/new"] {
		t.Errorf("the marks are %v", marked)
	}
}
