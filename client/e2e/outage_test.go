package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// flaky is a plugin behind a script, which obeys the files that a test puts beside it.
type flaky struct {
	t      *testing.T
	folder string
}

func newFlaky(t *testing.T, plugin string) flaky {
	const script = `#!/bin/sh
cd "$(dirname "$0")"
[ -e broken ] && exit 1
[ -e slow ] && touch starting && exec sleep 60
echo $$ > pid.new && mv pid.new pid
exec '%s'
`
	f := flaky{t, t.TempDir()}
	check(t, os.WriteFile(f.path("plugin"), fmt.Appendf(nil, script, filepath.Join(pluginDir, plugin)), 0o755))
	return f
}

func (f flaky) path(name string) string { return filepath.Join(f.folder, name) }

func (f flaky) set(name string) { check(f.t, os.WriteFile(f.path(name), nil, 0o600)) }

func (f flaky) unset(name string) { check(f.t, os.Remove(f.path(name))) }

func (f flaky) pid() int {
	pid, err := strconv.Atoi(strings.TrimSpace(readFile(f.t, f.path("pid"))))
	check(f.t, err)
	return pid
}

func (f flaky) kill() { check(f.t, syscall.Kill(f.pid(), syscall.SIGKILL)) }

func slowWatch() *settings {
	s := watching(time.Hour, time.Hour)
	s.Delay = ms(50)
	return s
}

func TestAWatchOutlivesAPluginThatCannotStart(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"classifier", "scorer"} {
		t.Run(kind, func(t *testing.T) {
			plugin := newFlaky(t, "test-"+kind)
			d := startDaemon(t, serve(t, endless()), "--"+kind, plugin.path("plugin"))
			name := d.begin(slowWatch())
			d.waitForArticles(name, 2)
			plugin.set("broken")
			plugin.kill()
			for range 2 {
				eventually(t, "a retry is planned", func() bool { return d.get(name).GetRetryAt() != nil })
				crawl := d.get(name)
				equal(t, "state", crawl.GetState(), furrowv1.CrawlState_CRAWL_STATE_RUNNING)
				contains(t, strings.Join(crawl.GetWarnings(), "\n"), "failed its handshake", "tries again by itself")
				d.stop(syscall.SIGTERM)
				d.start()
			}
			plugin.unset("broken")
			d.waitForArticles(name, d.get(name).GetProgress().GetArticles()+3)
			equal(t, "warnings", len(d.get(name).GetWarnings()), 0)
		})
	}
}

func TestPausingAWatchCallsOffItsRetry(t *testing.T) {
	plugin := newFlaky(t, "test-classifier")
	d := startDaemon(t, serve(t, endless()), "--classifier", plugin.path("plugin"))
	name := d.begin(slowWatch())
	plugin.set("broken")
	plugin.kill()
	eventually(t, "a retry is planned", func() bool { return d.get(name).GetRetryAt() != nil })
	reply, err := d.PauseCrawl(limited(t), &furrowv1.PauseCrawlRequest{Name: name})
	check(t, err)
	equal(t, "detail", reply.GetCrawl().GetStateDetail(), "paused on request")
	equal(t, "a retry is planned", reply.GetCrawl().GetRetryAt() != nil, false)
}

func TestSigtermDuringStartUpLeavesCrawlsToTheNextCoordinator(t *testing.T) {
	plugin := newFlaky(t, "test-classifier")
	d := startDaemon(t, serve(t, endless()), "--classifier", plugin.path("plugin"))
	names := []string{d.begin(&settings{Name: "once", Delay: ms(50)}), d.begin(slowWatch())}
	d.stop(syscall.SIGTERM)

	plugin.set("slow")
	starting := launch(t, nil, filepath.Join(bin, "furrowd"), d.flags...)
	eventually(t, "it is starting a plugin", func() bool {
		_, err := os.Stat(plugin.path("starting"))
		return err == nil
	})
	halt(starting, syscall.SIGTERM)
	plugin.unset("slow")
	d.start()
	for _, name := range names {
		d.waitForArticles(name, d.get(name).GetProgress().GetArticles()+1)
	}
}

