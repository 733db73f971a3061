package store

import (
	"path/filepath"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/dedup"
	"github.com/furrow/furrow/server/internal/weburl"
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
			article := &Judged{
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
