package daemon

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/story"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/newsgen"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	seededSites, otherSites = 200, 1000
	year                    = 365 * 24 * time.Hour
)

// copyArchive puts an archive of so many articles at a path. If FURROW_BENCH_ARCHIVES names a folder,
// the original is kept there for the next run.
func copyArchive(b *testing.B, articles int, to string) {
	path := filepath.Join(cmp.Or(os.Getenv("FURROW_BENCH_ARCHIVES"), b.TempDir()), fmt.Sprint(articles, ".db"))
	if _, err := os.Stat(path); err != nil {
		unfinished := fmt.Sprint(path, ".", os.Getpid())
		db := Must(store.Open(unfinished))
		fillArchive(db, articles)
		Must(0, db.Close())
		Must(0, os.Rename(unfinished, path))
	}
	db := Must(store.Open(path))
	Must(0, db.BuildIndex(b.Context()))
	Must(story.CatchUp(b.Context(), db))
	Must(0, db.Close())
	original, copied := Must(os.Open(path)), Must(os.Create(to))
	Must(io.Copy(copied, original))
	Must(0, cmp.Or(original.Close(), copied.Close()))
}

// fillArchive stores a paused crawl with a year of 400-word articles, three on each event. Five in six are on topic.
// One in five is on a site without a seed, and was listed by a seed elsewhere.
func fillArchive(db *store.Store, articles int) {
	const atOnce = 300
	now := time.Now().Add(-year)
	db.Clock = func() time.Time { return now }
	var crawlID int64
	var seeds []*store.URL
	Must(0, db.Update(func(t *store.Tx) {
		crawlID = t.AddCrawl("bench", now)
		given, labels := &furrowv1.CrawlSettings{Keywords: []string{"honey", "beekeeper"}}, map[weburl.URL]store.Labels{}
		for i := range seededSites {
			seed := store.NewURL(URL(fmt.Sprintf("https://site%d.test/", i)), 0, 0)
			seed.Reason = reason.NotArticle
			t.SaveURL(crawlID, seed)
			t.SaveSite(crawlID, &store.Site{Name: seed.Location.Site(), Articles: int64(articles / seededSites)})
			labels[seed.Location] = store.Labels{"tier": fmt.Sprint(i % 5), "name": fmt.Sprint("site", i)}
			seeds, given.Seeds = append(seeds, seed), append(given.Seeds, seed.Location.String())
		}
		t.SetSettings(crawlID, given)
		t.SetLabels(crawlID, labels, nil)
	}))
	writers := map[bool]*newsgen.Writer{true: newsgen.New(1), false: newsgen.New(2)}
	for first := 0; first < articles; first += atOnce {
		now = now.Add(year / time.Duration(articles/atOnce))
		Must(0, db.Update(func(t *store.Tx) {
			var event newsgen.Event
			for i := first; i < first+atOnce; i++ {
				relevant := i/3%6 != 5
				if i%3 == 0 {
					event = writers[relevant].Event()
				}
				headline, text := writers[relevant].Report(event, 400)
				addArticle(t, crawlID, seeds[i%seededSites], i, relevant, &furrowv1.Page{Headline: headline, Text: text}, now)
			}
		}))
	}
	db.Clock = nil
}

func addArticle(
	t *store.Tx, crawlID int64, lead *store.URL, number int, relevant bool, page *furrowv1.Page, now time.Time,
) {
	site := lead.Location.Site()
	if number/seededSites%5 == 4 {
		site = fmt.Sprintf("other%d.test", number/7%otherSites)
	}
	u := store.NewURL(URL(fmt.Sprintf("https://%s/%d", site, number)), 1, lead.ID)
	u.Reason, u.LeadID = reason.OffTopic, lead.ID
	verdict := &furrowv1.Verdict{Relevance: float64(number%40) / 100}
	if relevant {
		u.Reason = reason.Delivered
		verdict = &furrowv1.Verdict{Relevant: true, Relevance: 0.9, Category: fmt.Sprint("c", number%7)}
		page.Headline += " honey"
		page.Text += " The beekeeper has honey. It is the honey of a beekeeper."
	}
	page.Url, page.Summary, page.Language = u.Location.String(), page.GetText()[:200], "en"
	t.SaveURL(crawlID, u)
	t.AddUsage(crawlID, u.ID, u.Reason, store.Cost{})
	t.AddArticle(crawlID, &store.Article{URLID: u.ID, SeenAt: now, Page: page, Verdict: verdict, Story: &dedup.Story{
		Fingerprint: dedup.New(page.GetHeadline(), page.GetText()), Site: site, Canonical: page.GetUrl(), Published: now,
	}})
}
