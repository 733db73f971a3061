package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestAFlagGoesBeforeTheEnvironmentAndThatBeforeTheFile(t *testing.T) {
	t.Parallel()
	file := writeFile(t, "furrowd.yaml", "\ufeffdb: file.db\r\nlisten: 127.0.0.1:0 \r\nread_token:\r\n  - "+readToken+"\r\nconcurrency: 9\r\n")
	for want, given := range map[string]struct{ env, flags []string }{
		"file.db": {},
		"env.db":  {env: []string{"FURROWD_DB=env.db"}},
		"flag.db": {env: []string{"FURROWD_DB=env.db"}, flags: []string{"--db", "flag.db"}},
	} {
		process := launch(t, append(given.env, "FURROWD_CONFIG="+file), filepath.Join(bin, "furrowd"), given.flags...)
		address := logs(t, process, `listening address=(\S+)\n`)
		contains(t, fails(t, "crawls", "--server", address), "token")
		check(t, errOf(os.Stat(filepath.Join(process.Dir, want))))
	}
	for content, complaint := range map[string]string{
		"db: a.db\ndatabase: b.db": `line 2: unknown key "database"`, "retain-age: soon": "line 1: retain-age", "db: [a, b]": "takes one value",
		"db: a\ndb: b": "already given on line 1", "db = a": "`key: value`",
	} {
		contains(t, finish(command(t, "furrowd", "--config", writeFile(t, "furrowd.yaml", content))).stderr, complaint)
	}
}

func TestSIGTERMDrainsAndExitsZeroWithAStructuredLog(t *testing.T) {
	met, proceed := make(chan struct{}), make(chan struct{})
	w := serve(t, pages{"/": byRequest(func(*http.Request) any {
		close(met)
		<-proceed
		return story("Under way")
	})})
	d := startDaemon(t, w, "--log-format", "json", "--drain-timeout", "1m")
	d.begin(&settings{})
	<-met
	check(t, d.process.Process.Signal(syscall.SIGTERM))
	logs(t, d.process, "stopping")
	close(proceed)
	r := finish(d.process)
	equal(t, "exit status", r.code, 0)
	for _, line := range figures(t, r.stderr) {
		equal(t, fmt.Sprint("has time, level and message: ", line), line["time"] != nil && line["level"] != nil && line["msg"] != nil, true)
	}
	contains(t, furrow(t, "articles", "--db", d.db).stdout, "Under way")
}

func TestVersion(t *testing.T) {
	d := startDaemon(t, serve(t, nil))
	contains(t, furrow(t, "version", "--server", d.address).stdout, "furrow "+furrowv1.Release, "furrowd "+furrowv1.Release)
}

func TestEachWayOfInstallingRunsTheMainJobWithoutTheCheckout(t *testing.T) {
	t.Parallel()
	needsProgram(t, "make")
	clone, target := t.TempDir(), t.TempDir()
	for _, name := range strings.Fields("client plugins proto server docs go.mod go.sum Makefile README.md LICENSE") {
		succeeds(t, "../..", "cp", "-R", name, clone)
	}
	succeeds(t, clone, "make", "install", "dist", "PREFIX="+target+"/prefix", "DIST="+target)
	succeeds(t, clone, "env", "GOBIN="+target+"/gobin", "go", "install", "./...")
	check(t, os.RemoveAll(clone))
	_, err := os.Stat(target + "/gobin/testplugin")
	equal(t, "the test plugin is left out", os.IsNotExist(err), true)

	sum, archive, _ := strings.Cut(strings.TrimSpace(readFile(t, target+"/SHA256SUMS")), "  ")
	equal(t, "checksum", fmt.Sprintf("%x", sha256.Sum256([]byte(readFile(t, target+"/"+archive)))), sum)
	succeeds(t, target, "tar", "-xzf", archive)
	unpacked := filepath.Join(target, strings.TrimSuffix(archive, ".tar.gz"))
	checkLinks(t, unpacked)
	succeeds(t, unpacked, "ls", "client/python/pyproject.toml", "proto/furrow/v1/release.go") // pip needs both
	for _, folder := range []string{"prefix/bin", "gobin", filepath.Base(unpacked)} {
		found := decode[furrowv1.Article](t, succeeds(t, t.TempDir(), filepath.Join(target, folder, "furrow"), "crawl", "--proxy", alsoServe(t, farmSite()).URL, "--seed", home, "--delay", "0s"))
		equal(t, "articles found by "+folder, paths(found), "/formula /markup /plain")
	}
}
