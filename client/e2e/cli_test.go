package e2e

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func crawlArgs(t *testing.T, w *web, more ...string) (db string, args []string) {
	db = filepath.Join(t.TempDir(), "my crawl?.db")
	return db, append([]string{"crawl", "--db", db, "--proxy", w.URL, "--topic", "any", "--delay", "0s", "--seed", home}, more...)
}

func TestDemoShowsTheFarmStoriesAListingADuplicateAndAMark(t *testing.T) {
	t.Parallel()
	r := furrow(t, "demo")
	contains(t, r.stdout, "wheat harvest forward", "Cover crops", "sprayers", "Store cattle", "bluetongue")
	contains(t, r.stderr, "7 articles", "not article: it is a listing", "duplicate: a copy of", "0 added, 1 retracted")
}

func TestCrawlWritesJSONLinesAndArticlesExports(t *testing.T) {
	db, args := crawlArgs(t, serve(t, pages{"/": links("/a", "/b"), "/a": story("=1+1, \"quoted\""), "/b": story("B")}))
	r := furrow(t, args...)
	equal(t, "crawled", paths(decode[furrowv1.Article](t, r.stdout)), "/a /b")
	contains(t, r.stdout, `"first_seen_at":`, `"duplicate_of":""`)
	contains(t, r.stderr, "3 pages, 2 articles")
	equal(t, "a second run has nothing new", furrow(t, args...).stdout, "")
	equal(t, "stored", furrow(t, "articles", "--db", db).stdout, r.stdout)

	var list []map[string]any
	check(t, json.Unmarshal([]byte(furrow(t, "articles", "--db", db, "--format", "json").stdout), &list))
	equal(t, "JSON items", len(list), 2)
	table, err := csv.NewReader(strings.NewReader(furrow(t, "articles", "--db", db, "--format", "csv", "--limit", "1").stdout)).ReadAll()
	check(t, err)
	equal(t, "CSV", fmt.Sprint(len(table), " ", table[0][4], " ", table[1][4]), `2 headline '=1+1, "quoted"`)
	contains(t, furrow(t, "articles", "1", "--db", db, "--format", "text").stdout, home+"/a", "The ")
	contains(t, furrow(t, "explain", home+"/b", "--db", db, "--format", "text").stdout, "any: delivered", "seed "+home+"/\n", "-> "+home+"/b")
	equal(t, "a consumer's first run", len(decode[furrowv1.StreamArticlesResponse](t, furrow(t, "stream", "--db", db, "--consumer", "c").stdout)), 2)
	equal(t, "its second run", furrow(t, "stream", "--db", db, "--consumer", "c").stdout, "")
}

func TestCtrlCPausesAndSaysHowToResume(t *testing.T) {
	site, answers := withQuota(newsSite(40))
	answers.allow(3)
	w := serve(t, site)
	db, args := crawlArgs(t, w, "--delay", "25ms")
	args[4] = strings.Replace(w.URL, "//", "//ann:secret@", 1)
	cmd := command(t, "furrow", args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(t, cmd.Start())
	eventually(t, "some pages are fetched", func() bool { return w.fetches() > 3 })
	contains(t, furrow(t, "crawls", "--db", db).stdout, "CRAWL_STATE_RUNNING")
	check(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGINT))
	answers.lift()
	first := finish(cmd)
	equal(t, "exit status", first.code, 130)
	contains(t, first.stderr, "paused", "To resume:", "'"+db+"'", "ann:PASSWORD@")
	equal(t, "the password shows", strings.Contains(first.stderr, "secret"), false)

	second := furrow(t, "resume", "--db", db, "--proxy", w.URL)
	equal(t, "articles of both runs", len(decode[furrowv1.Article](t, first.stdout+second.stdout)), 40)
	equal(t, "requests", w.fetches(), 41)
}

func TestNoChildOutlivesAKilledCommandAndReadingResumesNothing(t *testing.T) {
	w := serve(t, endless())
	db, args := crawlArgs(t, w, "--delay", "10ms")
	cmd := command(t, "furrow", args...)
	// Every child inherits this pipe's descriptor, so it reaches its end when the last one is gone.
	held, holder, err := os.Pipe()
	check(t, err)
	cmd.ExtraFiles = append(make([]*os.File, 50), holder)
	check(t, cmd.Start())
	check(t, holder.Close())
	eventually(t, "some pages are fetched", func() bool { return w.fetches() > 3 })
	check(t, cmd.Process.Kill())
	finish(cmd)
	check(t, held.SetReadDeadline(time.Now().Add(patience)))
	_, err = io.ReadAll(held)
	check(t, err)

	before := w.fetches()
	contains(t, furrow(t, "status", "--db", db, "--format", "text").stdout, "paused (interrupted)", "delivered")
	equal(t, "requests", w.fetches(), before)
}

