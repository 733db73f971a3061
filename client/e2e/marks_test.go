package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// heldClassifier is the stock one, but does not start while the file "hold" is there.
func heldClassifier(t *testing.T) flaky {
	const script = "#!/bin/sh\nwhile [ -e '%s' ]; do sleep 0.05; done\nexec '%s'\n"
	f := flaky{t, t.TempDir()}
	text := fmt.Appendf(nil, script, f.path("hold"), filepath.Join(bin, "furrow-classifier"))
	check(t, os.WriteFile(f.path("plugin"), text, 0o755))
	return f
}

func TestAMarkReturnsBeforeTheArchiveIsJudgedAndOutlivesAKill(t *testing.T) {
	classifier := heldClassifier(t)
	d := startDaemon(t, serve(t, apiary()), "--classifier", classifier.path("plugin"))
	furrow(t, "crawl", "--server", d.address, "--keywords", "honey", "--literal", "--seed", home, "--delay", "0s")
	classifier.set("hold")
	said := furrow(t, "mark", "--server", d.address, "--format", "text", "--irrelevant", home+"/golf/01",
		"--relevant", home+"/bees/01", "--relevant", home+"/bees/03", "--relevant", home+"/bees/05")
	contains(t, said.stdout, "4 marks stored")
	contains(t, furrow(t, "status", "--server", d.address, "--format", "text").stdout, "learning from the marks")
	check(t, d.process.Process.Signal(syscall.SIGKILL))
	classifier.unset("hold")
	finish(d.process)

	equal(t, "after the kill", bySubject(archived(t, "--db", d.db)), "9 bees")
	contains(t, furrow(t, "status", "--db", d.db, "--format", "text").stdout, "cut off", "furrow mark --wait")
	rest := furrow(t, "mark", "--db", d.db, "--wait", "--classifier", classifier.path("plugin"))
	equal(t, "added", decode[furrowv1.MarkArticlesResponse](t, rest.stdout)[0].GetAdded(), 3)
	equal(t, "warned afterwards", strings.Contains(furrow(t, "status", "--db", d.db).stdout, "cut off"), false)
}

func TestTheDashboardTakesAMarkAtOnceAndSaysLaterWhatItChanged(t *testing.T) {
	classifier := heldClassifier(t)
	e := expose(t, serve(t, farmSite()), "--classifier", classifier.path("plugin"))
	e.crawl("farm")
	b := openTab(t, e.page, "/articles?crawl=farm&query=rise")
	classifier.set("hold")
	b.keys(".headline", "n")
	b.shows("output", "Marked off topic. The other articles are being judged again.")
	classifier.unset("hold")
	b.shows("output", "left it")
	b.shows(".standing", "marked off topic")
}
