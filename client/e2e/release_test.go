package e2e

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	countyPost = "http://county-post.test"
	hiveNotes  = "http://hive-notes.test"
)

// releases are those whose files are in testdata.
var releases = []string{"0.1", "0.2"}

// copyOfReleasedDatabase returns the path of a copy of the database that a release wrote.
func copyOfReleasedDatabase(t *testing.T, release string) string {
	compressed, err := gzip.NewReader(strings.NewReader(readFile(t, "testdata/release-"+release+"/furrow.db.gz")))
	check(t, err)
	content, err := io.ReadAll(compressed)
	check(t, err)
	return writeFile(t, "released.db", string(content))
}

func startOnReleasedDatabase(t *testing.T, release string, w *web) *daemon {
	return startDaemon(t, w, "--db", copyOfReleasedDatabase(t, release))
}

// replay runs each command of a transcript, and expects all that the release printed. Added fields are allowed.
func replay(t *testing.T, release, file string, flags ...string) {
	folder, err := filepath.Abs("testdata/release-" + release)
	check(t, err)
	sessions := strings.Split("\n"+readFile(t, filepath.Join(folder, file)), "\n$ furrow ")[1:]
	if len(sessions) == 0 {
		t.Fatalf("%s holds no command", file)
	}
	for _, session := range sessions {
		line, want, _ := strings.Cut(session, "\n")
		// The default user agent names the running release.
		want = strings.ReplaceAll(want, "Furrow/"+release+".0", "Furrow/"+furrowv1.Release)
		want = regexp.MustCompile(`,"max_sitemap_age":"31536000s"`).ReplaceAllString(want, "") // a default that has changed
		if line == "sources --crawl demo" {                                                    // the release was wrong to give this finished crawl a next visit
			want = regexp.MustCompile(`"next_visit_at":"[^"]*"`).ReplaceAllString(want, `"next_visit_at":null`)
		}
		// The release also counted "harvesters" as "harvest".
		want = strings.Replace(want, `["harvest","wheat","dry"`, `["wheat","dry","harvest"`, 1)
		// The scale of a search's scores and the length of its snippets were never promised.
		want = regexp.MustCompile(`,"bm25":[^,]*|,"snippet":"(\\.|[^"\\])*"`).ReplaceAllString(want, "")
		got := succeeds(t, folder, filepath.Join(bin, "furrow"), append(strings.Fields(line), flags...)...)
		includes(t, line+": ", jsonLines(t, got), jsonLines(t, want))
	}
}

func jsonLines(t *testing.T, text string) (values []any) {
	for line := range strings.Lines(text) {
		var value any
		check(t, json.Unmarshal([]byte(line), &value))
		values = append(values, value)
	}
	return values
}

// includes compares JSON values. An object in got may have more fields.
func includes(t *testing.T, path string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range want {
			includes(t, path+"."+name, fields[name], value)
		}
	case []any:
		items, _ := got.([]any)
		equal(t, path+" length", len(items), len(want))
		for i := range min(len(items), len(want)) {
			includes(t, fmt.Sprintf("%s[%d]", path, i), items[i], want[i])
		}
	case float64: // the last digits differ between processors
		number, ok := got.(float64)
		if !ok || math.Abs(number-want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	default:
		equal(t, path, got, want)
	}
}

func TestReleasedTopicFilesClassifyTheSame(t *testing.T) {
	t.Parallel()
	replay(t, "0.1", "topics.txt")
}

func TestReleasedDatabaseShowsAllThatItDid(t *testing.T) {
	for _, release := range releases {
		t.Run(release, func(t *testing.T) {
			d := startOnReleasedDatabase(t, release, serve(t, nil))
			replay(t, release, "database.txt", "--server", d.address)
		})
	}
}

func TestReleasedDatabaseKeepsItsHTML(t *testing.T) {
	w := serve(t, nil)
	d := startOnReleasedDatabase(t, "0.1", w)
	topic := writeFile(t, "t.yaml", "name: all\neverything: true\nselectors: {stock-and-herd.test: {headline: .share}}")
	said := furrow(t, "reclassify", "demo", "--topic", topic, "--server", d.address).stdout
	contains(t, said, `"extracted":"14"`, `"failed":"0"`)
	var headlines []string
	for _, article := range d.articles(&furrowv1.ArticleFilter{Crawl: "demo", Site: "stock-and-herd.test"}) {
		headlines = append(headlines, article.GetHeadline())
	}
	contains(t, strings.Join(headlines, "|"), "Send by email|Send by email") // which only the HTML holds
	equal(t, "requests", len(w.requests("")), 0)
}