func TestCommandsAttachToTheCoordinatorThatHoldsTheDatabase(t *testing.T) {
	w := serve(t, newsSite(2))
	d := startDaemon(t, w)
	r := furrow(t, "crawl", "--db", d.db, "--topic", "any", "--delay", "0s", "--seed", home, "--proxy", w.URL)
	equal(t, "articles", len(decode[furrowv1.Article](t, r.stdout)), 2)
	contains(t, fails(t, "crawl", "--db", d.db, "--seed", home, "--allow-private"), "different --allow-private")
	second := finish(command(t, "furrowd", "--db", d.db, "--listen", "127.0.0.1:0"))
	contains(t, second.stderr, "held by the coordinator at "+d.address)

	furrow(t, "crawl", "--server", d.address, "--name", "slow", "--topic", "any", "--seed", home, "--delay", "1h", "--detach")
	contains(t, furrow(t, "update", "slow", "--server", d.address, "--max-pages", "9").stdout, `"max_pages":"9"`)
	contains(t, fails(t, "pause", "--server", d.address), "name one of the crawls: any, slow")
	contains(t, furrow(t, "pause", "slow", "--server", d.address).stdout, "CRAWL_STATE_PAUSED")
	contains(t, furrow(t, "__complete", "cancel", "--server", d.address, "").stdout, "any\nslow\n")
	contains(t, furrow(t, "cancel", "slow", "--server", d.address).stdout, "CRAWL_STATE_CANCELLED")
	furrow(t, "delete", "slow", "--server", d.address)
	contains(t, fails(t, "status", "slow", "--server", d.address), "not found")
}

func TestUnreachableSeedsFailWithTheCauseAndAreTriedAgain(t *testing.T) {
	_, args := crawlArgs(t, serve(t, pages{"/": inTurn(reply(403, ""), story("A"))}))
	contains(t, fails(t, args...), "no seed could be reached", "HTTP 403")
	equal(t, "second run", paths(decode[furrowv1.Article](t, furrow(t, args...).stdout)), "/")
}

func TestRevisitsInTheWrongOrderAreNamedByTheirFlags(t *testing.T) {
	db, args := crawlArgs(t, serve(t, pages{"/": story("A")}), "--min-revisit", "1h")
	contains(t, fails(t, append(args, "--max-revisit", "1m")...), "--min-revisit: 1h is more than", "1m; that is set by --max-revisit")
	furrow(t, args...)
	contains(t, fails(t, "update", "--db", db, "--max-revisit", "1m"), "--max-revisit: 1m is less than", "1h; that is set by --min-revisit")
}

func TestExplainTakesAnArticlesID(t *testing.T) {
	db, args := crawlArgs(t, serve(t, pages{"/": story("A")}))
	id := decode[furrowv1.Article](t, furrow(t, args...).stdout)[0].GetId()
	contains(t, furrow(t, "explain", id, "--db", db).stdout, "REASON_DELIVERED", home)
	contains(t, fails(t, "explain", "999", "--db", db), "not found")
}

func TestExplainTakesTheIDOfAnArticleThatIsOffTopic(t *testing.T) {
	db, args := crawlArgs(t, serve(t, pages{"/": story("A")}))
	id := decode[furrowv1.Article](t, furrow(t, args...).stdout)[0].GetId()
	furrow(t, "mark", "--irrelevant", id, "--db", db)
	contains(t, furrow(t, "explain", id, "--db", db).stdout, "marked as off topic", home)
	contains(t, fails(t, "articles", id, "--db", db), "off topic or retracted; `furrow explain` says why")
}

func TestAnEmptyAnswerSaysWhatWasLookedFor(t *testing.T) {
	db, args := crawlArgs(t, serve(t, pages{"/": story("A")}))
	furrow(t, args...)
	contains(t, furrow(t, "similar", home+"/", "--db", db, "--format", "text").stderr, "No article is like it.")
	contains(t, furrow(t, "clusters", "--db", db).stderr, "0 clusters of 2 or more among 1 article")
}

func TestAmongSeveralCrawlsACommandSaysHowToNameOne(t *testing.T) {
	db, args := crawlArgs(t, serve(t, pages{"/": story("A")}))
	furrow(t, append(args, "--name", "one")...)
	furrow(t, append(args, "--name", "two")...)
	contains(t, fails(t, "marks", "--db", db), "name one of the crawls: one, two; give it as --crawl NAME")
	contains(t, fails(t, "status", "--db", db), "name one of the crawls: one, two\n")
}

