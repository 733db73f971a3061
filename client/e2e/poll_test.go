package e2e

import (
	"errors"
	"io"
	"syscall"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// retainNothing restarts the coordinator, and waits until retention has removed every article.
func (d *daemon) retainNothing() {
	d.stop(syscall.SIGTERM)
	d.flags = append(d.flags, "--retain-age", "1s")
	d.start()
	eventually(d.t, "the articles are removed", func() bool { return len(d.articles(nil)) == 0 })
}

func TestAPollerThatFindsNothingStaysAheadOfRetention(t *testing.T) {
	d := startDaemon(t, serve(t, pages{"/a": story("A"), "http://busy.test/b": story("B")}))
	poll := func(flags ...string) []*furrowv1.StreamArticlesResponse {
		args := append([]string{"stream", "--server", d.address, "--site", "farm.test"}, flags...)
		return decode[furrowv1.StreamArticlesResponse](t, furrow(t, args...).stdout)
	}
	d.crawl(&settings{Seeds: []string{home + "/a"}})
	first := poll("--consumer", "cron")[0].GetCursor()
	d.crawl(&settings{Seeds: []string{"http://busy.test/b"}})
	equal(t, "lines for a consumer", len(poll("--consumer", "cron")), 0)
	marks := poll("--after", first, "--progress")
	equal(t, "one mark", len(marks) == 1 && marks[0].GetArticle() == nil, true)

	request := &furrowv1.StreamArticlesRequest{After: first, Filter: &furrowv1.ArticleFilter{Site: "farm.test"}}
	stream, err := d.StreamArticles(limited(t), request)
	check(t, err)
	equal(t, "no mark unless it is asked for", errors.Is(errOf(stream.Recv()), io.EOF), true)

	d.retainNothing()
	equal(t, "lines for a consumer", len(poll("--consumer", "cron")), 0)
	equal(t, "lines after the mark", len(poll("--after", marks[0].GetCursor(), "--progress")), 0)
	contains(t, fails(t, "stream", "--server", d.address, "--after", first), "retention has removed")
}

func TestAnotherCrawlsExpiredArticlesDoNotOutdateACursor(t *testing.T) {
	d := startDaemon(t, serve(t, pages{"/a": story("A"), "/b": story("B")}))
	d.crawl(&settings{Name: "quiet", Seeds: []string{home + "/a"}})
	cursor := decode[furrowv1.StreamArticlesResponse](t, furrow(t, "stream", "--server", d.address).stdout)[0].GetCursor()
	d.crawl(&settings{Name: "busy", Seeds: []string{home + "/b"}})
	d.retainNothing()
	poll := []string{"stream", "--server", d.address, "--after", cursor, "--crawl"}
	equal(t, "the quiet crawl's news", furrow(t, append(poll, "quiet")...).stdout, "")
	contains(t, fails(t, append(poll, "busy")...), "retention has removed")
}
