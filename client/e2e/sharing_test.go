package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func launchFurrow(t *testing.T, args ...string) *exec.Cmd {
	return launch(t, nil, filepath.Join(bin, "furrow"), args...)
}

func printsLines(t *testing.T, cmd *exec.Cmd, n int) {
	t.Helper()
	eventually(t, fmt.Sprint(cmd.Args[1], " has printed ", n, " lines"), func() bool {
		return strings.Count(fmt.Sprint(cmd.Stdout), "\n") >= n
	})
}

func TestCommandsOnOneDatabaseAllSucceed(t *testing.T) {
	db, crawl := crawlArgs(t, serve(t, newsSite(20)))
	furrow(t, crawl...)
	for range 2 {
		commands := []*exec.Cmd{
			command(t, "furrow", append(crawl, "--name", "second")...),
			command(t, "furrow", append(crawl, "--name", "third")...),
		}
		for _, line := range []string{"status any", "articles", "search council", "reclassify any", "stream", "backup -o copy.db"} {
			commands = append(commands, command(t, "furrow", append(strings.Fields(line), "--db", db)...))
		}
		for _, cmd := range commands {
			check(t, cmd.Start())
		}
		for _, cmd := range commands {
			r := finish(cmd)
			equal(t, fmt.Sprint("exit status of ", cmd.Args[1], ": ", r.stderr), r.code, 0)
		}
	}
	equal(t, "articles", len(decode[furrowv1.Article](t, furrow(t, "articles", "--db", db).stdout)), 60)
}

func TestASlowStreamEndsAfterTheCrawlWhoseCoordinatorItUsed(t *testing.T) {
	site := newsSite(40)
	for path := range site {
		if path != "/" {
			site[path] = retold(path, prose(path, 30)) // together more than a pipe holds
		}
	}
	db, args := crawlArgs(t, serve(t, site), "--watch")
	crawl := launchFurrow(t, args...)
	printsLines(t, crawl, 40)
	stream := command(t, "furrow", "stream", "--db", db, "--consumer", "letter")
	stream.Stdout = nil
	out, err := stream.StdoutPipe()
	check(t, err)
	check(t, stream.Start())
	check(t, errOf(out.Read(make([]byte, 1))))
	halt(crawl, syscall.SIGINT)
	rest, err := io.ReadAll(out)
	check(t, err)
	check(t, stream.Wait())
	equal(t, "lines", strings.Count(string(rest), "\n"), 40)
	equal(t, "left for the consumer", furrow(t, "stream", "--db", db, "--consumer", "letter").stdout, "")
}

func TestAFollowerMakesWayForCrawlsAndGetsTheirArticles(t *testing.T) {
	db, args := crawlArgs(t, serve(t, newsSite(3)))
	furrow(t, args...)
	follower := launchFurrow(t, "stream", "--db", db, "--follow")
	printsLines(t, follower, 3)
	furrow(t, append(args, "--name", "second")...) // its proxy needs another coordinator than the follower's
	printsLines(t, follower, 6)
	r := halt(follower, syscall.SIGINT)
	equal(t, "exit status", r.code, 0)
	equal(t, "lines", strings.Count(r.stdout, "\n"), 6)
}

func TestAKilledCommandsCrawlStopsThoughItsCoordinatorStays(t *testing.T) {
	db, args := crawlArgs(t, serve(t, newsSite(60)), "--watch")
	crawl := launchFurrow(t, args...)
	printsLines(t, crawl, 60)
	reader := command(t, "furrow", "articles", "--db", db)
	reader.Stdout = nil
	out, err := reader.StdoutPipe()
	check(t, err)
	check(t, reader.Start())
	check(t, errOf(out.Read(make([]byte, 1))))
	halt(crawl, syscall.SIGKILL)
	eventually(t, "the crawl is paused", func() bool {
		return strings.Contains(furrow(t, "crawls", "--db", db).stdout, "CRAWL_STATE_PAUSED")
	})
	check(t, errOf(io.Copy(io.Discard, out)))
	check(t, reader.Wait())
}

// With a file size limit of zero no write succeeds, as on a full disk.
func TestArticlesCanBeReadWhenNothingCanBeWritten(t *testing.T) {
	db, args := crawlArgs(t, serve(t, newsSite(3)))
	furrow(t, args...)
	for _, line := range []string{"articles", "stream", "search council"} {
		out := succeeds(t, t.TempDir(), "sh", "-c", `ulimit -f 0; exec "$0" `+line+` --db "$1"`, filepath.Join(bin, "furrow"), db)
		equal(t, "lines of "+line, strings.Count(out, "\n"), 3)
	}
}

func TestSIGHUPLoadsARenewedCertificate(t *testing.T) {
	cert, key := certificate(t)
	old := writeFile(t, "old.pem", readFile(t, cert))
	e := expose(t, serve(t, nil), "--tls-cert", cert, "--tls-key", key)
	newCert, newKey := certificate(t)
	check(t, os.Rename(newCert, cert))
	check(t, e.process.Process.Signal(syscall.SIGHUP))
	logs(t, e.process, "keeping the old TLS certificate") // the key is still the old one
	furrow(t, "crawls", "--server", e.api, "--tls-ca", old)

	check(t, os.Rename(newKey, key))
	check(t, e.process.Process.Signal(syscall.SIGHUP))
	logs(t, e.process, "loaded the TLS certificate again")
	furrow(t, "crawls", "--server", e.api, "--tls-ca", cert)
	contains(t, fails(t, "crawls", "--server", e.api, "--tls-ca", old), "certificate")
}

func TestSIGHUPWithoutTLSChangesNothing(t *testing.T) {
	d := startDaemon(t, serve(t, newsSite(1)))
	check(t, d.process.Process.Signal(syscall.SIGHUP))
	equal(t, "articles", len(d.crawl(&settings{})), 1)
	equal(t, "exit status", d.stop(syscall.SIGTERM).code, 0)
}
