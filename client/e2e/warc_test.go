package e2e

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nlnwa/gowarc/v3"
	"google.golang.org/grpc/codes"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func warcsIn(t testing.TB, folder string) []string {
	files, err := filepath.Glob(filepath.Join(folder, "*.warc.gz"))
	check(t, err)
	return files
}

// imported gives the articles of an import into a new database.
func imported(t testing.TB, args ...string) []*furrowv1.Article {
	t.Helper()
	db := filepath.Join(t.TempDir(), "imported.db")
	furrow(t, append([]string{"import", "--topic", "any", "--db", db}, args...)...)
	return decode[furrowv1.Article](t, furrow(t, "articles", "--db", db).stdout)
}

// capture is a WARC record of a page.
func capture(path, date, html string) string {
	block := "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + html
	return fmt.Sprintf("WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: %s\r\nWARC-Date: %sT12:00:00Z\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n",
		absolute(path), date, len(block), block)
}

func gzippedInChunks(html string) http.HandlerFunc {
	return func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Encoding", "gzip")
		out.Header().Set("Content-Type", "text/html")
		packer := gzip.NewWriter(out)
		_, _ = io.WriteString(packer, html)
		_ = http.NewResponseController(out).Flush() // which makes it chunked
		_ = packer.Close()
	}
}

func firstOfTwo(path string) string {
	return story("In two parts", `<link rel=next href="`+path+`?page=2">`) + `<a rel=next href="` + path + `?page=2">2</a>`
}

// variedSite has stories that take more than one record to get right.
func variedSite() pages {
	feed := `<rss><channel><item><title>Undated</title><link>` + home + `/undated</link><pubDate>Fri, 01 Mar 2024 10:00:00 GMT</pubDate></item>` +
		`<item><title>Locked</title><link>` + home + `/locked</link><description><![CDATA[` + prose("locked", 4) + `]]></description>` +
		`<content:encoded xmlns:content="http://purl.org/rss/1.0/modules/content/"><![CDATA[` + prose("locked", 4) + `]]></content:encoded></item></channel></rss>`
	return pages{
		"/":            links("/packed", "/moved", "/copy", "/long", "/latin", "/cookie", "/missing", "/feed.xml"),
		"/feed.xml":    feed,
		"/undated":     story("Undated"),
		"/locked":      reply(http.StatusForbidden, "no"),
		"/packed":      gzippedInChunks(story("Packed")),
		"/moved":       redirect("/here"),
		"/here":        story("Moved"),
		"/copy":        story("Packed"),
		"/long":        firstOfTwo("/long"),
		"/long?page=2": retold("In two parts", prose("second", 4)),
		"/latin":       reply(http.StatusOK, story("Caf\xe9"), "Content-Type", "text/html; charset=iso-8859-1"),
		"/cookie":      reply(http.StatusOK, story("Members"), "Set-Cookie", "session="+password, "X-Api-Key", password),
	}
}

func withDates(articles []*furrowv1.Article) string {
	var all []string
	for _, a := range articles {
		all = append(all, fmt.Sprintln(a.GetUrl(), a.GetPublishedAt().AsTime(), a.GetPartial(), a.GetTextSource()))
	}
	return essence(articles) + strings.Join(slices.Sorted(slices.Values(all)), "")
}

// responsesIn reads files with another's reader, at its strictest.
func responsesIn(t testing.TB, files []string) (blocks []string) {
	for _, file := range files {
		reader, err := gowarc.NewWarcFileReader(file, 0, gowarc.WithStrictValidation())
		check(t, err)
		for {
			record, err := reader.Next()
			if errors.Is(err, io.EOF) {
				break
			}
			check(t, err)
			equal(t, "version", record.WarcRecord.Version(), gowarc.V1_1)
			raw, err := record.WarcRecord.Block().RawBytes()
			check(t, err)
			block, err := io.ReadAll(raw)
			check(t, err)
			if record.WarcRecord.Type() == gowarc.Response {
				blocks = append(blocks, string(block))
			}
			check(t, record.Close())
		}
		check(t, reader.Close())
	}
	return blocks
}

