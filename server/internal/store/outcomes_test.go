package store

import (
	"path/filepath"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func TestAnOutcomeComesBackWholeWithOrWithoutAnArticle(t *testing.T) {
	for _, hasArticle := range []bool{true, false} {
		s := open(t, filepath.Join(t.TempDir(), "x.db"))
		u := NewURL(must(weburl.Parse("http://a.test/wheat")), 2, 0)
		u.ID = 7
		u.Candidate.Sightings = []*pluginv1.Sighting{{Anchor: "Wheat", ParentUrl: "http://a.test/"}}
		want := &pluginv1.Outcome{Candidate: u.Candidate, Headline: "Wheat", Text: "Wheat rose."}
		change := &Change{Page: &PageChange{URL: u, Outcome: want}}
		if hasArticle {
			article := &Article{
				URLID: u.ID, Page: &furrowv1.Page{Text: want.GetText()}, Story: &dedup.Story{}, SeenAt: time.Now(),
			}
			change.Articles = []Amendment{{To: article}}
		}
		must(0, s.Update(func(tx *Tx) { tx.Apply(tx.AddCrawl("farm", time.Now()), change) }))
		got := must(s.Committed(1).Outcomes(0, 10))
		if len(got) != 1 || !proto.Equal(got[0].Outcome, want) || want.GetCandidate() == nil {
			t.Errorf("with an article %v: got %v, want %v", hasArticle, got, want)
		}
	}
}

func TestAnOutcomeThatRetentionLeftWithoutItsURLIsNotReplayed(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	old, moved := waitingURL("http://a.test/old"), waitingURL("http://a.test/moved")
	must(0, s.Update(func(tx *Tx) {
		crawl := tx.AddCrawl("farm", time.Now())
		tx.SaveURL(crawl, old, moved)
		article := &Article{
			URLID: old.ID, Page: &furrowv1.Page{Text: "Wheat rose."}, Story: &dedup.Story{}, SeenAt: time.Now(),
		}
		tx.Apply(crawl, &Change{
			Page:     &PageChange{URL: old, Outcome: &pluginv1.Outcome{Candidate: old.Candidate}},
			Articles: []Amendment{{To: article}},
		})
		// Once its article has moved, nothing keeps the old URL.
		after := *article
		after.URLID, old.Reason = moved.ID, furrowv1.Reason_REASON_REDIRECTED
		tx.Apply(crawl, &Change{
			Page:     &PageChange{URL: moved, Outcome: &pluginv1.Outcome{Candidate: moved.Candidate}},
			URLs:     []*URL{old},
			Articles: []Amendment{{From: article, To: &after}},
		})
		tx.RemoveURLs(crawl, []int64{old.ID}, func(furrowv1.Reason) bool { return true })
	}))
	for _, limit := range []int{1, 10} {
		got := must(s.Committed(1).Outcomes(0, limit))
		if len(got) != 1 || got[0].GetCandidate().GetUrl() != moved.Location.String() {
			t.Errorf("with a limit of %d: got %v", limit, got)
		}
	}
}
