package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestEvalMeasuresACrawlAgainstAList(t *testing.T) {
	w := serve(t, pages{
		"/":          links("/right", "/old", "/wrong", "/missed", "/copy"),
		"/right":     retold("Right", about(beeWords, "right")),
		"/copy":      retold("Right", about(beeWords, "right")),
		"/old":       redirect("/new"),
		"/new":       retold("New", about(beeWords, "new")),
		"/wrong":     retold("Wrong", about(beeWords, "wrong")),
		"/missed":    story("Missed"),
		"/unreached": story("Unreached"),
	})
	db := filepath.Join(t.TempDir(), "db")
	furrow(t, "crawl", "--db", db, "--keywords", "honey, hive", "--strategy", "bfs", "--seed", home, "--proxy", w.URL, "--delay", "0s")

	list := "Title;URL\r\n"
	for _, path := range []string{"/right", "/right?utm_source=mail#top", "/copy", "/old", "/new", "/missed", "/unreached"} {
		list += "A story;" + home + path + "\r\n"
	}
	relevant := writeFile(t, "relevant.csv", "\uFEFF"+list)
	hasFigures(t, figures(t, furrow(t, "eval", "--db", db, "--relevant", relevant).stdout)[0],
		"crawl=honey pages=7 articles=3 relevant=5 fetched=3 delivered=3 precision=0.667 recall=0.6 harvest_rate=0.429")
	equal(t, "CSV", furrow(t, "eval", "honey", "--db", db, "--relevant", relevant, "--format", "csv").stdout,
		"crawl,pages,articles,relevant,fetched,delivered,precision,recall,harvest_rate\nhoney,7,3,5,3,3,0.667,0.600,0.429\n")

	own := writeFile(t, "own.jsonl", furrow(t, "articles", "--db", db).stdout)
	hasFigures(t, figures(t, furrow(t, "eval", "--db", db, "--relevant", own).stdout)[0], "precision=1 recall=1")
	contains(t, furrow(t, "eval", "--db", db, "--relevant", writeFile(t, "other.txt", "farm.test/right")).stderr, "met none")
	contains(t, fails(t, "eval", "--db", db), "--relevant")
	contains(t, fails(t, "eval", "nope", "--db", db, "--relevant", relevant), "furrow crawls")
}

// mixedSite lists six stories on chess before three on bees.
func mixedSite() pages {
	site, front := pages{}, "<!doctype html><ul>"
	for i := range 9 {
		path, words, headline := fmt.Sprint("/story/", i), chessWords, fmt.Sprint("Champion wins another long match ", i)
		if i >= 6 {
			words, headline = beeWords, fmt.Sprint("Honey flows early in valley ", i)
		}
		site[path], front = retold(headline, about(words, path)), front+fmt.Sprintf("<li><a href=%s>%s</a>", path, headline)
	}
	site["/"] = front
	return site
}

func TestCompareGivesEachStrategyTheSameBudget(t *testing.T) {
	w := serve(t, mixedSite())
	compare := func(more ...string) []string {
		return append([]string{"compare", "--keywords", "honey", "--seed", home, "--proxy", w.URL, "--delay", "0s"}, more...)
	}
	rows := figures(t, furrow(t, compare("--max-pages", "4")...).stdout)
	equal(t, "rows", len(rows), 3)
	hasFigures(t, rows[0], "strategy=focused pages=4 hits=3 harvest_rate=0.75 sites=1")
	hasFigures(t, rows[1], "strategy=best-first pages=4 hits=3")
	hasFigures(t, rows[2], "strategy=bfs pages=4 hits=0 harvest_rate=0 sites=0")
	equal(t, "time is measured", rows[0]["seconds"].(float64) > 0, true)
	equal(t, "requests", w.fetches(), 12)

	contains(t, fails(t, compare()...), "--max-pages")
	contains(t, fails(t, compare("--max-pages", "4", "--strategies", "bfs,best")...), `"best"`, "best-first")
	contains(t, fails(t, compare("--max-pages", "4", "--strategy", "bfs")...), "--strategies")
	equal(t, "requests after mistakes", w.fetches(), 12)

	db, relevant := filepath.Join(t.TempDir(), "db"), writeFile(t, "relevant.txt", home+"/story/0\n"+home+"/story/8\n")
	kept := compare("--max-pages", "4", "--strategies", "focused, dfs", "--db", db, "--relevant", relevant, "--format", "text")
	table := strings.Join(strings.Fields(furrow(t, kept...).stdout), " ")
	contains(t, table, "strategy pages hits harvest rate sites seconds precision recall", "focused 4 1 0.250 1", "0.333 0.500", "dfs 4 1 0.250 0")
	equal(t, "kept articles", len(decode[furrowv1.Article](t, furrow(t, "articles", "--db", db, "--crawl", "compare-focused").stdout)), 3)
	contains(t, fails(t, kept...), "compare-focused exists", "--name")
}