func TestAnInterruptedCrawlIsNotCalledRunningByAnUpdate(t *testing.T) {
	d := startDaemon(t, serve(t, endless()))
	name := d.begin(slowWatch())
	d.stop(syscall.SIGKILL)
	contains(t, furrow(t, "update", name, "--delay", "1s", "--db", d.db).stdout, "CRAWL_STATE_PAUSED", "interrupted")
}

func TestAPagePastTheExtractorsLimitIsTooLarge(t *testing.T) {
	d := startDaemon(t, serve(t, pages{"/": "<table>" + strings.Repeat("<tr><td>1<td>2<td>3", 200_000)}))
	d.crawl(&settings{})
	d.explains("/", "TOO_LARGE", "too large to extract")
}

func TestAnIdleWatchStopsItsPluginsAndTheScorerForgetsNothing(t *testing.T) {
	plugin := newFlaky(t, "test-scorer")
	d := startDaemon(t, serve(t, pages{"/": links("/a"), "/a": story("A"), "/b": story("B")}), "--scorer", plugin.path("plugin"))
	name := d.begin(watching(time.Hour, time.Hour))
	d.waitForArticles(name, 1)
	eventually(t, "the scorer is stopped", func() bool { return syscall.Kill(plugin.pid(), 0) != nil })
	d.begin(&settings{Seeds: []string{home + "/b"}})
	d.waitForArticles(name, 2)
	part := d.articles(nil)[1].GetScoreBreakdown()[0]
	equal(t, "what it knows", fmt.Sprint(part.GetLabel(), " of ", part.GetPoints()), "restored 1 of 2")
}

func TestARestartStartsNoPluginOfAnIdleWatchUntilItHasWork(t *testing.T) {
	plugin := newFlaky(t, "test-scorer")
	w := serve(t, pages{"/": links("/a"), "/a": story("A"), "/b": story("B")})
	d := startDaemon(t, w, "--scorer", plugin.path("plugin"))
	name := d.begin(watching(time.Hour, time.Hour))
	d.waitForArticles(name, 1)
	eventually(t, "the watch is idle", func() bool { return syscall.Kill(plugin.pid(), 0) != nil })
	d.stop(syscall.SIGTERM)

	plugin.unset("pid")
	d.start()
	equal(t, "state", d.get(name).GetState(), furrowv1.CrawlState_CRAWL_STATE_RUNNING)
	equal(t, "its scorer", d.get(name).GetPlugins()[2].GetName(), "test-scorer")
	_, err := os.Stat(plugin.path("pid"))
	equal(t, "the scorer was started", err == nil, false)

	d.begin(&settings{Seeds: []string{home + "/b"}})
	d.waitForArticles(name, 2)
	part := d.articles(nil)[1].GetScoreBreakdown()[0]
	equal(t, "what it knows", fmt.Sprint(part.GetLabel(), " of ", part.GetPoints()), "restored 1 of 2")
}

func TestAMarkReachesAResumedWatchThatHasNotStartedItsPlugins(t *testing.T) {
	d := startDaemon(t, serve(t, pages{"/": links("/a"), "/a": story("A")}))
	name := d.begin(watching(time.Hour, time.Hour))
	d.waitForArticles(name, 1)
	mark := func(request *furrowv1.MarkArticlesRequest) *furrowv1.MarkArticlesResponse {
		d.stop(syscall.SIGTERM)
		d.start()
		reply, err := d.MarkArticles(limited(t), request)
		check(t, err)
		return reply
	}
	urls := []string{home + "/a"}
	equal(t, "retracted", mark(&furrowv1.MarkArticlesRequest{Crawl: name, Irrelevant: urls}).GetRetracted(), 1)
	equal(t, "added", mark(&furrowv1.MarkArticlesRequest{Crawl: name, Relevant: urls}).GetAdded(), 1)
	equal(t, "state", d.get(name).GetState(), furrowv1.CrawlState_CRAWL_STATE_RUNNING)
}
