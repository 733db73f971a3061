package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// saying is an article with one sentence of its own among the prose.
func saying(headline, sentence string, paragraphs int) string {
	return retold(headline, "<p>"+sentence+", the office said in a letter to the council this winter.</p>"+prose(headline, paragraphs))
}

func siteOf(articles pages) pages {
	articles["/"] = links(slices.Sorted(maps.Keys(articles))...)
	return articles
}

func TestSearchRanksByBM25(t *testing.T) {
	d := startDaemon(t, serve(t, siteOf(pages{
		"/headline": saying("Wheat harvested", "Wheat is in and barley is next", 3),
		"/twice":    saying("Twice", "Wheat prices follow wheat exports", 3),
		"/once":     saying("Once", "Exports of wheat have stopped at the café", 3),
		"/long":     saying("Long", "There is wheat to spare", 20),
		"/none":     saying("None", "Barley harvesting has begun", 3),
	})))
	d.crawl(&furrowv1.CrawlSettings{})
	search := func(args ...string) string {
		var found []string
		for _, result := range decode[furrowv1.SearchResult](t, furrow(t, append([]string{"search", "--server", d.address}, args...)...).stdout) {
			found = append(found, strings.TrimPrefix(result.GetArticle().GetUrl(), home))
		}
		return strings.Join(found, " ")
	}
	for query, want := range map[string]string{
		"wheat": "/headline /twice /once /long", "harvests": "/headline /none", `"wheat exports"`: "/twice", "wheat export": "/twice /once",
		"barley -wheat": "/none", "spare OR Cafe": "/once /long", "has begun?": "/none", `NEAR( "*' text: AND`: "",
	} {
		equal(t, query, search(query), want)
	}
	contains(t, furrow(t, "search", "wheat", "--limit", "1", "--server", d.address).stderr, "Found 4 articles in all")
	contains(t, fails(t, "search", "title:wheat", "--server", d.address), `"title" is no field`, "headline:, author:")
	contains(t, fails(t, "search", "wheat", "--language", "English", "--server", d.address), "--language", "code")
	equal(t, "in another language", search("wheat", "--language", "deu"), "")
	equal(t, "a question", search("--about", "Why have exports stopped, and what is spare?"), "/once /twice /long")
	equal(t, "a question, narrowed", search("--about", "Who exports?", "--match", "prices"), "/twice")
	contains(t, fails(t, "search", "--about", "who", "exports", "--server", d.address), "in quotes")
	equal(t, "limited", search("wheat", "--limit", "1"), "/headline")
	equal(t, "filtered", search("wheat", "--site", "other.test"), "")
	contains(t, furrow(t, "search", "exporting", "--server", d.address, "--format", "text").stdout, "*Exports* of wheat")

	page, err := d.SearchArticles(limited(t), &furrowv1.SearchArticlesRequest{Query: "wheat", PageSize: 3})
	check(t, err)
	page, err = d.SearchArticles(limited(t), &furrowv1.SearchArticlesRequest{Query: "wheat", PageToken: page.GetNextPageToken()})
	check(t, err)
	equal(t, "second page", page.GetResults()[0].GetArticle().GetUrl(), home+"/long")
	rapid.Check(t, func(rt *rapid.T) {
		query := strings.Join(rapid.SliceOf(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{`"`, "-", " OR ", "*", "(", " NOT ", "wheat", " "}))).Draw(rt, "query"), "")
		_, err := d.SearchArticles(t.Context(), &furrowv1.SearchArticlesRequest{Query: query})
		if err != nil && !strings.Contains(err.Error(), "is no field") {
			rt.Fatal(err)
		}
	})
}

func TestClustersAndNeighboursFollowStoriesAndTemplates(t *testing.T) {
	site := pages{}
	for i, words := range []string{
		"locusts swarm turkana kenya spraying aircraft pasture nomads", "creamery butter cooperative merger shareholders ballot dairy skimmed",
		"drought reservoir allocation irrigators murray basin cotton entitlements",
	} {
		for j := range 4 {
			key := fmt.Sprintf("/%d/%d", i, j)
			if site[key] = retold("Notes", about(words, key)); j%2 == 1 {
				site[key] = strings.Replace(site[key].(string), "<article>", "<div><nav><ul><li><b>Menu</b></ul></nav><main><section><article>", 1)
			}
		}
	}
	d := startDaemon(t, serve(t, siteOf(site)))
	d.crawl(&furrowv1.CrawlSettings{})
	clusters := func(args ...string) (groups []string, labels string) {
		for _, c := range decode[furrowv1.Cluster](t, furrow(t, append([]string{"clusters", "--server", d.address}, args...)...).stdout) {
			var members []string
			for _, member := range c.GetMembers() {
				members = append(members, strings.TrimPrefix(member.GetUrl(), home))
			}
			groups, labels = append(groups, strings.Join(slices.Sorted(slices.Values(members)), " ")), labels+fmt.Sprint(c.GetTerms())
		}
		return slices.Sorted(slices.Values(groups)), labels
	}
	stories, labels := clusters()
	equal(t, "stories", fmt.Sprintf("%q", stories), `["/0/0 /0/1 /0/2 /0/3" "/1/0 /1/1 /1/2 /1/3" "/2/0 /2/1 /2/2 /2/3"]`)
	equal(t, "words of the prose in "+labels, strings.Contains(labels, "council"), false)
	templates, _ := clusters("--kind", "templates", "--measure", "dice")
	equal(t, "templates", fmt.Sprintf("%q", templates), `["/0/0 /0/2 /1/0 /1/2 /2/0 /2/2" "/0/1 /0/3 /1/1 /1/3 /2/1 /2/3"]`)
	whole, _ := clusters("--kind", "templates", "--level", "0")
	equal(t, "groups at level 0", len(whole), 1)
	contains(t, furrow(t, "clusters", "--server", d.address, "--kind", "templates", "--levels").stdout, "description_bits")
	contains(t, fails(t, "clusters", "--server", d.address, "--level", "2"), "--level", "0 to 1")
	contains(t, fails(t, "clusters", "--server", d.address, "--level", "0.5"), "--level", "applies to templates")

	var nearest []*furrowv1.Article
	for _, neighbour := range decode[furrowv1.SimilarArticle](t, furrow(t, "similar", home+"/1/2", "--limit", "3", "--server", d.address).stdout) {
		nearest = append(nearest, neighbour.GetArticle())
	}
	equal(t, "neighbours", paths(nearest), "/1/0 /1/1 /1/3")
}

