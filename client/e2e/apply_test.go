package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// apply returns what the command has shown a person.
func (d *daemon) apply(content string, flags ...string) string {
	d.t.Helper()
	args := []string{"apply", writeFile(d.t, "crawls.yaml", content), "--server", d.address, "--format", "text"}
	return furrow(d.t, append(args, flags...)...).stdout
}

func (d *daemon) exported() string {
	return furrow(d.t, "crawls", "--format", "yaml", "--server", d.address).stdout
}

const farmCrawl = "crawls:\n  - name: farm\n    topic: any\n    delay: 0s\n    since: 52w\n"

func TestAFileIsTheWholeTruthForItsCrawls(t *testing.T) {
	d := startDaemon(t, serve(t, newsSite(4)))
	d.wait(d.begin(&settings{Name: "other", MaxPages: new(int64(1))}))
	first := farmCrawl + "    max-pages: 2\n    seed: [" + home + ", http://gone.test]\n"
	contains(t, d.apply(first), "farm: created and started\n")
	d.wait("farm")
	equal(t, "the second time", d.apply(first), "farm: unchanged\n")

	second := farmCrawl + "    seed: " + home + "\n    exclude: /tag/\n"
	const difference = " changed and started\n  - max-pages: 2\n  - seed: http://gone.test/\n  + exclude: /tag/\n"
	equal(t, "a dry run", d.apply(second, "--dry-run"), "farm: would be"+difference)
	equal(t, "the change", d.apply(second), "farm:"+difference)
	equal(t, "articles", d.wait("farm").GetProgress().GetArticles(), 4)
	equal(t, "the other's budget", d.get("other").GetSettings().GetMaxPages(), 1)

	d.apply(second + "    watch: true\n")
	check(t, errOf(d.PauseCrawl(limited(t), &furrowv1.PauseCrawlRequest{Name: "farm"})))
	equal(t, "a paused crawl", d.apply(second), "farm: changed\n  - watch: true\n")
	equal(t, "its state", d.get("farm").GetState(), furrowv1.CrawlState_CRAWL_STATE_PAUSED)
}

func TestExportedCrawlsHaveNoSecretAndApplyWithoutAChange(t *testing.T) {
	w := serve(t, newsSite(2))
	d := startDaemon(t, w)
	d.wait(d.begin(&settings{
		Name: "farm", TopicFile: "name: x\neverything: true", MaxPages: new(int64(1)),
		SeedLabels: []*furrowv1.SeedLabels{{Seed: home, Labels: map[string]string{"country": "Kenya"}}},
		Sites:      []*furrowv1.SiteRule{{Domain: "farm.test", Headers: map[string]string{"X-Key": "hunter2"}}},
	}))
	file := d.exported()
	equal(t, "a secret is in "+file, strings.Contains(file, "hunter2"), false)
	equal(t, "the round trip", d.apply(file), "farm: unchanged\n")

	d.apply(strings.Replace(file, "    max-pages: 1\n", "", 1))
	d.wait("farm")
	equal(t, "the key", w.requests("/story/")[0].header.Get("X-Key"), "hunter2")
	equal(t, "the label", d.articles(nil)[0].GetLabels()["country"], "Kenya")
}

func TestAMistakeInTheLastCrawlChangesNothing(t *testing.T) {
	d := startDaemon(t, serve(t, newsSite(1)))
	const seeded = farmCrawl + "    seed: " + home + "\n"
	d.apply(seeded + "  - {name: ended, seed: " + home + "}")
	check(t, errOf(d.CancelCrawl(limited(t), &furrowv1.CancelCrawlRequest{Name: "ended"})))
	before := d.exported()
	const last = "name: last\n    seed:\n      - " + home + "\n"
	for crawl, want := range map[string]string{
		last + "      - ftp://farm.test":            `line 12: seed: "ftp://farm.test"`,
		last + "    exclude:\n    - a\n    - (":     "line 14: exclude: ",
		last + "    topic: |\n      turms: [a]":     "line 12: topic: unusable topic: line 1",
		last + "    strategy: best":                 "line 12: strategy: ",
		last + "    site-header: farm.test=hunter2": "line 12: site-header: the crawl has no such field stored",
		"name: last\n    keywords: rye":             "line 9: seed: the topic has none of its own",
		"name: farm":                                `line 9: name: "farm" is given to an earlier crawl`,
		"name: ended\n    seed: " + home + "/2":     `line 9: crawl "ended" is cancelled`,
	} {
		file := writeFile(t, "crawls.yaml", seeded+"    max-pages: 9\n  - {name: new, seed: "+home+"}\n  - "+crawl)
		contains(t, fails(t, "apply", file, "--server", d.address), "crawls.yaml: "+want)
	}
	equal(t, "the crawls", d.exported(), before)
}

func TestApplyWithoutFurrowdQueuesItsCrawls(t *testing.T) {
	w := serve(t, newsSite(2))
	file := writeFile(t, "crawls.yaml", farmCrawl+"    seeds: sites.csv\n")
	check(t, os.WriteFile(filepath.Join(filepath.Dir(file), "sites.csv"), []byte("url,country\n"+home+",Kenya\n"), 0o600))
	db := filepath.Join(t.TempDir(), "x.db")
	furrow(t, "apply", file, "--db", db, "--dry-run")
	equal(t, "a dry run has made a database", errOf(os.Stat(db)) == nil, false)

	contains(t, furrow(t, "apply", file, "--db", db, "--proxy", w.URL).stderr, "`furrow resume farm`")
	crawl := decode[furrowv1.Crawl](t, furrow(t, "crawls", "--db", db).stdout)[0]
	equal(t, "state and seeds", fmt.Sprint(crawl.GetStateDetail(), crawl.GetSettings().GetSeeds()), "queued["+home+"/]")
	equal(t, "requests", len(w.requests("")), 0)
	contains(t, fails(t, "resume", "--db", db), "--proxy")

	d := startDaemon(t, w, "--db", db)
	equal(t, "articles", d.wait("farm").GetProgress().GetArticles(), 2)
}

func TestAMistakeInAFileShowsNoValueOfTheEnvironment(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		`site-header: "Authorization:${KEY}"`,
		`site-header: "Authorization: Basic hunter2=="`,
		`site-cookies: "a.test=id=${KEY}"`,
		`seed-search: "htp://s.test/?key=${KEY}&q={query}"`,
	} {
		folder := t.TempDir()
		cmd := command(t, "furrow", "apply", "-", "--dry-run", "--db", filepath.Join(folder, "x.db"))
		cmd.Stdin = strings.NewReader("crawls:\n  - name: a\n    seed: a.test\n    " + line)
		cmd.Env = append(cmd.Environ(), "KEY=hunter2==")
		r := finish(cmd)
		if r.code != 1 || !strings.Contains(r.stderr, "line 4") || strings.Contains(r.stderr, "hunter2") {
			t.Errorf("%s: exit status %d, %s", line, r.code, r.stderr)
		}
	}
}
