package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func parseSettings(line string) (*furrowv1.CrawlSettings, error) {
	cmd := &cobra.Command{}
	settings := addSettingsFlags(cmd)
	return settings.CrawlSettings, cmd.ParseFlags(strings.Fields(line))
}

func TestOnlyTheGivenFlagsBecomeSettings(t *testing.T) {
	for line, text := range map[string]string{
		"":                                      "",
		"--max-pages 0 --watch=false":           "max_pages: 0 watch: false",
		"--delay 1.5s --max-time 2d":            "delay {seconds: 1 nanos: 500000000} max_time {seconds: 172800}",
		"--max-page-bytes 2MiB":                 "max_page_bytes: 2097152",
		"--since 1970-01-02":                    "since {seconds: 86400}",
		"--scope WEB --render auto":             "scope: SCOPE_WEB render: RENDER_AUTO",
		"--keywords bees,honey;wax":             `keywords: ["bees", "honey", "wax"]`,
		"--topic any":                           `topic: "any"`,
		"--topic " + file(t, "terms: [a]\r\n"):  `topic_file: "terms: [a]\n"`,
		"--site-delay a=1s --site-include a=x=": `sites {domain: "a" delay {seconds: 1} include: "x="}`,
	} {
		want := &furrowv1.CrawlSettings{}
		if err := prototext.Unmarshal([]byte(text), want); err != nil {
			t.Fatal(err)
		}
		if got, err := parseSettings(line); err != nil || !proto.Equal(got, want) {
			t.Errorf("%s: got %v, %v", line, got, err)
		}
	}
}

func TestBadFlagSaysWhatWasExpected(t *testing.T) {
	for line, want := range map[string]string{
		"--max-depth 4294967296":  "a whole number",
		"--delay 5":               "with its unit",
		"--max-page-bytes 0":      "above zero",
		"--since=-3d":             "an age such as 7d",
		"--scope moon":            "seeds or web",
		"--site-delay 1s":         "DOMAIN=VALUE",
		"--topic " + file(t, ""):  "the file is empty",
		"--topic no/such/topic.y": "no such file",
	} {
		_, err := parseSettings(line)
		wantError(t, err, want)
	}
}

func TestFlagGoesBeforeTheEnvironment(t *testing.T) {
	t.Setenv("FURROW_SERVER", "unix:from-environment")
	for line, want := range map[string]string{"": "unix:from-environment", "--server unix:given": "unix:given", "--db a.db": ""} {
		a := &app{}
		root := a.rootCommand()
		if err := errors.Join(root.ParseFlags(strings.Fields(line)), a.checkFlags(root, nil)); err != nil || a.server != want {
			t.Errorf("%s: the server is %q, %v", line, a.server, err)
		}
	}
}

func invalid(field, message string) error {
	return (&furrowv1.Problem{Field: field, Message: message}).Err(codes.InvalidArgument)
}

func TestErrorsOfTheAPIAreWordedForTheCommandLine(t *testing.T) {
	a, cmd := &app{}, &cobra.Command{}
	addSettingsFlags(cmd)
	if err := cmd.ParseFlags([]string{"--max-pages=-1"}); err != nil {
		t.Fatal(err)
	}
	gone := &furrowv1.Problem{Message: "crawl x is gone", Cause: furrowv1.Cause_CAUSE_CRAWL_NOT_FOUND}
	for want, err := range map[string]error{
		"--max-pages: is negative":                    invalid("max_pages", "is negative"),
		"max_depth: was not given as a flag":          invalid("max_depth", "was not given as a flag"),
		"crawl x is gone; `furrow crawls` lists them": gone.Err(codes.NotFound),
		"plain": errors.New("plain"),
	} {
		if got := a.explain(cmd, err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCommandToResumeShowsNoSecret(t *testing.T) {
	line := "crawl --token hush --token=hush --proxy http://me:hush@p.test --proxy=me:hush@p.test --site-header a=Key:hush --seed a.test"
	got := (&app{args: strings.Fields(line)}).commandLine()
	if strings.Contains(got, "hush") || !strings.Contains(got, "http://me:PASSWORD@p.test") || !strings.HasSuffix(got, "--seed a.test") {
		t.Errorf("got %s", got)
	}
}

func TestEmptyProxyListIsRefusedRatherThanGoingDirect(t *testing.T) {
	a := &app{operator: operatorFlags{proxyFile: file(t, "# none yet\n\n")}}
	_, err := a.localOptions(needCrawling)
	wantError(t, err, "names no proxy")
}

func TestFailedWriteLeavesTheOldFileWhole(t *testing.T) {
	a, to := &app{stderr: io.Discard}, &destination{path: file(t, "old")}
	wantError(t, a.checkDestination(to), "add --force")
	wantError(t, a.save(to, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return errors.New("cut short")
	}), "cut short")
	content, _ := os.ReadFile(to.path)
	beside, _ := os.ReadDir(filepath.Dir(to.path))
	if string(content) != "old" || len(beside) != 1 {
		t.Errorf("it holds %q, among %v", content, beside)
	}
	a.db, to.force = to.path, true
	wantError(t, a.checkDestination(to), "is the database itself")
}

func TestBatchKeepsItsOrderAndGoesOnAfterABadLine(t *testing.T) {
	lastDone := make(chan struct{})
	type input struct{ Headline string }
	tasks := jsonLines(file(t, "{\"headline\": \"first\"}\n\n# note\nnonsense\n{\"headline\": \"last\"},\n"), "{}",
		func(_ context.Context, in input) (proto.Message, error) {
			if in.Headline == "first" {
				<-lastDone
			} else {
				close(lastDone)
			}
			return &furrowv1.Document{Headline: in.Headline}, nil
		})
	var out strings.Builder
	a, cmd := &app{stdout: &out, stderr: io.Discard, format: "jsonl"}, &cobra.Command{}
	cmd.SetContext(t.Context())
	wantError(t, a.runBatch(cmd, &furrowv1.Document{}, tasks), "1 of the inputs")
	want := []string{`"first"`, "line 4: expected one JSON object", `"last"`}
	if got := slices.Collect(strings.Lines(out.String())); !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("got %q", got)
	}
}
