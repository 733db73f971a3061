package cli

import (
	"io"
	"os"
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestCommonMistakesNameTheirMend(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("FURROW_SERVER", "")
	t.Setenv("FURROW_DB", "")
	err := os.WriteFile("sites.csv", []byte("a.test\n"), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	// With --detach and no server, a crawl whose mistake went unnoticed would still not start.
	for line, want := range map[string]string{
		"crawl --detach --keywords solar power":               "put several words in quotes",
		"crawl --detach --keywords solar a.test":              "did you mean --seed URL?",
		"crawl --detach --keyword solar":                      "did you mean --keywords?",
		"crawl --detach --seed sites.csv":                     "give it as --seeds",
		"crawl --detach --seeds http://a.test/":               "give a URL as --seed",
		"crawl --detach --seed a.test,b.test":                 "repeat --seed",
		"crawl --detach --seed http://a.test/,http://b.test/": "repeat --seed",
		"update --topic any --keywords solar":                 "give either --keywords or --topic, not both",
		"search wheat -rye":                                   "furrow search 'wheat -rye'",
		"status --crawl farm":                                 "`furrow status NAME`",
		"export articles.csv":                                 "-o FILE",
		"status --server http://127.0.0.1:0":                  "give the HOST:PORT",
		"resume --server unix:none --allow-private":           "--allow-private is a setting of the coordinator",
		"resume --server unix:none --scorer ./mine":           "--scorer with a path is a setting",
		"articles --format parquet":                           "only `furrow export`",
		"export --format parquet -o out":                      "there is no database",
	} {
		a := &app{stdout: io.Discard, stderr: io.Discard}
		root := a.rootCommand()
		root.SetArgs(strings.Fields(line))
		cmd, err := root.ExecuteC()
		if err == nil || !strings.Contains(a.explain(cmd, err), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestASeedMayHaveCommasOfItsOwn(t *testing.T) {
	for _, url := range []string{
		"https://a.test/news/1,2.html", "a.test/?u=http://b.test,http://c.test", "https://me:a,b@a.test/", "a.test/urls.txt",
	} {
		err := checkOneSeed(url)
		if err != nil {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestAFieldIsNamedByTheFlagThatFilledIt(t *testing.T) {
	for field, line := range map[string]string{
		"seeds": "--seed x", "blocked_domains": "--block x", "sites.include": "--site-include a=x",
		"sites.headers": "--site-header a=x", "sites.domain": "--site-delay a=1s",
		"remove_seeds": "--remove-seed x", "reset_mask": "--reset x",
	} {
		a, args := &app{}, strings.Fields(line)
		cmd := a.updateCommand()
		err := cmd.ParseFlags(args)
		got := a.explain(cmd, invalid(field, "is wrong"))
		if err != nil || got != args[0]+": is wrong" {
			t.Errorf("%s: got %q, %v", line, got, err)
		}
	}
}

func TestResetTakesTheNamesOfFlags(t *testing.T) {
	for flag, want := range map[string]string{
		"block": "blocked_domains", "blocklist": "blocked_domains", "blocked-domains": "blocked_domains",
	} {
		if got := settingOf(flag); got != want {
			t.Errorf("%s: got %s, want %s", flag, got, want)
		}
	}
}

func TestResumeAdvisesACommandThatTakesABudget(t *testing.T) {
	var said strings.Builder
	crawl := &furrowv1.Crawl{
		Name: "farm", State: furrowv1.CrawlState_CRAWL_STATE_FINISHED, Progress: &furrowv1.Progress{Waiting: 1},
	}
	err := (&app{stderr: &said}).conclude(crawl, &runFlags{resumed: true}, false)
	if err != nil || !strings.Contains(said.String(), "run `furrow crawl --name farm` with a larger budget") {
		t.Errorf("got %q, %v", said.String(), err)
	}
}