func TestAConsumerWithoutAFilterSaysSoWhenItRefusesOne(t *testing.T) {
	db, args := crawlArgs(t, serve(t, pages{"/": story("A")}))
	furrow(t, args...)
	furrow(t, "stream", "--consumer", "app", "--db", db)
	contains(t, fails(t, "stream", "--consumer", "app", "--match", "wheat", "--db", db), `"app" reads without a filter`)
}

func TestSeedThatRobotsForbidsIsAWarning(t *testing.T) {
	_, args := crawlArgs(t, serve(t, pages{"/robots.txt": "User-agent: *\nDisallow: /"}))
	contains(t, furrow(t, args...).stderr, "warning: seed "+home+"/: robots.txt says Disallow: /")
}

func TestMistakesNameTheirCauseAndFix(t *testing.T) {
	t.Parallel()
	notes := writeFile(t, "notes.db", "my own notes")
	topic := writeFile(t, "t.yaml", "name: x\n\nterms: [wheat]\nseed: [farm.test]")
	for want, args := range map[string][]string{
		"not a Furrow database":           {"crawl", "--seed", home, "--db", notes},
		"there is no database at":         {"articles"},
		"does not exist: create it":       {"crawl", "--seed", home, "--db", "missing/x.db"},
		"--max-pages: must be at least 0": {"crawl", "--seed", home, "--max-pages", "-1"},
		"with its unit":                   {"crawl", "--seed", home, "--delay", "2"},
		"did you mean --seed URL":         {"crawl", home},
		"--seed URL":                      {"crawl", "--keywords", "solar"},
		"t.yaml: unusable topic: line 4":  {"crawl", "--seed", home, "--topic", topic},
		"is not an executable file":       {"crawl", "--seed", home, "--scorer", notes},
		"--proxy: number 1 is malformed":  {"crawl", "--seed", home, "--proxy", "ftp://ann:secret@127.0.0.1"},
		"no coordinator answers":          {"stream", "--server", "unix:" + notes},
		"not one of text, json":           {"articles", "--format", "xml"},
	} {
		complaint := fails(t, args...)
		contains(t, complaint, want)
		equal(t, "a password shows", strings.Contains(complaint, "secret"), false)
	}
	kept, err := os.ReadDir(filepath.Dir(notes))
	check(t, err)
	content, _ := os.ReadFile(notes)
	equal(t, "the foreign file and its folder", fmt.Sprint(len(kept), " ", string(content)), "1 my own notes")
}

func TestExtractAndClassifyKeepLinesInStep(t *testing.T) {
	t.Parallel()
	var input strings.Builder
	for i := range 20 {
		line, _ := json.Marshal(map[string]string{"url": home, "html": story(fmt.Sprint("Wheat ", i))})
		if i == 7 {
			line = []byte("{broken")
		}
		fmt.Fprintf(&input, "%s,\r\n# a comment\r\n", line)
	}
	cmd := command(t, "furrow", "extract", "-")
	cmd.Stdin = strings.NewReader("\uFEFF" + input.String())
	r := finish(cmd)
	equal(t, "exit status", r.code, 1)
	lines := strings.Split(strings.TrimSpace(r.stdout), "\n")
	equal(t, "lines", len(lines), 20)
	for i, line := range lines {
		contains(t, line, map[bool]string{true: `{"error":"line 15: expected one JSON object`, false: fmt.Sprintf(`"headline":"Wheat %d"`, i)}[i == 7])
	}
	contains(t, furrow(t, "classify", writeFile(t, "pages.jsonl", lines[0])).stdout, `"relevant":true`, `"category":"Agriculture"`)
	page := writeFile(t, "page.html", retold("Gr\xfcnland", cattle+prose("a", 1)+links("next"), "<meta charset=latin1>"))
	contains(t, furrow(t, "extract", page, "--url", home+"/x/", "--links").stdout, "Grünland", home+"/x/next")
}

func TestTerminalGetsAProgressBarAndReadableResults(t *testing.T) {
	needsProgram(t, "script")
	if runtime.GOOS != "linux" {
		t.Skip("script takes other flags here")
	}
	w := serve(t, pages{"/": links("/a", "/b"), "/a": story("Plain \x1b[31mred"), "/b": story("B")})
	line := fmt.Sprintf("stty cols 120 rows 40; %s/furrow crawl --db %s/x.db --proxy %s --topic any --delay 300ms --seed %s", bin, t.TempDir(), w.URL, home)
	out, err := exec.CommandContext(limited(t), "script", "-qec", line, os.DevNull).CombinedOutput()
	check(t, err)
	contains(t, string(out), "any [", "harvest rate", "Plain [31mred\r\n  "+home+"/a", home+"/b")
}
