package archive

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
)

func TestDailyDigestsHaveEachStoryOnceOnTheDayOfItsDelivery(t *testing.T) {
	db := must(store.Open(filepath.Join(t.TempDir(), "x.db")))
	defer func() { _ = db.Close() }()
	start := time.Date(2024, 3, 1, 7, 0, 0, 0, time.UTC)
	var crawlID int64
	must(0, db.Update(func(tx *store.Tx) { crawlID = tx.AddCrawl("c", start) }))
	write := func(after time.Duration, a store.Amendment) {
		db.Clock = func() time.Time { return start.Add(after) }
		must(0, db.Update(func(tx *store.Tx) { tx.Apply(crawlID, &store.Change{Articles: []store.Amendment{a}}) }))
	}
	article := func(word string, published time.Time, relevant bool) *store.Article {
		return &store.Article{
			Page: &furrowv1.Page{Url: word, Headline: word, Text: word}, Story: &dedup.Story{Published: published},
			Verdict: &furrowv1.Verdict{Relevant: relevant}, SeenAt: start,
		}
	}
	future, rejected := article("future", start.AddDate(75, 0, 0), true), article("marked", start, false)
	write(time.Hour, store.Amendment{To: future})
	write(time.Hour, store.Amendment{To: rejected})
	write(day, store.Amendment{To: article("late", start.Add(day-time.Minute), true)})
	write(day, store.Amendment{From: future, To: future, Event: furrowv1.EventKind_EVENT_KIND_UPDATED})
	marked := article("marked", start, true)
	marked.ID = rejected.ID
	write(2*day, store.Amendment{From: rejected, To: marked, Event: furrowv1.EventKind_EVENT_KIND_NEW})

	for n, want := range [][]string{{"future"}, {"late"}, {"marked"}, nil} {
		filter := &furrowv1.ArticleFilter{Until: timestamppb.New(start.AddDate(0, 0, n+1))}
		var got []string
		for _, section := range must(Digest(t.Context(), db, &furrowv1.GetDigestRequest{Filter: filter})).GetSections() {
			for _, story := range section.GetStories() {
				got = append(got, story.GetArticle().GetHeadline())
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("day %d has %q, want %q", n, got, want)
		}
	}
}
