package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/furrow/furrow/plugins/sdk/modelfiles"
	"github.com/furrow/furrow/plugins/sdk/modelfiles/modeltest"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// apiary has twelve stories on each of four subjects. Only the even ones on bees say "honey".
func apiary() pages {
	site, hrefs := pages{}, []string{}
	subjects := map[string]string{
		"bees": "hive queen pollen nectar swarm drone", "chess": chessWords,
		"golf": "putter fairway bunker birdie caddie tee", "opera": "soprano tenor aria libretto overture chorus",
	}
	for i := range 12 {
		for subject, words := range subjects {
			if subject == "bees" && i%2 == 0 {
				words += " honey"
			}
			path := fmt.Sprintf("/%s/%02d", subject, i)
			site[path], hrefs = retold("News "+path[len(path)-2:], about(words, path)), append(hrefs, path)
		}
	}
	site["/"] = links(hrefs...)
	return site
}

// bySubject counts articles, as in "12 bees, 1 golf".
func bySubject(articles []*furrowv1.Article) string {
	var counts []string
	for _, subject := range []string{"bees", "chess", "golf", "opera"} {
		if n := strings.Count(paths(articles), "/"+subject+"/"); n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", subject))
		}
	}
	return strings.Join(counts, ", ")
}

func crawlHoney(t *testing.T, w *web, flags ...string) []*furrowv1.Article {
	t.Helper()
	args := []string{"crawl", "--keywords", "honey", "--seed", home, "--proxy", w.URL, "--delay", "0s"}
	return decode[furrowv1.Article](t, furrow(t, append(args, flags...)...).stdout)
}

func archived(t *testing.T, flags ...string) []*furrowv1.Article {
	t.Helper()
	return decode[furrowv1.Article](t, furrow(t, append([]string{"articles"}, flags...)...).stdout)
}

func TestACrawlLearnsWhatItsKeywordsMiss(t *testing.T) {
	w, db := serve(t, apiary()), filepath.Join(t.TempDir(), "db")
	found := crawlHoney(t, w, "--db", db)
	equal(t, "sent", bySubject(found), "12 bees")
	events := decode[furrowv1.StreamArticlesResponse](t, furrow(t, "stream", "--changes", "--db", db).stdout)
	equal(t, "events", len(events), 12)
	for _, article := range found {
		if len(article.GetMatchedTerms()) == 0 && article.GetTopicRevision() == 0 {
			t.Errorf("%s names no revision", article.GetUrl())
		}
	}
	contains(t, furrow(t, "explain", "--db", db, home+"/bees/01").stdout, "REASON_DELIVERED", "for: ")
	equal(t, "a second run", len(crawlHoney(t, w, "--db", db)), 0)

	equal(t, "literal", bySubject(crawlHoney(t, w, "--literal")), "6 bees")
	equal(t, "within a budget", len(crawlHoney(t, w, "--max-articles", "8", "--concurrency", "1")), 8)
}

func TestLearningReopensTheLinksOfAnEarlyMiss(t *testing.T) {
	site := apiary()
	site["/bees/01"] = fmt.Sprint(site["/bees/01"]) + links("/bees/behind")
	site["/bees/behind"] = retold("News", about("hive queen pollen nectar swarm drone", "behind"))
	found := crawlHoney(t, serve(t, site), "--focus", "hard", "--strategy", "bfs", "--concurrency", "1")
	equal(t, "sent", bySubject(found), "13 bees")
}

func TestWorkersJudgeByWhatTheCoordinatorHasLearnt(t *testing.T) {
	site, nats := apiary(), startBroker(t)
	site["/bees/later"] = retold("News", about("hive queen pollen nectar swarm drone", "later"))
	w := serve(t, site)
	d := startDaemon(t, w, "--nats", nats.url())
	startWorker(t, w, "--nats", nats.url())
	run := []string{"crawl", "--server", d.address, "--keywords", "honey", "--delay", "0s", "--seed"}
	furrow(t, append(run, home)...)
	// One more article calls for no new fit, so only the worker can have accepted it.
	later := furrow(t, append(run, home+"/bees/later")...)
	equal(t, "sent", paths(decode[furrowv1.Article](t, later.stdout)), "/bees/later")
}

