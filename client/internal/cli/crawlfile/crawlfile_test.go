package crawlfile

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

func settingsOf(t *testing.T, text string) *furrowv1.CrawlSettings {
	s := &furrowv1.CrawlSettings{}
	if err := prototext.Unmarshal([]byte(text), s); err != nil {
		t.Fatal(err)
	}
	return s
}

// load reads a file of one crawl, with other files beside it, as names and contents in turn.
func load(t *testing.T, content string, beside ...string) (*furrowv1.CrawlSettings, error) {
	folder := t.TempDir()
	beside = append(beside, "crawls.yaml", content)
	for i := 0; i < len(beside); i += 2 {
		if err := os.WriteFile(filepath.Join(folder, beside[i]), []byte(beside[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	f, err := Read(filepath.Join(folder, "crawls.yaml"), func(cmd *cobra.Command) { cmd.Flags().String("proxy", "", "") })
	if err != nil {
		return nil, err
	}
	all, err := f.Settings(t.Context(), nil, t.Logf)
	return all[0], err
}

func TestEverySettingReadsBackAsItWasWritten(t *testing.T) {
	covered := settingsOf(t, `since_age: {}`) // reading one takes the clock
	for _, text := range []string{
		`name: "no: #1" topic: "any" seeds: ["https://a.test/?q=${x}", "https://b.test/"]
		seed_labels: {seed: "https://b.test/" labels: {key: "url" value: "a: b"} labels: {key: "<<" value: "null"}}
		match: '"bird flu" OR h5n1' also: "=Elders" literal: false seed_search: "https://s.test/?q={query}"
		strategy: "bfs" focus: FOCUS_HARD scope: SCOPE_WEB max_pages: 0 max_depth: 0 max_time: {seconds: 5400}
		max_articles: 3 max_articles_per_site: 4 since: {seconds: 1700000000 nanos: 5} watch: true
		min_revisit: {nanos: 1500000} max_revisit: {seconds: 172800} revisit: REVISIT_UNIFORM keep_html: true pdf: true
		render: RENDER_AUTO forms: true max_form_requests: 5 delay: {} timeout: {seconds: 10} concurrency: 6
		user_agent: "Bot/1 (+x; y)" extractor: "e" classifier: "c" scorer: "s" processed_text: true markdown: true
		include: ["\\d{4}", "[a]"] exclude: " x$" blocked_domains: "ads.test" max_page_bytes: 7 max_sitemap_bytes: 8
		max_links: 9 max_url_length: 10 max_sitemap_age: {}
		sites: {domain: "a.test" delay: {seconds: 5} include: "a=b" exclude: "c: d" render: RENDER_ALWAYS}
		sites: {domain: "b.test" withheld: "cookies"} sites: {domain: "c.test" withheld: "X-Key"}`,
		`name: "b" topic_file: "# ${NOTE}\nterms:\n\n  - rye\n" since: {seconds: 86400}`,
		`name: "c" topic_file: "terms:\n\t- rye \n"`,
		`name: "d" keywords: ["rye", "winter wheat", "2,4-D", "风力、水电; wind"] about: "Who's sowing?"`,
	} {
		want := settingsOf(t, text)
		file := Format([]*furrowv1.CrawlSettings{want})
		if got, err := load(t, file); err != nil || !proto.Equal(got, want) {
			t.Errorf("%s\ngot  %v, %v\nwant %v", file, got, err, want)
		}
		proto.Merge(covered, want)
	}
	fields := covered.ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		if !covered.ProtoReflect().Has(fields.Get(i)) {
			t.Errorf("add %s to this test", fields.Get(i).Name())
		}
	}
}

func TestAFileIsReadAsItsWriterMeantIt(t *testing.T) {
	t.Setenv("KEY", "k")
	got, err := load(t, `crawls:
  - name: wine
    topic: wine
    watch: yes
    site-delay: {a.test: 5s}
    site-header:
      - a.test=X-Key: ${KEY}
    site-cookies: a.test=cookies.txt`, "wine", "terms: [vine]", "cookies.txt", "a.test\tFALSE\t/\tFALSE\t0\tid\t1\n")
	want := settingsOf(t, `name: "wine" topic_file: "terms: [vine]\n" watch: true sites: {domain: "a.test"
		delay: {seconds: 5} headers: {key: "X-Key" value: "k"} cookies: {name: "id" value: "1" domain: "a.test" path: "/"}}`)
	if err != nil || !proto.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAMistakeNamesItsLine(t *testing.T) {
	const start = "crawls:\n  - name: a\n    "
	for content, want := range map[string]string{
		"":                                 "line 1: expected `crawls:`",
		"crawls:\n  farm: {}":              "line 2: expected `crawls:`",
		start + "seed: []":                 "line 3: seed has no value",
		start + "watch: maybe":             "line 3: watch: expected true or false",
		start + "topic: {terms: rye}":      "line 3: topic takes a name or a file",
		"crawl:\n  - name: a":              `line 1: unknown key "crawl": did you mean "crawls"?`,
		"crawls:\n  - topic: any":          `line 2: a crawl needs a "name"`,
		start + "max-page: 1":              `line 3: unknown key "max-page": did you mean "max-pages"?`,
		start + "colour: red":              "line 3: unknown key \"colour\": the keys here are the flags in `furrow crawl --help`",
		start + "max-pages: [1, 2]":        "line 3: max-pages takes one value",
		start + "delay: 2":                 "line 3: delay: expected a length of time",
		start + "proxy: http://p.test":     "line 3: proxy is not stored with a crawl",
		start + "classifier: ./mine":       "line 3: classifier: expected a name",
		start + "seeds: [https://a.test/]": "line 3: seeds: there is no such file",
		start + "seed: [{labels: {a: b}}]": `line 3: a seed with labels needs a "url"`,
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), "crawls.yaml: "+want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestADifferenceKeepsASeedsLabelsApart(t *testing.T) {
	labels := map[string]string{"country": "New Zealand", "name": "Post"}
	added := &furrowv1.CrawlSettings{SeedLabels: []*furrowv1.SeedLabels{{Seed: "https://a.test/", Labels: labels}}}
	got := strings.Join(Difference(&furrowv1.CrawlSettings{}, added), "\n")
	if want := "  + seed: url: https://a.test/, labels: country: New Zealand, name: Post"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
