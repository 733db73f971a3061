package cli

import (
	"os"
	"strings"
	"testing"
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
		env := quietEnv()
		root := rootCommand(env)
		root.SetArgs(strings.Fields(line))
		cmd, err := root.ExecuteC()
		if err == nil || !strings.Contains(env.Explain(cmd, err), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

// mistakeIn returns the error of a command line that fails before it needs a coordinator.
func mistakeIn(t *testing.T, args ...string) string {
	t.Helper()
	t.Setenv("FURROW_SERVER", "")
	t.Chdir(t.TempDir())
	env := quietEnv()
	root := rootCommand(env)
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if err == nil {
		t.Fatalf("%q did not fail", args)
	}
	return env.Explain(cmd, err)
}

func TestABadNumberIsReportedInPlainWords(t *testing.T) {
	for line, want := range map[string]string{
		"articles --limit -1":           `"--limit" flag: expected a whole number, 0 or more;`,
		"similar 1 --limit ten":         `"--limit" flag: expected a whole number;`,
		"similar 1 --limit 99999999999": `"--limit" flag: expected a smaller number;`,
		"articles --min-relevance 50%":  `"--min-relevance" flag: expected a number such as 0.5;`,
		"crawl --detach --watch=yes":    `"--watch" flag: expected true or false;`,
	} {
		if got := mistakeIn(t, strings.Fields(line)...); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestASentenceAsArgumentIsPointedToAbout(t *testing.T) {
	if got := mistakeIn(t, "crawl", "--detach", "Bees and honey."); !strings.Contains(got, "did you mean --about") {
		t.Errorf("got %q", got)
	}
}

func TestAFieldIsNamedByTheFlagThatFilledIt(t *testing.T) {
	for field, line := range map[string]string{
		"seeds": "--seed x", "blocked_domains": "--block x", "sites.include": "--site-include a=x",
		"sites.headers": "--site-header a=x", "sites.domain": "--site-delay a=1s",
		"remove_seeds": "--remove-seed x", "reset_mask": "--reset x", "remove_rules": "--remove block=x",
	} {
		env, args := quietEnv(), strings.Fields(line)
		cmd, _, _ := rootCommand(env).Find([]string{"update"})
		err := cmd.ParseFlags(args)
		got := env.Explain(cmd, invalid(field, "is wrong"))
		if err != nil || got != args[0]+": is wrong" {
			t.Errorf("%s: got %q, %v", line, got, err)
		}
	}
}