func TestMarksTeachOutliveRestartsAndEditsAndCanBeTakenBack(t *testing.T) {
	w, db := serve(t, apiary()), filepath.Join(t.TempDir(), "db")
	crawlHoney(t, w, "--db", db, "--literal")
	asked := decode[furrowv1.ReviewItem](t, furrow(t, "review", "--db", db, "--limit", "100").stdout)
	equal(t, "articles to review, rejected ones too", len(asked), 48)
	at := slices.IndexFunc(asked, func(item *furrowv1.ReviewItem) bool { return item.GetUrl() == home+"/bees/01" })
	id := asked[at].GetId()

	marking := furrow(t, "mark", "--db", db, "--relevant", id, "--relevant", home+"/bees/03?utm_source=mail",
		"--relevant", home+"/bees/05", "--irrelevant", home+"/golf/01")
	equal(t, "added", decode[furrowv1.MarkArticlesResponse](t, marking.stdout)[0].GetAdded(), 6)
	equal(t, "archive", bySubject(archived(t, "--db", db)), "12 bees")
	equal(t, "left to review", strings.Count(furrow(t, "review", "--db", db, "--limit", "100").stdout, "\n"), 44)
	contains(t, furrow(t, "explain", "--db", db, home+"/golf/01").stdout, "marked as off topic")

	furrow(t, "reclassify", "--db", db, "--keywords", "putter")
	after := paths(archived(t, "--db", db))
	contains(t, after, "/bees/01", "/bees/03", "/bees/05")
	equal(t, "the one marked off topic is sent", strings.Contains(after, "/golf/01"), false)

	exported := decode[furrowv1.Mark](t, furrow(t, "marks", "--db", db, "--irrelevant").stdout)
	equal(t, "marks against", len(exported), 1)
	contains(t, exported[0].GetText(), "putter")
	furrow(t, "mark", "--db", db, "--unmark", id, "--unmark", home+"/bees/03", "--unmark", home+"/bees/05",
		"--unmark", home+"/golf/01")
	equal(t, "without marks", bySubject(archived(t, "--db", db)), "12 golf")
}

func TestABadMarkChangesNothing(t *testing.T) {
	w, db := serve(t, hives()), filepath.Join(t.TempDir(), "db")
	crawlHoney(t, w, "--db", db)
	mark := []string{"mark", "--db", db, "--relevant", home + "/chess"}
	contains(t, fails(t, append(mark, "--irrelevant", home+"/never")...), "--irrelevant", "furrow explain")
	contains(t, fails(t, append(mark, "--irrelevant", "999")...), "no article 999")
	contains(t, fails(t, append(mark, "--irrelevant", home+"/chess")...), "also given as relevant")
	contains(t, fails(t, "mark", "--db", db), "--relevant")
	equal(t, "marks", furrow(t, "marks", "--db", db).stdout, "")
}

func TestAMarkDecidesItsArticleInARunningCrawlWhateverTheClassifier(t *testing.T) {
	site, release := hives(), make(chan struct{})
	site["/"] = links("/bees", "/mites", "http://slow.farm.test/")
	site["http://slow.farm.test/"] = byRequest(func(*http.Request) any {
		<-release
		return story("Late")
	})
	d := startDaemon(t, serve(t, site))
	name := d.begin(&furrowv1.CrawlSettings{Classifier: new("test-classifier")})
	eventually(t, "/bees is stored", func() bool { return strings.Contains(paths(d.articles(nil)), "/bees") })
	request := &furrowv1.MarkArticlesRequest{Crawl: name, Irrelevant: []string{home + "/bees"}}
	reply, err := d.MarkArticles(limited(t), request)
	close(release)
	check(t, err)
	equal(t, "retracted", reply.GetRetracted(), 1)
	d.wait(name)
	d.stop(syscall.SIGTERM)
	d.start()
	_, err = d.ReclassifyCrawl(limited(t), &furrowv1.ReclassifyCrawlRequest{Name: name})
	check(t, err)
	d.explains("/bees", "OFF_TOPIC", "marked as off topic")
}

