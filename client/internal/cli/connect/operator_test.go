package connect

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func parse(t *testing.T, line string) *Operator {
	cmd := &cobra.Command{}
	o := (&Target{Server: "unix:none"}).Operator(cmd, "extractor", "classifier", "scorer").WithNetwork().ForCrawl()
	if err := cmd.ParseFlags(strings.Fields(line)); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestSettingsThatWouldBeIgnoredAreRefused(t *testing.T) {
	noProxies := filepath.Join(t.TempDir(), "proxies")
	if err := os.WriteFile(noProxies, []byte("# none yet\n\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"--proxies " + noProxies:              "names no proxy",
		"--proxy p.test":                      "--proxy is a setting of the coordinator",
		"--forget warc":                       "--forget is a setting",
		"--scorer ./mine":                     "--scorer with a path is a setting",
		"--allow-private=false --scorer mine": "",
	} {
		err := parse(t, line).Connect(Crawling, func(*client.Client) error { return nil })
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestAPluginsPathIsNeverSentAsItsName(t *testing.T) {
	s := parse(t, "--classifier mine --scorer ./mine").NamePlugins(&furrowv1.CrawlSettings{})
	if s.Extractor != nil || s.GetClassifier() != "mine" || s.Scorer == nil || s.GetScorer() != "" {
		t.Errorf("got %v", s)
	}
}