func TestOurWARCImportsToTheSameArticlesAsItsCrawl(t *testing.T) {
	w, folder := serve(t, variedSite()), filepath.Join(t.TempDir(), "new")
	crawled := decode[furrowv1.Article](t, furrow(t, "crawl", "--topic", "any", "--seed", home, "--proxy", w.URL, "--delay", "0",
		"--concurrency", "1", "--site-header", "farm.test=X-Api-Key: "+password, "--warc", folder, "--warc-size", "3kB").stdout)
	files, requests := warcsIn(t, folder), len(w.requests(""))
	equal(t, "articles of the crawl: "+paths(crawled), len(crawled), 7)
	equal(t, "files are rotated", len(files) > 1, true)
	responses := responsesIn(t, files)
	equal(t, "responses", len(responses), requests)
	equal(t, "a secret is in them", strings.Contains(strings.Join(responses, ""), password), false)
	equal(t, "imported", withDates(imported(t, files...)), withDates(crawled))
	equal(t, "requests", len(w.requests("")), requests)
}

func TestCoordinatorKeepsWhatItsWorkersFetch(t *testing.T) {
	w, nats, folder := serve(t, newsSite(5)), startBroker(t), t.TempDir()
	d := startDaemon(t, alsoServe(t, nil), "--nats", nats.url(), "--warc", folder)
	startWorker(t, w, "--nats", nats.url())
	crawled := d.crawl(&settings{})
	d.stop(syscall.SIGKILL)
	equal(t, "articles", len(crawled), 5)
	equal(t, "imported", essence(imported(t, warcsIn(t, folder)...)), essence(crawled))
}

func TestWARCOfWgetImports(t *testing.T) {
	wget, site := needsProgram(t, "wget"), variedSite()
	delete(site, "/copy")
	site["/"] = links("/packed", "/moved", "/long", "/latin")
	w, folder := serve(t, site), t.TempDir()
	for file, flag := range map[string]string{"a.warc.gz": "--warc-compression", "b.warc": "--no-warc-compression"} {
		succeeds(t, folder, wget, "--no-config", "-rq", "-e", "http_proxy="+w.URL, "-P", t.TempDir(), "--warc-file", file[:1], flag, home)
		articles := imported(t, filepath.Join(folder, file))
		equal(t, "articles of "+file, paths(articles), "/here /latin /long /packed")
		contains(t, essence(articles), "Café", strings.TrimSpace(plain(prose("second", 1))))
	}
}

func TestImportReadsStandardInputAndAPipeAndSaysWhatIsNoWARC(t *testing.T) {
	page := func(path string) string { return writeFile(t, "page.warc", capture(path, "2024-03-01", story(path))) }
	const script = `cat "$1" | "$0" import --topic any - <(cat "$2")`
	run := func(first string) result {
		return finish(launch(t, nil, needsProgram(t, "bash"), "-c", script, filepath.Join(bin, "furrow"), first, page("/b")))
	}
	equal(t, "articles", paths(decode[furrowv1.Article](t, run(page("/a")).stdout)), "/a /b")
	wrong := run(writeFile(t, "page.html", story("A")))
	equal(t, "exit status", wrong.code, 1)
	contains(t, wrong.stderr, "not a WARC file")
}

func TestImportTakesEditsAndStoriesWhoseOtherPagesAreMissing(t *testing.T) {
	d := startDaemon(t, serve(t, nil))
	first := capture("/edited", "2024-03-01", story("Before"))
	file := writeFile(t, "news.warc", first+capture("/long", "2024-03-01", firstOfTwo("/long"))+
		capture("/cut", "2024-03-01", story("Cut"))[:400]+
		capture("/a/amp", "2024-03-01", story("Accelerated", `<link rel=canonical href="/a">`))+
		capture("/edited", "2024-03-02", retold("After", prose("Before", 5))))
	r := furrow(t, "import", file, "--topic", "any", "--server", d.address)
	contains(t, r.stderr, "skipped 1 damaged or truncated record", "all is imported")
	equal(t, "shown", paths(decode[furrowv1.Article](t, r.stdout)), "/a/amp /edited /long")
	d.explains("/long", "DELIVERED", "partial", "was not imported")
	equal(t, "first seen", d.articles(nil)[0].GetFirstSeenAt().AsTime().Format(time.DateOnly), "2024-03-01")
	events := d.events("", true)
	contains(t, events, "UPDATED /edited")

	contains(t, furrow(t, "import", file, "--topic", "any", "--server", d.address).stderr, "known or blocked: 4")
	equal(t, "events after a second import", d.events("", true), events)
	contains(t, fails(t, "import", writeFile(t, "page.html", story("A")), "--server", d.address), "not a WARC file")
	equal(t, "with a budget", len(imported(t, file, "--max-articles", "1")), 1)
}

