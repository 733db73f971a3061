package store

import (
	"path/filepath"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func TestLatestFindsArticlesByTheLabelsOfAnyKindOfSeed(t *testing.T) {
	for _, seed := range []string{"https://farm.test", "http://www.farm.test/news/", "https://farm.test/?feed=rss"} {
		s := open(t, filepath.Join(t.TempDir(), "x.db"))
		must(0, s.Update(func(tx *Tx) {
			id := tx.AddCrawl("farm", time.Now())
			tx.SetLabels(id, map[weburl.URL]Labels{must(weburl.Parse(seed)): {"tier": "1"}}, nil)
			u := NewURL(must(weburl.Parse("https://farm.test/story")), 1, 0)
			tx.SaveURL(id, u)
			tx.AddJudged(id, &Judged{
				URLID: u.ID, Page: &furrowv1.Page{}, Story: &dedup.Story{Site: "farm.test"},
				Verdict: &furrowv1.Verdict{Relevant: true}, SeenAt: time.Now(),
			})
		}))
		for tier, want := range map[string]int{"1": 1, "9": 0} {
			filter := &furrowv1.ArticleFilter{Crawl: "farm", Labels: Labels{"tier": tier}}
			batch := must(s.Latest(must(s.Head()), filter, 10))
			if possible := must(s.anySeedHas(filter.GetLabels())); possible != (want > 0) {
				t.Errorf("%s, tier %s: anySeedHas is %v", seed, tier, possible)
			}
			if len(batch.Entries) != want || batch.More {
				t.Errorf("%s, tier %s: got %v, want %d articles", seed, tier, batch, want)
			}
		}
	}
}
