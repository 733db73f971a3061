// Package e2e tests the built programs from outside, against webs on loopback.
package e2e

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const patience = 5 * time.Minute

// bin holds the programs, and pluginDir the test plugins.
var bin, pluginDir string

func TestMain(m *testing.M) {
	must := func(err error) {
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
	if flag.Parse(); testing.Short() {
		return // these tests build the programs, and take minutes
	}
	must(flag.Set("test.parallel", "6")) // the tests mostly wait
	folder, err := os.MkdirTemp("", "furrow-e2e")
	must(err)
	bin, pluginDir = filepath.Join(folder, "bin"), filepath.Join(folder, "plugins")
	build := exec.Command("go", "build", raceFlag(), "-o", bin+"/", "../cmd/furrow", "../../server/cmd/furrowd",
		"../../plugins/cmd/furrow-classifier", "../../plugins/internal/testplugin")
	build.Stderr = os.Stderr
	must(build.Run())
	for _, name := range []string{"furrow-extractor", "furrow-scorer"} { // as the Makefile does
		must(os.Link(filepath.Join(bin, "furrow-classifier"), filepath.Join(bin, name)))
	}
	must(os.Mkdir(pluginDir, 0o755))
	for _, name := range []string{"test-classifier", "test-scorer", "other-scorer", "sloppy-classifier", "impure-classifier"} {
		must(os.Link(filepath.Join(bin, "testplugin"), filepath.Join(pluginDir, name)))
	}
	must(os.WriteFile(filepath.Join(pluginDir, "broken"), []byte("#!/bin/sh\necho hello\n"), 0o755))
	// A request that missed its test's proxy must still not leave the machine.
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY"} {
		must(os.Setenv(name, "http://127.0.0.1:0"))
	}
	must(os.Setenv("NO_PROXY", "127.0.0.1"))
	must(os.Setenv("FURROW_MODEL", "off")) // a test that needs it asks modeltest
	must(logRacesIn(folder))
	code := m.Run()
	races := loggedRaces(folder)
	must(os.RemoveAll(folder))
	must(races)
	os.Exit(code)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %q", part, text)
		}
	}
}

