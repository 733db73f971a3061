package e2e

import (
	"path/filepath"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func hives() pages {
	return pages{
		"/":      links("/bees", "/mites", "/chess"),
		"/bees":  retold("A", about(beeWords, "a")),
		"/mites": retold("B", about(beeWords+" varroa", "b")),
		"/chess": retold("C", about(chessWords, "c")),
	}
}

func TestMatchIsATopicAloneAndAConditionBesideOne(t *testing.T) {
	w := serve(t, hives())
	crawl := func(args ...string) string {
		args = append([]string{"crawl", "--seed", home, "--proxy", w.URL, "--delay", "0s"}, args...)
		return paths(decode[furrowv1.Article](t, furrow(t, args...).stdout))
	}
	equal(t, "alone", crawl("--match", "(honey OR gambit) NOT varroa"), "/bees /chess")
	equal(t, "with keywords", crawl("--keywords", "honey", "--match", "-varroa"), "/bees")
	equal(t, "in a file", crawl("--topic", writeFile(t, "t.yaml", "terms: [honey]\nmatch: varr*")), "/mites")
	contains(t, fails(t, "crawl", "--match", "(honey", "--seed", home), "--match", "bracket")
	contains(t, fails(t, "crawl", "--keywords", "honey, -varroa", "--seed", home), "--keywords", "--match")
}

func TestMatchFiltersOneCrawlForManyReaders(t *testing.T) {
	w, db := serve(t, hives()), filepath.Join(t.TempDir(), "db")
	furrow(t, "crawl", "--topic", "any", "--seed", home, "--proxy", w.URL, "--delay", "0s", "--db", db)
	listed := furrow(t, "articles", "--db", db, "--match", "honey -varroa")
	equal(t, "articles", paths(decode[furrowv1.Article](t, listed.stdout)), "/bees")
	streamed := decode[furrowv1.StreamArticlesResponse](t, furrow(t, "stream", "--db", db, "--match", "rook").stdout)
	equal(t, "messages", len(streamed), 1)
	equal(t, "streamed", streamed[0].GetArticle().GetUrl(), home+"/chess")
	contains(t, fails(t, "stream", "--db", db, "--match", "honey OR"), "--match", "something after")
}

func TestAClassifierThatWouldIgnoreAMatchIsRefused(t *testing.T) {
	d := startDaemon(t, serve(t, hives()))
	complaint := fails(t, "crawl", "--server", d.address, "--seed", home,
		"--match", "honey", "--classifier", "test-classifier")
	contains(t, complaint, "would ignore the match")
}
