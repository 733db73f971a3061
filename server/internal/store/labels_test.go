package store

import (
	"maps"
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
			tx.AddArticle(id, &Article{
				URLID: u.ID, Page: &furrowv1.Page{}, Story: &dedup.Story{Site: "farm.test"},
				Verdict: &furrowv1.Verdict{Relevant: true}, SeenAt: time.Now(),
			})
		}))
		for tier, want := range map[string]int{"1": 1, "9": 0} {
			filter := &furrowv1.ArticleFilter{Crawl: "farm", Labels: Labels{"tier": tier}}
			batch := must(s.Latest(must(s.Head()), filter, 10))
			if len(batch.Entries) != want || batch.More {
				t.Errorf("%s, tier %s: got %v, want %d articles", seed, tier, batch, want)
			}
		}
	}
}

func TestPasswordsThatRelease02StoredAsLabelsAreGone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "old.db")
	old := connect(path, "")
	if err := migrate(old, migrations()[:6], func(string) {}); err != nil {
		t.Fatal(err)
	}
	labels := Labels{"password": "a", "api_key": "b", "login pwd": "c", "secretary": "Jo", "tier": "1"}
	settings := &furrowv1.CrawlSettings{SeedLabels: []*furrowv1.SeedLabels{{Labels: labels}}}
	must(old.Exec(`INSERT INTO labels VALUES (1, 'a.test', '', ?)`, record{labels}))
	must(old.Exec(`INSERT INTO settings VALUES (1, ?)`, blob{settings}))
	must(0, old.Close())

	db := must(Open(path))
	defer func() { _ = db.Close() }()
	want := Labels{"secretary": "Jo", "tier": "1"}
	shown, set := must(db.Labels(1, "a.test")), must(db.Settings(1)).GetSeedLabels()[0].GetLabels()
	if !maps.Equal(shown, want) || !maps.Equal(set, want) {
		t.Errorf("the source has %v, and the settings %v", shown, set)
	}
}
