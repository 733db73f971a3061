package store

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// addListed adds a crawl whose articles are on sites with one seed, with two that differ, and with none.
func addListed(s *Store, name string, random *rand.Rand) {
	must(0, s.Update(func(tx *Tx) {
		id, labels, leads := tx.AddCrawl(name, time.Now()), map[weburl.URL]Labels{}, []int64{0}
		for _, raw := range []string{"one.test/", "two.test/a/", "two.test/b/", "hub.test/feed", "other.test/"} {
			seed := NewURL(must(weburl.Parse("https://"+raw)), 0, 0)
			tx.SaveURL(id, seed)
			labels[seed.Location], leads = Labels{"tier": fmt.Sprint(random.IntN(3))}, append(leads, seed.ID)
		}
		tx.SetLabels(id, labels, nil)
		for i := range 60 {
			place := []string{"one.test", "two.test", "two.test/a", "two.test/b", "none.test"}[random.IntN(5)]
			u := NewURL(must(weburl.Parse(fmt.Sprintf("https://%s/%d", place, i))), 1, 0)
			u.LeadID = leads[random.IntN(len(leads))]
			tx.SaveURL(id, u)
			page := &furrowv1.Page{Url: u.Location.String(), Text: fmt.Sprint(name, " code", i%20)}
			tx.AddArticle(id, &Article{
				URLID: u.ID, Page: page, Story: &dedup.Story{Site: u.Location.Site()},
				Verdict: &furrowv1.Verdict{Relevant: true}, SeenAt: time.Now(),
			})
		}
	}))
}

func TestShortcutsThroughLabelsAndTheIndexFindWhatThePlainFilterDoes(t *testing.T) {
	s, random := open(t, filepath.Join(t.TempDir(), "x.db")), rand.New(rand.NewPCG(1, 2))
	addListed(s, "first", random)
	addListed(s, "second", random)
	must(0, s.BuildIndex(t.Context()))
	addListed(s, "unindexed", random)
	ids := func(selected selection) (ids []string) {
		for _, entry := range must(s.forwards(0, math.MaxInt64, 1000, selected)).Entries {
			ids = append(ids, entry.Article.GetId())
		}
		return ids
	}
	for _, crawl := range []string{"", "second"} {
		for _, filter := range []*furrowv1.ArticleFilter{
			{Labels: Labels{"tier": "0"}}, {Labels: Labels{"tier": "1"}}, {Labels: Labels{"tier": "9"}},
			{Match: "code3"}, {Match: "code4 OR unindexed"}, {Match: "-code3"}, {Match: "code5", Labels: Labels{"tier": "2"}},
		} {
			filter.Crawl = crawl
			want := ids(deliveries(filter))
			if got := ids(must(s.narrowed(deliveries(filter), filter, longStretch))); !slices.Equal(got, want) {
				t.Errorf("%v: got %v, want %v", filter, got, want)
			}
			where, args, err := s.bulkConditions(filter)
			if got := ids(selection{kind: `1`, where: `true` + must(where, err), whereArgs: args}); !slices.Equal(got, want) {
				t.Errorf("%v in bulk: got %v, want %v", filter, got, want)
			}
		}
	}
	if rare := (&furrowv1.ArticleFilter{Match: "code3"}); len(must(s.narrowed(selection{}, rare, longStretch)).whereArgs) == 0 {
		t.Error("the index was not asked")
	}
}
