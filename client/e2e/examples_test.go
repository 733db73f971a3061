package e2e

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

func TestThePythonExampleIsSwappedIntoARunningCrawl(t *testing.T) {
	protoc, folder := needsProgram(t, "protoc"), t.TempDir()
	if exec.Command("/usr/bin/python3", "-c", "import grpc, google.protobuf").Run() != nil {
		lacks(t, "Python's grpcio")
	}
	if exec.Command(protoc, "--descriptor_set_out", os.DevNull, "google/protobuf/timestamp.proto").Run() != nil {
		lacks(t, "protoc's google/protobuf/timestamp.proto (Debian: libprotobuf-dev)")
	}
	sources, _ := filepath.Glob("../../proto/furrow/v1/*.proto")
	more, _ := filepath.Glob("../../proto/furrow/plugin/v1/*.proto")
	succeeds(t, ".", protoc, slices.Concat([]string{"-I", "../../proto", "--python_out", folder}, sources, more)...)
	succeeds(t, ".", "cp", "../../plugins/examples/python/classifier.py", folder)
	furrow(t, "plugins", "check", folder+"/classifier.py")

	site := pages{"*": byRequest(func(r *http.Request) any {
		return retold("Bees "+r.URL.Path, about(beeWords, r.URL.Path)) + links(r.URL.Path+"1", r.URL.Path+"2")
	})}
	d := startDaemon(t, serve(t, site), "--plugin-dir", folder)
	reply, err := d.StartCrawl(limited(t), &settings{Seeds: []string{home}, Keywords: strings.Fields(beeWords), Delay: ms(100)})
	check(t, err)
	name := reply.GetCrawl().GetName()
	d.waitForArticles(name, 2)
	furrow(t, "plugins", "swap", "classifier", "classifier.py", "--server", d.address)
	d.waitForArticles(name, d.get(name).GetProgress().GetArticles()+3)
	articles := d.articles(nil)
	equal(t, "first classifier", articles[0].GetPlugins()[1].GetName(), "furrow-classifier")
	equal(t, "last classifier", articles[len(articles)-1].GetPlugins()[1].GetName(), "python-keywords")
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