func TestADryRunShowsWhatWouldChangeAndChangesNothing(t *testing.T) {
	w, db := serve(t, apiary()), filepath.Join(t.TempDir(), "db")
	crawlHoney(t, w, "--db", db, "--literal")
	before := furrow(t, "stream", "--changes", "--db", db).stdout
	reclassify := func(flags ...string) *furrowv1.ReclassifyCrawlResponse {
		args := append([]string{"reclassify", "--db", db, "--keywords", "putter"}, flags...)
		return decode[furrowv1.ReclassifyCrawlResponse](t, furrow(t, args...).stdout)[0]
	}
	trial := reclassify("--dry-run")
	equal(t, "listed", len(trial.GetChanges()), 18)
	equal(t, "stream", furrow(t, "stream", "--changes", "--db", db).stdout, before)
	contains(t, furrow(t, "status", "--db", db).stdout, `"keywords":["honey"]`)
	done := reclassify()
	equal(t, "added", trial.GetAdded(), done.GetAdded())
	equal(t, "retracted", trial.GetRetracted(), done.GetRetracted())
}

// hofladen has twelve German stories on each of two subjects, and no English word.
func hofladen() pages {
	site, hrefs := pages{}, []string{}
	for i := range 12 {
		for subject, words := range map[string]string{"bees": "Honig Nektar Imker", "chess": "Schach Turm Partie"} {
			path := fmt.Sprintf("/%s/%02d", subject, i)
			var text strings.Builder
			for n := range 12 {
				fmt.Fprintf(&text, "<p>Es ist nicht so, dass wir von %s und auch von %c%c%d nichts mehr wissen wollen.",
					words, subject[0], 'a'+i, n)
			}
			site[path] = fmt.Sprintf(`<html lang="de"><article><h1>%s %d</h1>%s</article>`, words, i, &text)
			hrefs = append(hrefs, path)
		}
	}
	site["/"] = links(hrefs...)
	return site
}

// withWordModel runs the command line with the word model, and a cache of its own.
func withWordModel(t *testing.T, args ...string) result {
	cmd := command(t, "furrow", args...)
	cmd.Env = append(os.Environ(), modelfiles.Env+"="+modeltest.Dir(t), "XDG_CACHE_HOME="+t.TempDir())
	r := finish(cmd)
	equal(t, "exit code of "+r.stderr, r.code, 0)
	return r
}

func TestACrawlSaysThatItLacksTheWordModelAndCatchesUpOnceItIsThere(t *testing.T) {
	w, db := serve(t, hofladen()), filepath.Join(t.TempDir(), "db")
	run := []string{"crawl", "--keywords", "honey", "--seed", home, "--proxy", w.URL, "--delay", "0s", "--db", db}
	without := furrow(t, run...)
	equal(t, "sent", without.stdout, "")
	contains(t, without.stderr, `language "de"`, "furrow model get")

	with := withWordModel(t, run...)
	equal(t, "sent", bySubject(decode[furrowv1.Article](t, with.stdout)), "12 bees")
	status := furrow(t, "status", "--db", db, "--format", "text").stdout
	contains(t, status, "words in de: Honig")
	equal(t, "warned again", strings.Contains(status, "word model"), false)
	contains(t, furrow(t, "explain", "--db", db, home+"/bees/01").stdout, "for: Honig")
}

func TestASentenceIsATopicButNeedsTheWordModel(t *testing.T) {
	w := serve(t, hofladen())
	run := []string{"crawl", "--about", "News about honey.", "--seed", home, "--proxy", w.URL, "--delay", "0s"}
	contains(t, fails(t, run...), "--about", "furrow model get")
	equal(t, "sent", bySubject(decode[furrowv1.Article](t, withWordModel(t, run...).stdout)), "12 bees")
}
