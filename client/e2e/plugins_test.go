package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"google.golang.org/grpc/codes"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestSwapInMidCrawlLosesNoPage(t *testing.T) {
	w := serve(t, endless())
	d := startDaemon(t, w)
	name := d.begin(&settings{Delay: ms(30)})
	d.waitForArticles(name, 3)
	contains(t, fails(t, "plugins", "swap", "classifier", "broken", "--server", d.address), "failed its handshake")
	contains(t, fails(t, "plugins", "swap", "classifier", "test-scorer", "--server", d.address), "is no classifier")
	before := d.get(name).GetProgress().GetArticles() + 2
	d.waitForArticles(name, before)
	furrow(t, "plugins", "swap", "classifier", "test-classifier", "--db", d.db)
	d.pauseAfter(name, 20)

	var by string
	for _, article := range d.articles(nil) {
		by += map[string]string{"furrow-classifier": "s", "test-classifier": "t"}[article.GetPlugins()[1].GetName()]
	}
	stock := strings.Count(by, "s")
	equal(t, "classifiers in order", by, strings.Repeat("s", stock)+strings.Repeat("t", len(by)-stock))
	equal(t, "the old one served through failed swaps, and the new one took over", int64(stock) >= before && stock < len(by), true)
	equal(t, "requests, one for each article", w.fetches(), len(by))
}

// troubledSite has ten good stories on hosts of their own, and one that gives the test plugin an order.
func troubledSite(t *testing.T, order string) (site pages, meetings func() int) {
	folder, err := os.MkdirTemp("", "journal")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	journal := filepath.Join(folder, "j")
	site, hrefs := pages{"/trouble": story("Please " + order + " in " + journal)}, []string{"/trouble"}
	for i := range 10 {
		hrefs = append(hrefs, fmt.Sprintf("http://host%d.farm.test/", i))
		site[hrefs[i+1]] = story(hrefs[i+1])
	}
	site["/"] = links(hrefs...)
	return site, func() int {
		text, _ := os.ReadFile(journal)
		return len(text)
	}
}

func TestPluginTrouble(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"classifier", "scorer"} {
		for _, c := range []struct {
			order, reason, detail string
			articles, meetings    int
		}{
			{"crash once", "DELIVERED", "", 11, 2},
			{"hang once", "DELIVERED", "", 11, 2},
			{"crash", "PLUGIN_FAILED", "crashed on this page 3 times", 10, 3},
			{"hang", "PLUGIN_FAILED", "hung on this page 3 times", 10, 3},
			{"refuse", "PLUGIN_FAILED", "refused as asked", 10, 1},
		} {
			t.Run(kind+" "+c.order, func(t *testing.T) {
				site, meetings := troubledSite(t, c.order)
				w := serve(t, site)
				d := startDaemon(t, w, "--plugin-timeout", "2s", "--"+kind, filepath.Join(pluginDir, "test-"+kind))
				equal(t, "articles", len(d.crawl(&settings{})), c.articles)
				d.explains("/trouble", c.reason, c.detail)
				equal(t, "tries", meetings(), c.meetings)
				equal(t, "requests", w.fetches(), 12)
			})
		}
	}
}

func TestPageSetAsideIsTriedAgainWithANewPlugin(t *testing.T) {
	site, _ := troubledSite(t, "refuse")
	d := startDaemon(t, serve(t, site))
	d.crawl(&settings{Classifier: new("test-classifier")})
	equal(t, "articles", len(d.crawl(&settings{Classifier: new("")})), 11)
}

func TestScorerKeepsWhatItLearntThroughRestartsKillsAndSwaps(t *testing.T) {
	d := startDaemon(t, serve(t, endless()))
	d.crawl(&settings{Scorer: new("test-scorer"), MaxArticles: new(int64(5))})
	name := d.begin(&settings{MaxArticles: new(int64(0)), Delay: ms(20)})
	d.waitForArticles(name, 10)
	d.stop(syscall.SIGKILL)
	d.start()
	d.waitForArticles(name, 20)
	check(t, errOf(d.SwapPlugin(limited(t), &furrowv1.SwapPluginRequest{Crawl: name, Kind: furrowv1.PluginKind_PLUGIN_KIND_SCORER, Plugin: "other-scorer"})))
	d.pauseAfter(name, 20)
	articles := d.articles(nil)
	for i, article := range articles {
		equal(t, "hits that the scorer knew of", article.GetScore(), float64(i+1))
	}
	equal(t, "after a clean stop", articles[5].GetScoreBreakdown()[0].GetLabel(), "restored 5")
	last := articles[len(articles)-1]
	equal(t, "another scorer", last.GetPlugins()[2].GetName()+" "+last.GetScoreBreakdown()[0].GetLabel(), "other-scorer restored 0")
}

func TestClientCannotMakeTheServerRunAPath(t *testing.T) {
	d, ctx := startDaemon(t, serve(t, newsSite(1))), limited(t)
	name := d.begin(&settings{})
	outside := filepath.Join(bin, "furrow-classifier")
	for _, plugin := range []string{outside, "../bin/furrow-classifier", "./test-classifier", "..", "sh"} {
		hasCode(t, errOf(d.SwapPlugin(ctx, &furrowv1.SwapPluginRequest{Crawl: name, Kind: furrowv1.PluginKind_PLUGIN_KIND_CLASSIFIER, Plugin: plugin})), codes.InvalidArgument, "plugin:")
		hasCode(t, errOf(d.Classify(ctx, &furrowv1.ClassifyRequest{Classifier: plugin})), codes.InvalidArgument, "classifier:")
		hasCode(t, errOf(d.UpdateCrawl(ctx, &furrowv1.UpdateCrawlRequest{Name: name, Settings: &settings{Scorer: &plugin}})), codes.InvalidArgument, "scorer:")
	}
	contains(t, fails(t, "crawl", "--server", d.address, "--classifier", outside), "--classifier", "give it to furrowd")
}

func TestPluginsAreListedWithTheirKinds(t *testing.T) {
	d := startDaemon(t, serve(t, pages{}))
	contains(t, furrow(t, "plugins", "--server", d.address, "--format", "text").stdout,
		"extractor: furrow-extractor", "default", "scorer: other-scorer 9", "broken failed its handshake")
}

func TestStockPluginServesUnderAnotherName(t *testing.T) {
	renamed := filepath.Join(t.TempDir(), "ranker")
	check(t, os.Symlink(filepath.Join(bin, "furrow-scorer"), renamed))
	d := startDaemon(t, serve(t, endless()), "--scorer", renamed)
	d.waitForArticles(d.begin(&settings{Delay: ms(30)}), 1)
	equal(t, "scorer", d.articles(nil)[0].GetPlugins()[2].GetName(), "furrow-scorer")
}
