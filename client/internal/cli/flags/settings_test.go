package flags

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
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
	settings := AddSettings(cmd)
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
