package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestTheGoExampleBuildsAsAModuleOfItsOwn(t *testing.T) {
	w, module := serve(t, farmSite()), t.TempDir()
	source := readFile(t, "../../plugins/examples/furrow-classifier-headline/main.go")
	equal(t, "it is under 60 lines", strings.Count(source, "\n") < 60, true)
	root, err := filepath.Abs("../..")
	check(t, err)
	// It takes our versions of everything, so that nothing has to be downloaded.
	first, requirements, _ := strings.Cut(readFile(t, root+"/go.mod"), "\n")
	ours := strings.TrimPrefix(first, "module ")
	for name, content := range map[string]string{
		"main.go": source, "go.sum": readFile(t, root+"/go.sum"),
		"go.mod": fmt.Sprintf("module example.com/mine\n%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", requirements, ours, root),
	} {
		check(t, os.WriteFile(filepath.Join(module, name), []byte(content), 0o600))
	}
	succeeds(t, module, "go", "build", "-o", "mine")

	furrow(t, "plugins", "check", module+"/mine")
	found := furrow(t, "crawl", "--classifier", module+"/mine", "--keywords", "gambit", "--proxy", w.URL, "--seed", home, "--delay", "0s")
	equal(t, "articles", paths(decode[furrowv1.Article](t, found.stdout)), "/chess")
}

func TestPluginsCheckPassesTheStockPluginsAndFailsABrokenOne(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"furrow-extractor", "furrow-classifier", "furrow-scorer"} {
		said := furrow(t, "plugins", "check", filepath.Join(bin, name)).stdout
		equal(t, "rules were checked and none failed: "+said, strings.Count(said, "ok ") > 3 && !strings.Contains(said, "FAIL"), true)
	}
	for name, complaint := range map[string]string{"broken": "handshake", "missing": "missing", "sloppy-classifier": "empty"} {
		r := finish(command(t, "furrow", "plugins", "check", filepath.Join(pluginDir, name)))
		equal(t, "exit status for "+name, r.code, 1)
		contains(t, r.stdout+r.stderr, complaint)
	}
}

func TestPluginsCheckFailsAClassifierThatKeepsItsFitToItself(t *testing.T) {
	t.Parallel()
	r := finish(command(t, "furrow", "plugins", "check", filepath.Join(pluginDir, "impure-classifier")))
	equal(t, "exit status", r.code, 1)
	equal(t, "broken rules in "+r.stdout, strings.Count(r.stdout, "FAIL"), 2)
	contains(t, r.stdout, "before a fit", "and a new one")
}

func TestTheConsumerExampleGoesOnWhereItWas(t *testing.T) {
	d, consumer := startDaemon(t, serve(t, newsSite(3))), filepath.Join(t.TempDir(), "consumer")
	succeeds(t, ".", "go", "build", "-o", consumer, "../examples/furrow-consumer")
	d.crawl(&settings{})
	for _, want := range []int{3, 0} {
		equal(t, "articles", strings.Count(succeeds(t, ".", consumer, "-server", d.address, "-follow=false"), home+"/story/"), want)
	}
}
