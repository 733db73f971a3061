package crawlcmd

import (
	"strings"
	"testing"

	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/cli/flags"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestCommandToResumeShowsNoSecret(t *testing.T) {
	line := "crawl --token hush --token=hush --proxy http://me:hush@p.test --proxy=me:hush@p.test --site-header a=Key:hush --seed a.test"
	got := commandLine(strings.Fields(line))
	if strings.Contains(got, "hush") || !strings.Contains(got, "http://me:PASSWORD@p.test") || !strings.HasSuffix(got, "--seed a.test") {
		t.Errorf("got %s", got)
	}
}

func TestResetTakesTheNamesOfFlags(t *testing.T) {
	for flag, want := range map[string]string{
		"block": "blocked_domains", "blocklist": "blocked_domains", "blocked-domains": "blocked_domains",
	} {
		if got := flags.Field(flag); got != want {
			t.Errorf("%s: got %s, want %s", flag, got, want)
		}
	}
}

func TestResumeAdvisesACommandThatTakesABudget(t *testing.T) {
	var said strings.Builder
	crawl := &furrowv1.Crawl{
		Name: "farm", State: furrowv1.CrawlState_CRAWL_STATE_FINISHED, Progress: &furrowv1.Progress{Waiting: 1},
	}
	err := conclude(&console.Console{Stderr: &said}, crawl, &runFlags{resumed: true}, false)
	if err != nil || !strings.Contains(said.String(), "run `furrow crawl --name farm` with a larger budget") {
		t.Errorf("got %q, %v", said.String(), err)
	}
}
