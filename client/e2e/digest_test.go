package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestDigestHasOneEntryForEachOfTheDaysStories(t *testing.T) {
	const locusts = "locusts swarm turkana kenya spraying aircraft pasture nomads wheat"
	ago := func(hours time.Duration) string {
		return published(time.Now().Add(-hours * time.Hour).Format(time.RFC3339))
	}
	swarm := retold("Locusts reach Turkana", about(locusts+" barley harvest", "a"), ago(2))
	d := startDaemon(t, serve(t, pages{
		"/swarm": swarm, "http://wire.test/copy": swarm,
		"http://other.test/report": retold("Turkana fights locusts", about(locusts, "b"), ago(3)),
		"/cattle":                  retold("Ballot at the creamery", about("creamery merger ballot dairy cattle skimmed butter", "c"), ago(4)),
		"/old":                     retold("Murray basin runs dry", about("drought irrigators murray basin cotton harvest", "d"), ago(1)),
	}))
	d.crawl(&settings{Topic: "agrarian", Seeds: []string{home + "/old"}})
	since := time.Now().Format(time.RFC3339Nano)
	d.crawl(&settings{Topic: "agrarian", Seeds: []string{home + "/swarm", home + "/cattle", "http://other.test/report"}})
	d.crawl(&settings{Topic: "agrarian", Seeds: []string{"http://wire.test/copy"}})
	digest := func(args ...string) string {
		return furrow(t, append([]string{"digest", "--server", d.address, "--since", since}, args...)...).stdout
	}
	text := digest()
	contains(t, text, "2 stories from", "\n## Livestock\n", "### [Ballot at the creamery](http://farm.test/cattle)",
		"http://farm.test/swarm", "(http://other.test/report)", "[wire.test](http://wire.test/copy)")
	equal(t, "entries in "+text, strings.Count(text, "\n### "), 2)
	contains(t, digest("--since", "2d"), "3 stories", "Murray")
	contains(t, digest("--match", "creamery"), "1 story from")
	contains(t, digest("--match", "zebra"), "No stories")

	all := decode[furrowv1.Digest](t, digest("--format", "json"))[0].GetSections()
	lead := all[0].GetStories()[0]
	equal(t, "the widest is first", fmt.Sprint(lead.GetOutlets(), " ", lead.GetFirstReport().GetUrl()), "2 http://other.test/report")
	equal(t, "its articles", strings.Count(furrow(t, "articles", "--server", d.address, "--duplicates", "--story", lead.GetId()).stdout, "\n"), 3)
	contains(t, digest("--offset", "1"), "Stories 2 to 2 of 2", "creamery")
	contains(t, digest("--limit", "1"), "The best 1 of 2", all[0].GetStories()[0].GetArticle().GetUrl())
	page := filepath.Join(t.TempDir(), "digest.html")
	digest("-o", page)
	contains(t, readFile(t, page), `href="http://farm.test/cattle">Ballot at the creamery</a>`)
	contains(t, fails(t, "digest", "--server", d.address, "-o", "digest.pdf"), "markdown, html or json")
}

func TestAFollowerOfFirstReportsHearsOfEachStoryOnceAndTrendsCountThemAll(t *testing.T) {
	const locusts = "locusts swarm turkana kenya spraying aircraft pasture nomads wheat"
	on := func(day string) string { return published("2024-03-" + day + "T10:00:00Z") }
	d := startDaemon(t, serve(t, pages{
		"/swarm": retold("Locusts reach Turkana", about(locusts, "a"), on("03")),
		"/more":  retold("Turkana fights locusts", about(locusts, "b"), on("01")),
		"/milk":  retold("Ballot at the creamery", about("creamery merger ballot dairy cattle skimmed butter", "c"), on("03")),
	}))
	var heard []string
	for _, path := range []string{"/swarm", "/more", "/milk"} {
		d.crawl(&settings{Seeds: []string{home + path}})
		sent := furrow(t, "stream", "--server", d.address, "--consumer", "alert", "--first-reports").stdout
		for _, message := range decode[furrowv1.StreamArticlesResponse](t, sent) {
			heard = append(heard, strings.TrimPrefix(message.GetArticle().GetUrl(), home))
		}
	}
	equal(t, "heard", fmt.Sprint(heard), "[/swarm /milk]")
	contains(t, furrow(t, "trends", "--server", d.address, "--format", "text").stdout,
		"2024-03-01 Fri       1\n2024-03-02 Sat       0\n2024-03-03 Sun       2\n")
	contains(t, fails(t, "articles", "--server", d.address, "--story", "fire"), "--story", "id of a story")
}

func TestExportWritesParquetByTheFilesEnding(t *testing.T) {
	d, path := startDaemon(t, serve(t, newsSite(3))), filepath.Join(t.TempDir(), "articles.parquet")
	want := d.crawl(&settings{})
	furrow(t, "export", "articles", "--server", d.address, "-o", path)
	type row struct {
		Text string    `parquet:"text"`
		Seen time.Time `parquet:"first_seen_at,optional,timestamp(microsecond)"`
	}
	rows, err := parquet.ReadFile[row](path)
	check(t, err)
	equal(t, "rows", len(rows), 3)
	equal(t, "the last", fmt.Sprint(rows[2].Text, rows[2].Seen.UTC()), fmt.Sprint(want[2].GetText(), want[2].GetFirstSeenAt().AsTime()))
}
