package e2e

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestACrawlIsNotResumedWithoutItsProxyOrWARCFolder(t *testing.T) {
	w, folder := serve(t, newsSite(6)), t.TempDir()
	db, args := crawlArgs(t, w, "--max-pages", "2", "--warc", folder)
	args[4] = strings.Replace(w.URL, "//", "//ann:secret@", 1)
	furrow(t, args...)
	stored, err := os.ReadFile(db)
	check(t, err)
	equal(t, "the password is stored", bytes.Contains(stored, []byte("secret")), false)

	// The budget is spent, so these would make no request even if they were let through.
	resume := []string{"resume", "--db", db}
	contains(t, fails(t, resume...), "--proxy ("+w.URL+")", "--forget proxy")
	resume = append(resume, "--proxy", w.URL)
	contains(t, fails(t, resume...), "--warc ("+folder+")", "--forget warc")
	contains(t, fails(t, append(resume, "--forget", "wark")...), `"wark" is none of`)
	furrow(t, append(resume, "--forget", "warc")...)
	furrow(t, resume...)
}

func TestAWatchWaitsForACoordinatorWithItsWARCFolder(t *testing.T) {
	folder := t.TempDir()
	d := startDaemon(t, serve(t, newsSite(2)), "--warc", folder)
	name := d.begin(&settings{Watch: new(true)})
	d.waitForArticles(name, 2)
	restartWith := func(flags []string) *furrowv1.Crawl {
		d.stop(syscall.SIGTERM)
		d.flags = flags
		d.start()
		return d.get(name)
	}
	usual := d.flags
	lacking := restartWith(usual[:len(usual)-2])
	contains(t, furrow(t, "status", "--server", d.address, "--format", "text").stdout, "restart furrowd with --warc")
	equal(t, "the API shows the folder", strings.Contains(lacking.String(), folder), false)
	again := restartWith(usual)
	equal(t, "it runs", again.GetState() == furrowv1.CrawlState_CRAWL_STATE_RUNNING && again.GetRetryAt() == nil, true)
}

func TestARestoredCrawlWaitsForItsLogin(t *testing.T) {
	site := newsSite(4)
	for path, page := range site {
		site[path] = byRequest(func(r *http.Request) any {
			if r.Header.Get("X-Key") != "member" {
				t.Errorf("%s was asked for without the login", path)
			}
			return page
		})
	}
	w := serve(t, site)
	db, args := crawlArgs(t, w, "--max-pages", "2", "--site-header", "farm.test=X-Key: member")
	furrow(t, args...)
	furrow(t, "update", "--db", db, "--max-pages", "0", "--site-header", "farm.test=Dnt: 1")
	backup := filepath.Join(t.TempDir(), "backup.db")
	furrow(t, "backup", "--db", db, "-o", backup)
	furrow(t, "restore", backup, "--db", db)

	resume := []string{"resume", "--db", db, "--proxy", w.URL}
	contains(t, fails(t, resume...), "waits for the login to farm.test", "Dnt, X-Key")
	furrow(t, "update", "--db", db, "--remove", "site-header=farm.test=DNT", "--site-header", "farm.test=x-key: member")
	contains(t, furrow(t, resume...).stderr, "4 articles")
}

func TestBlocksAndPatternsAddUpAndAreRemovedOneByOne(t *testing.T) {
	w := serve(t, pages{
		"/":                    links("/private/a", "http://banned.test/b"),
		"/private/a":           story("A"),
		"http://banned.test/b": story("B"),
	})
	db, args := crawlArgs(t, w, "--scope", "web", "--block", "banned.test", "--exclude", "/private/")
	furrow(t, args...)
	foundAfter := func(change ...string) string {
		furrow(t, slices.Concat([]string{"update", "--db", db}, change)...)
		return paths(decode[furrowv1.Article](t, furrow(t, "resume", "--db", db, "--proxy", w.URL).stdout))
	}
	equal(t, "after more rules", foundAfter("--block", "ads.test", "--exclude", "/tag/"), "")
	equal(t, "after a removal", foundAfter("--remove", "block=banned.test"), "http://banned.test/b")
	equal(t, "after a reset", foundAfter("--reset", "exclude"), "/private/a")
	contains(t, fails(t, "update", "--db", db, "--remove", "block=banned.test"), "no such rule")
}

func TestARemovedSeedsArticlesKeepTheirLabels(t *testing.T) {
	d := startDaemon(t, serve(t, pages{hostA + "/": links("/a"), hostA + "/a": story("A"), hostB + "/": links()}))
	table := writeFile(t, "s.csv", "URL,Country\n"+hostA+",Kenya\n"+hostB+",Peru\n")
	d.run("crawl", "--topic", "any", "--delay", "0s", "--seeds", table)
	d.run("update", "--remove-seed", hostA)
	d.run("update", "--seeds", writeFile(t, "s.csv", "URL,Country\n"+hostB+",Chile\n"))
	equal(t, "labelled", paths(decode[furrowv1.Article](t, d.run("articles", "--label", "country=Kenya"))), hostA+"/a")
}

func TestOnlyColumnsThatDescribeASourceOrAreNamedReachReaders(t *testing.T) {
	table := writeFile(t, "s.csv", "Name,URL,Password,Notes,Editor\n#1 Post,"+home+",hunter2,owes us,Jo\n")
	_, args := crawlArgs(t, serve(t, newsSite(1)), "--seeds", table, "--label-column", "editor")
	r := furrow(t, args...)
	contains(t, r.stdout, `"labels":{"editor":"Jo","name":"#1 Post"}`)
	contains(t, r.stderr, "did not become labels", "Password, Notes.")
}

func TestRetentionGivenToOneCrawlSparesTheOthers(t *testing.T) {
	db, args := crawlArgs(t, serve(t, newsSite(3)))
	count := func(crawl string) int {
		return strings.Count(furrow(t, "articles", "--db", db, "--crawl", crawl).stdout, "\n")
	}
	furrow(t, append(args, "--name", "archive")...)
	furrow(t, append(args, "--name", "scratch")...)
	eventually(t, "the crawl's own articles are removed", func() bool {
		furrow(t, append(args, "--name", "scratch", "--retain-age", "1ms")...)
		return count("scratch") == 0
	})
	equal(t, "the other crawl's articles", count("archive"), 3)
}

func TestTheDashboardReplacesThePatternsThatItShows(t *testing.T) {
	e := expose(t, serve(t, farmSite()))
	e.crawl("farm", "--exclude", "/old/", "--include", "test")
	b := openTab(t, e.page, "/settings?crawl=farm")
	b.read(`document.querySelector("[name=exclude]").value = "/new/"`)
	b.enter("[name=keywords]", "wheat")
	b.shows("#notice", "Saved")
	s := e.status("farm").GetSettings()
	equal(t, "patterns", strings.Join(slices.Concat(s.GetExclude(), s.GetInclude()), " "), "/new/ test")
}
