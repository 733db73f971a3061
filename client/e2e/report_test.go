package e2e

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"html"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const markup = `<img src=x onerror="document.title='pwned'"> & </svg><script>alert(1)</script>`

// farmSite has a story with markup for a headline, one with a formula, a plain one, and one that is off the topic.
func farmSite() pages {
	farm := func(headline, key string) string {
		return retold(html.EscapeString(headline), strings.Repeat(cattle, 3)+prose(key, 2))
	}
	return pages{
		"/": links("/markup", "/formula", "/plain", "/chess", "/gone"), "/markup": farm(markup, "a"), "/formula": farm("=SUM(A1:A9) cattle", "b"),
		"/plain": farm("Cattle prices rise", "c"), "/chess": retold("A gambit", about(chessWords, "d")),
	}
}

func crawledFarm(t *testing.T) (db string) {
	db = filepath.Join(t.TempDir(), "farm.db")
	furrow(t, "crawl", "--db", db, "--proxy", serve(t, farmSite()).URL, "--seed", home, "--delay", "0s")
	return db
}

func readFile(t testing.TB, path string) string {
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

func TestReportIsOnePageThatLoadsNothing(t *testing.T) {
	db, folder := crawledFarm(t), t.TempDir()
	furrow(t, "report", "--db", db, "-o", folder+"/report.html")
	page, err := goquery.NewDocumentFromReader(strings.NewReader(readFile(t, folder+"/report.html")))
	check(t, err)
	equal(t, "elements that load or run something", page.Find("script, link[rel=stylesheet], iframe, [src]").Length(), 0)
	contains(t, page.Text(), markup, "Cattle prices rise", "farm.test", "Harvest rate", "off topic", "Peak memory")
	contains(t, page.Find("svg text").Text(), "cattle")

	furrow(t, "report", "--db", db, "-o", folder+"/words.svg")
	var cloud struct {
		XMLName xml.Name
		Words   []string `xml:"text"`
	}
	check(t, xml.Unmarshal([]byte(readFile(t, folder+"/words.svg")), &cloud))
	equal(t, "root of the word cloud", cloud.XMLName, xml.Name{Space: "http://www.w3.org/2000/svg", Local: "svg"})
	equal(t, "it has the topic's words and no stop words", slices.Contains(cloud.Words, "cattle") && !slices.Contains(cloud.Words, "the"), true)
	contains(t, fails(t, "report", "--db", db, "--crawl", "other"), "other")
}

func TestExportWritesEveryTableInEveryFormat(t *testing.T) {
	db := crawledFarm(t)
	for what, rows := range map[string]int{"articles": 3, "scores": 3, "usage": 6, "links": 5} {
		export := func(ending string) string {
			path := filepath.Join(t.TempDir(), "out."+ending)
			furrow(t, "export", what, "--db", db, "-o", path)
			return readFile(t, path)
		}
		var list []map[string]any
		check(t, json.Unmarshal([]byte(export("json")), &list))
		equal(t, what+" in JSON", len(list), rows)
		equal(t, what+" in JSON Lines", len(figures(t, export("jsonl"))), rows)
		table, err := csv.NewReader(strings.NewReader(export("csv"))).ReadAll()
		check(t, err)
		equal(t, what+" in CSV", len(table), rows+1)
		for _, cell := range slices.Concat(table...) {
			equal(t, "a cell is a formula: "+cell, strings.HasPrefix(cell, "="), false)
		}
	}
	contains(t, furrow(t, "export", "links", "--db", db).stdout, "source,target", home+"/,"+home+"/chess")
	contains(t, fails(t, "export", "pages", "--db", db), "articles, scores, usage and links")
}

func TestEfficiencyWeighsEachCostAgainstTheCrawlsMaximum(t *testing.T) {
	records := decode[furrowv1.Usage](t, furrow(t, "export", "usage", "--db", crawledFarm(t)).stdout)
	costs := func(u *furrowv1.Usage) []float64 {
		return []float64{u.GetElapsed().AsDuration().Seconds(), u.GetCpu().AsDuration().Seconds(), float64(u.GetMemoryBytes()), float64(u.GetBytesSent() + u.GetBytesReceived())}
	}
	most := make([]float64, 4)
	for _, u := range records {
		for i, cost := range costs(u) {
			most[i] = max(most[i], cost)
		}
		if page, found := farmSite()[strings.TrimPrefix(u.GetUrl(), home)].(string); found {
			equal(t, "bytes received are the page and its headers", u.GetBytesReceived() > int64(len(page)) && u.GetBytesReceived() < int64(len(page))+300, true)
		}
	}
	equal(t, "every cost was measured", slices.Min(most) > 0, true)
	for _, u := range records {
		want := 1.0
		for i, weight := range []float64{0.3, 0.2, 0.3, 0.2} {
			want -= weight * costs(u)[i] / most[i]
		}
		if math.Abs(u.GetEfficiency()-want) > 0.001 {
			t.Errorf("efficiency of %v: want %.3f", u, want)
		}
	}
}