func hasCode(t testing.TB, err error, code codes.Code, parts ...string) {
	t.Helper()
	equal(t, fmt.Sprintf("code of %v", err), status.Code(err), code)
	contains(t, status.Convert(err).Message(), parts...)
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func limited(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// result is what a command did.
type result struct {
	stdout, stderr string
	code           int
}

func command(t testing.TB, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(limited(t), filepath.Join(bin, program), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &bytes.Buffer{}, &bytes.Buffer{}
	return cmd
}

func finish(cmd *exec.Cmd) result {
	if cmd.Process == nil {
		_ = cmd.Start()
	}
	_ = cmd.Wait()
	return result{fmt.Sprint(cmd.Stdout), fmt.Sprint(cmd.Stderr), cmd.ProcessState.ExitCode()}
}

// furrow runs the CLI and expects it to succeed.
func furrow(t testing.TB, args ...string) result {
	t.Helper()
	r := finish(command(t, "furrow", args...))
	if r.code != 0 {
		t.Fatalf("furrow %v: exit %d: %s", args, r.code, r.stderr)
	}
	return r
}

// fails runs the CLI and returns its complaint.
func fails(t testing.TB, args ...string) string {
	t.Helper()
	r := finish(command(t, "furrow", args...))
	equal(t, fmt.Sprint("exit status of ", args), r.code, 1)
	return r.stderr
}

func decode[T any, P interface {
	*T
	proto.Message
}](t testing.TB, lines string) (all []P) {
	t.Helper()
	for line := range strings.Lines(lines) {
		item := P(new(T))
		check(t, protojson.Unmarshal([]byte(line), item))
		all = append(all, item)
	}
	return all
}

func paths(articles []*furrowv1.Article) string {
	var all []string
	for _, article := range articles {
		all = append(all, strings.TrimPrefix(article.GetUrl(), home))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

// daemon is a furrowd with a client.
type daemon struct {
	*client.Client
	t           testing.TB
	db, address string
	flags       []string
	process     *exec.Cmd
}

func startDaemon(t testing.TB, w *web, flags ...string) *daemon {
	sockets, err := os.MkdirTemp("", "sock") // a test's own folder can be too long a path for a socket
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(sockets) })
	d := &daemon{t: t, db: filepath.Join(t.TempDir(), "test.db"), address: "unix:" + filepath.Join(sockets, "s")}
	d.flags = append([]string{"--db", d.db, "--listen", d.address, "--plugin-dir", pluginDir, "--proxy", w.URL}, flags...)
	d.Client, err = client.New(d.address)
	check(t, err)
	d.start()
	t.Cleanup(func() {
		_ = d.Close()
		d.stop(syscall.SIGTERM)
	})
	return d
}

func (d *daemon) start() {
	d.process = exec.Command(filepath.Join(bin, "furrowd"), d.flags...)
	d.process.Stderr = &transcript{}
	check(d.t, d.process.Start())
	eventually(d.t, "furrowd answers", func() bool {
		_, err := d.ListCrawls(d.t.Context(), &furrowv1.ListCrawlsRequest{})
		return err == nil
	})
}

func (d *daemon) stop(signal syscall.Signal) result {
	return halt(d.process, signal)
}

// begin starts a crawl, by default of every article on the home site and without delay.
func (d *daemon) begin(settings *furrowv1.CrawlSettings) string {
	d.t.Helper()
	s := proto.CloneOf(settings)
	if s.Seeds == nil {
		s.Seeds = []string{home}
	}
	if s.Topic == "" && s.TopicFile == "" {
		s.Topic = "any"
	}
	if s.Delay == nil {
		s.Delay = durationpb.New(0)
	}
	reply, err := d.StartCrawl(limited(d.t), s)
	check(d.t, err)
	return reply.GetCrawl().GetName()
}

// wait returns a crawl once it has stopped.
func (d *daemon) wait(name string) (crawl *furrowv1.Crawl) {
	d.t.Helper()
	eventually(d.t, name+" stops", func() bool {
		crawl = d.get(name)
		return crawl.GetState() != furrowv1.CrawlState_CRAWL_STATE_RUNNING
	})
	return crawl
}

func (d *daemon) get(name string) *furrowv1.Crawl {
	d.t.Helper()
	reply, err := d.GetCrawl(d.t.Context(), &furrowv1.GetCrawlRequest{Name: name})
	check(d.t, err)
	return reply.GetCrawl()
}

func (d *daemon) waitForArticles(name string, n int64) {
	d.t.Helper()
	eventually(d.t, fmt.Sprint(n, " articles are stored"), func() bool { return d.get(name).GetProgress().GetArticles() >= n })
}

// pauseAfter lets an endless crawl store at least n more articles.
func (d *daemon) pauseAfter(name string, n int64) {
	d.t.Helper()
	d.waitForArticles(name, d.get(name).GetProgress().GetArticles()+n)
	_, err := d.PauseCrawl(limited(d.t), &furrowv1.PauseCrawlRequest{Name: name})
	check(d.t, err)
}

// crawl runs a crawl to its end and returns its articles.
func (d *daemon) crawl(settings *furrowv1.CrawlSettings) []*furrowv1.Article {
	d.t.Helper()
	name := d.begin(settings)
	if crawl := d.wait(name); crawl.GetState() != furrowv1.CrawlState_CRAWL_STATE_FINISHED {
		d.t.Fatalf("the crawl is %v: %s", crawl.GetState(), crawl.GetStateDetail())
	}
	return d.articles(&furrowv1.ArticleFilter{Crawl: name})
}

func (d *daemon) articles(filter *furrowv1.ArticleFilter) (all []*furrowv1.Article) {
	d.t.Helper()
	for article, err := range d.Articles(limited(d.t), filter) {
		check(d.t, err)
		all = append(all, article)
	}
	return all
}

func (d *daemon) update(name string, settings *furrowv1.CrawlSettings) {
	d.t.Helper()
	_, err := d.UpdateCrawl(limited(d.t), &furrowv1.UpdateCrawlRequest{Name: name, Settings: settings})
	check(d.t, err)
}

// explains checks the reason of an address in the first crawl.
func (d *daemon) explains(url, reason string, details ...string) *furrowv1.Explanation {
	d.t.Helper()
	reply, err := d.ExplainUrl(limited(d.t), &furrowv1.ExplainUrlRequest{Url: absolute(url)})
	check(d.t, err)
	explanation := reply.GetExplanations()[0]
	equal(d.t, "reason for "+url[:min(len(url), 80)], explanation.GetReason().String(), "REASON_"+reason)
	contains(d.t, explanation.GetDetail(), details...)
	return explanation
}