func TestImportGoesOnAfterAKillAndIsNeverResumedAsACrawl(t *testing.T) {
	const stories = 30
	w := serve(t, nil)
	d := startDaemon(t, w)
	page := func(i int) (url, html string) {
		return fmt.Sprint(home, "/story/", i), story(fmt.Sprint("Story ", i)) + links("/more")
	}
	// begin imports the first n stories, and leaves the call open.
	begin := func(ctx context.Context, n int) {
		stream, err := d.ImportPages(ctx)
		check(t, err)
		check(t, stream.Send(&furrowv1.ImportPagesRequest{Part: &furrowv1.ImportPagesRequest_Settings{Settings: &settings{Topic: "any"}}}))
		check(t, errOf(stream.Recv()))
		for i := range n {
			url, html := page(i)
			sent := &furrowv1.Capture{Url: url, HttpResponse: []byte("HTTP/1.1 200 OK\r\n\r\n" + html)}
			check(t, stream.Send(&furrowv1.ImportPagesRequest{Part: &furrowv1.ImportPagesRequest_Capture{Capture: sent}}))
		}
		d.waitForArticles("any", int64(n))
	}
	ctx, hangUp := context.WithCancel(limited(t))
	begin(ctx, 10)
	hasCode(t, errOf(d.ResumeCrawl(ctx, &furrowv1.ResumeCrawlRequest{Name: "any"})), codes.FailedPrecondition)
	hangUp()
	contains(t, d.wait("any").GetStateDetail(), "cut off")
	begin(limited(t), 20)
	d.stop(syscall.SIGKILL)
	d.start()
	contains(t, d.wait("any").GetStateDetail(), "cut off")

	var records strings.Builder
	for i := range stories {
		url, html := page(i)
		records.WriteString(capture(url, "2024-03-01", html))
	}
	r := furrow(t, "import", writeFile(t, "news.warc", records.String()), "--topic", "any", "--server", d.address)
	contains(t, r.stderr, "known or blocked: 20")
	equal(t, "articles", len(d.articles(&furrowv1.ArticleFilter{IncludeDuplicates: true})), stories)
	equal(t, "requests", len(w.requests("")), 0)
}

// BenchmarkImport holds an import against the crawl that wrote its WARC, and against one that wrote none.
// It counts the CPU of the command, its coordinator and the plugins.
func BenchmarkImport(b *testing.B) {
	const pages = 2000
	cpuOf := func(args ...string) float64 {
		cmd := launch(b, nil, filepath.Join(bin, "furrow"), append(args, "--topic", "agrarian")...)
		r := finish(cmd)
		equal(b, "most pages gave an article: "+r.stderr, strings.Count(r.stdout, "\n") > pages*8/10, true)
		return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() * 1000 / pages
	}
	for b.Loop() {
		w, seeds := loadWeb(b, 200, 0)
		folder := b.TempDir()
		crawl := []string{
			"crawl", "--proxy", w.URL, "--delay", "0", "--max-pages", fmt.Sprint(pages),
			"--seeds", writeFile(b, "seeds.txt", strings.Join(seeds, "\n")),
		}
		b.ReportMetric(cpuOf(crawl...), "crawl-CPU-ms/page")
		b.ReportMetric(cpuOf(append(crawl, "--warc", folder)...), "warc-CPU-ms/page")
		b.ReportMetric(cpuOf(append([]string{"import"}, warcsIn(b, folder)...)...), "import-CPU-ms/page")
	}
}
