package settings

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func fromText(t *testing.T, text string) *furrowv1.CrawlSettings {
	s := &furrowv1.CrawlSettings{}
	if err := prototext.Unmarshal([]byte(text), s); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSettingsWithoutTheirSecretsReplaceThemselves(t *testing.T) {
	stored := fromText(t, `name: "a" seed_search: "https://s.test/?key=hunter2&q={query}" classifier: ""
		sites: {domain: "a.test" headers: {key: "x-key" value: "hunter2"} cookies: {name: "id" value: "hunter2" domain: "a.test"}}
		sites: {domain: "restored.test" withheld: ["cookies", "X-Key"]} sites: {domain: "restored-by-0-2.test"}`)
	shown := WithoutSecrets(stored)
	if strings.Contains(shown.String(), "hunter2") {
		t.Errorf("a secret is in %v", shown)
	}
	got, err := Replace(stored, shown)
	if err != nil || proto.Size(Subtract(stored, got))+proto.Size(Subtract(got, stored)) > 0 {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{
		`seed_search: "https://s.test/REDACTED"`, `sites: {domain: "a.test" withheld: "cookies"}`,
		`sites: {domain: "a.test" withheld: "hunter2"}`,
	} {
		if _, err := Replace(&furrowv1.CrawlSettings{}, fromText(t, text)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s with nothing stored: got %v", text, err)
		}
	}
}

func TestReplacingChangesJustWhatDiffers(t *testing.T) {
	for _, c := range [][4]string{ // stored, request, removed, added
		{`max_pages: 7 delay: {}`, `max_depth: 0`, `max_pages: 7 delay: {}`, `max_depth: 0`},
		{`seeds: ["https://a.test/", "https://b.test/"]`, `seeds: ["c.test", "A.test"]`, `seeds: "https://b.test/"`, `seeds: "https://c.test/"`},
		{`keywords: ["rye", "oats"]`, `keywords: ["oats", "rye"]`},
		{`keywords: ["rye", " oats "]`, `keywords: ["rye", "oats"]`},
		{`topic_file: "terms: [rye]"`, `topic_file: "terms: [rye]\n"`},
		{`since: {seconds: 1} since_age: {seconds: 9}`, `since: {seconds: 2} since_age: {seconds: 9}`},
		{`since: {seconds: 1}`, `since: {seconds: 2} since_age: {seconds: 9}`, `since: {seconds: 1}`, `since: {seconds: 2} since_age: {seconds: 9}`},
		{
			`sites: {domain: "a.test" exclude: "x" headers: {key: "A" value: "1"}}`, `sites: {domain: "a.test" exclude: ["x", "y"]}`,
			`sites: {domain: "a.test" headers: {key: "A" value: "1"}}`, `sites: {domain: "a.test" exclude: "y"}`,
		},
	} {
		stored := fromText(t, c[0])
		got, err := Replace(stored, fromText(t, c[1]))
		removed, added := Subtract(stored, got), Subtract(got, stored)
		isSame := c[2] != "" || proto.Equal(stored, got)
		if err != nil || !isSame || !proto.Equal(removed, fromText(t, c[2])) || !proto.Equal(added, fromText(t, c[3])) {
			t.Errorf("%s: got %v, %v: less %v, plus %v", c[1], got, err, removed, added)
		}
	}
}