func TestReclassifySendsExactlyTheDifferences(t *testing.T) {
	w := serve(t, siteOf(pages{
		"/a-stays": retold("Honey", about("honey", "a")), "/b-goes": retold("Hive", about("hive", "b")), "/c-goes-too": retold("Hive", about("hive", "b")),
		"/d-comes": retold("Wool", about("wool", "d")), "/e-comes-too": retold("Wool", about("wool", "d")),
		"/f-changes": retold("Honey", about("honey wool", "f")), "/g-never": story("Never"),
	}))
	d := startDaemon(t, w)
	d.crawl(&furrowv1.CrawlSettings{TopicFile: beeTopic, Strategy: new("bfs")})
	sent := decode[furrowv1.StreamArticlesResponse](t, furrow(t, "stream", "--duplicates", "--server", d.address).stdout)
	cursor, fetches := sent[len(sent)-1].GetCursor(), w.fetches()
	contains(t, furrow(t, "reclassify", "--server", d.address, "--topic", writeFile(t, "t.yaml", "name: bees\nterms: [honey, wool]")).stdout,
		`"pages":"7"`, `"added":"2","updated":"1","retracted":"2"`)
	equal(t, "with copies", d.events(cursor, true), "RETRACTED /c-goes-too, RETRACTED /b-goes, NEW /d-comes, NEW /e-comes-too, UPDATED /f-changes")
	equal(t, "without", d.events(cursor, false), "RETRACTED /b-goes, NEW /d-comes, UPDATED /f-changes")
	contains(t, furrow(t, "reclassify", "--server", d.address).stdout, `"added":"0","updated":"0","retracted":"0"`)
	equal(t, "requests", w.fetches(), fetches)
	equal(t, "articles", d.get("bees").GetProgress().GetArticles(), 3)
	equal(t, "found by search", furrow(t, "search", "hive", "--server", d.address).stdout, "")
	d.explains("/b-goes", "OFF_TOPIC")
}

func TestKeptHTMLIsExtractedAgain(t *testing.T) {
	d := startDaemon(t, serve(t, siteOf(pages{"/a": story("Shown") + "<span id=real>Meant</span>"})))
	const topic = "name: all\neverything: true\n"
	equal(t, "at first", d.crawl(&furrowv1.CrawlSettings{TopicFile: topic, KeepHtml: new(true)})[0].GetHeadline(), "Shown")
	d.update("all", &furrowv1.CrawlSettings{TopicFile: topic + "selectors: {farm.test: {headline: '#real'}}"})
	contains(t, furrow(t, "reclassify", "--server", d.address).stdout, `"extracted":"2"`)
	equal(t, "afterwards", d.articles(nil)[0].GetHeadline(), "Meant")
	equal(t, "events", d.events("", false), "NEW /a, UPDATED /a")
}

func TestABackupOfALiveDatabaseComesBackAndLaterCursorsAreRefused(t *testing.T) {
	d := startDaemon(t, serve(t, endless()))
	name, backup := d.begin(&furrowv1.CrawlSettings{Delay: durationpb.New(5 * time.Millisecond)}), filepath.Join(t.TempDir(), "backup.db")
	d.waitForArticles(name, 10)
	furrow(t, "backup", "--db", d.db, "-o", backup)
	contains(t, fails(t, "backup", "--db", d.db, "-o", d.db, "--force"), "the database itself")
	contains(t, fails(t, "restore", backup, "--db", d.db), "stop that first")
	d.waitForArticles(name, d.get(name).GetProgress().GetArticles()+5)
	before := decode[furrowv1.StreamArticlesResponse](t, furrow(t, "stream", "--db", d.db).stdout)
	d.stop(syscall.SIGKILL)

	whole, err := os.ReadFile(backup)
	check(t, err)
	contains(t, fails(t, "restore", writeFile(t, "cut.db", string(whole[:len(whole)/2])), "--db", d.db), "damaged", "nothing was changed")
	contains(t, fails(t, "restore", writeFile(t, "notes.txt", "hello"), "--db", d.db), "not a Furrow backup")
	contains(t, furrow(t, "restore", backup, "--db", d.db).stderr, "Restored", ".replaced-")
	kept := decode[furrowv1.StreamArticlesResponse](t, furrow(t, "stream", "--db", d.db).stdout)
	if len(kept) < 10 || len(kept) >= len(before) || !proto.Equal(kept[len(kept)-1], before[len(kept)-1]) {
		t.Fatalf("%d of %d articles came back", len(kept), len(before))
	}
	d.start()
	d.waitForArticles(name, int64(len(before)+5))
	furrow(t, "stream", "--db", d.db, "--after", kept[3].GetCursor())
	contains(t, fails(t, "stream", "--db", d.db, "--after", before[len(before)-1].GetCursor()), "restore")
}