func TestReleasedDatabaseKeepsWhatItsScorerLearnt(t *testing.T) {
	for scorer, label := range map[string]string{
		"test-scorer":  "restored 2", // from its saved state
		"other-scorer": "restored 0", // from the stored outcomes
	} {
		t.Run(scorer, func(t *testing.T) {
			d := startOnReleasedDatabase(t, "0.1", serve(t, pages{
				countyPost + "/business/shares-rally": story("Shares"),
				countyPost + "/sport/cup-final":       story("Final"),
			}))
			articles := d.crawl(&settings{Name: "counted", Seeds: []string{}, Scorer: &scorer, MaxArticles: new(int64(3))})
			if len(articles) != 3 {
				t.Fatalf("the stored frontier led to %s", paths(articles))
			}
			equal(t, "hits that the scorer knows of", articles[2].GetScore(), 3)
			equal(t, "label", articles[2].GetScoreBreakdown()[0].GetLabel(), label)
		})
	}
}

func TestReleasedWatchGoesOnAndItsConsumerGetsWhatIsNew(t *testing.T) {
	site := pages{
		countyPost + "/":          links("/news/wheat-harvest", "/old", "/news/herd"),
		countyPost + "/news/herd": retold("Herd news", cattle+prose("herd", 1)),
	}
	w := serve(t, site)
	d := startOnReleasedDatabase(t, "0.1", w)
	if time.Now().Before(d.get("demo").GetCreatedAt().AsTime()) {
		t.Skip("this machine's clock is behind the database, so no visit is due")
	}
	furrow(t, "resume", "demo", "--detach", "--server", d.address)
	d.waitForArticles("demo", 6)
	said := furrow(t, "stream", "--consumer", "newsletter", "--crawl", "demo", "--server", d.address).stdout
	events := decode[furrowv1.StreamArticlesResponse](t, said)
	if len(events) != 1 {
		t.Fatalf("the consumer got %s", said)
	}
	equal(t, "the new article", events[0].GetArticle().GetUrl(), countyPost+"/news/herd")
	// The release did not store whether this seed's redirect was temporary.
	eventually(t, "a request for the redirected seed", func() bool { return len(w.requests("/old")) == 1 })
}

func TestReleasedWatchGoesOnWithItsModelLabelsHeaderAndConsumer(t *testing.T) {
	w := serve(t, pages{
		hiveNotes + "/":          links("/bees/00", "/bees/new", "/chess/new"),
		hiveNotes + "/bees/new":  retold("News", about("hive queen pollen nectar swarm drone", "bees")),
		hiveNotes + "/chess/new": retold("News", about(chessWords, "chess")),
		// The stored stories stay up, since the topic is fitted to them again.
		"*": http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(http.StatusNotModified) }),
	})
	d := startOnReleasedDatabase(t, "0.2", w)
	if time.Now().Before(d.get("honey").GetCreatedAt().AsTime()) {
		t.Skip("this machine's clock is behind the database, so no visit is due")
	}
	furrow(t, "resume", "honey", "--detach", "--server", d.address)
	eventually(t, "the new story is delivered", func() bool {
		return strings.Contains(furrow(t, "articles", "--crawl", "honey", "--server", d.address).stdout, "/bees/new")
	})
	eventually(t, "the other site is visited", func() bool { return len(w.requests("club-news.test")) > 0 })
	equal(t, "header", w.requests("club-news.test")[0].header.Get("X-Member"), "open-sesame")

	said := furrow(t, "stream", "--consumer", "newsletter", "--crawl", "honey", "--server", d.address).stdout
	events := decode[furrowv1.StreamArticlesResponse](t, said)
	// The golf stories are all alike, and one is marked each way, so a new fit may take the rest or leave them.
	events = slices.DeleteFunc(events, func(e *furrowv1.StreamArticlesResponse) bool {
		url := e.GetArticle().GetUrl()
		return strings.Contains(url, "/golf/") && !strings.HasSuffix(url, "/03") && !strings.HasSuffix(url, "/05")
	})
	if len(events) != 2 {
		t.Fatalf("the consumer got %s", said)
	}
	equal(t, "what a mark had added", events[0].GetArticle().GetUrl(), "http://club-news.test/golf/03")
	equal(t, "a story without the keyword", events[1].GetArticle().GetUrl(), hiveNotes+"/bees/new")
	equal(t, "its label", events[1].GetArticle().GetLabels()["country"], "Kenya")
}

func TestReleasedMarksStillDecideTheirArticles(t *testing.T) {
	d := startOnReleasedDatabase(t, "0.2", serve(t, nil))
	furrow(t, "reclassify", "honey", "--server", d.address)
	d.explains(hiveNotes+"/bees/07", "OFF_TOPIC", "marked as off topic")
	d.explains("http://club-news.test/golf/03", "DELIVERED")
	contains(t, furrow(t, "search", "putter", "--server", d.address).stdout, "/golf/03")
}
