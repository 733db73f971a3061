package yamlfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// read takes a file for the flags name, watch, pages and seed, and describes what they have become.
func read(content string) (string, error) {
	r, err := Parse(content)
	if err != nil {
		return "", err
	}
	set := pflag.NewFlagSet("test", pflag.ContinueOnError)
	name, watch := set.String("name", "", ""), set.Bool("watch", false, "")
	pages, seeds := set.Int("max-pages", 0, ""), set.StringArray("seed", nil, "")
	r.Flags(r.Root, set, func(flag *pflag.Flag, _, value *Node) {
		r.Values(flag, value, flag.Name == "seed", func(n *Node) { r.Set(flag, n, r.Expanded(flag, n)) })
	})
	return fmt.Sprint(*name, " ", *watch, *pages, *seeds), r.Err()
}

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	const clean = "name: café\nwatch: true\nmax-pages: 7\nseed:\n  - a\n  - b\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	t.Setenv("PAGES", "7")
	for what, content := range map[string]string{
		"clean":           clean,
		"BOM and CRLF":    "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          utf16,
		"Windows-1252":    strings.ReplaceAll(clean, "é", "\xE9"),
		"tabs":            strings.ReplaceAll(clean, "  - ", "\t-\t"),
		"no-break spaces": strings.NewReplacer(" ", "\u00A0", "\n", "\u00A0\n").Replace(clean),
		"other spellings": "---\n--name: café\nWatch: yes\nmax_pages: ${PAGES}\nseed: [a,\u00A0b]\n---\n",
		"merged keys":     "<<: [{name: x, max_pages: 7}, {max-pages: 8, watch: on}]\nname: café\nseed: [a, b]",
	} {
		if got, err := read(content); got != "café true 7 [a b]" || err != nil {
			t.Errorf("%s: got %q, %v", what, got, err)
		}
	}
	if got, _ := read("name: a\u00A0b"); !strings.HasPrefix(got, "a\u00A0b") {
		t.Errorf("a no-break space within a value: got %q", got)
	}
}

func TestAMistakeNamesItsLineAndNoSecret(t *testing.T) {
	bomb := "seed:\n- &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 9 {
		bomb += fmt.Sprintf("- &a%d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	for content, want := range map[string]string{
		"```yaml\nname: a\n```":                     "line 1: remove the ```",
		"seed:\n  - a\n\t- b":                       "line 3: this list is indented with both tabs",
		"name: a\n\twatch: true":                    "line 2: a tab keeps",
		"name: a\nmax-page: 1":                      `line 2: unknown key "max-page": did you mean "max-pages"?`,
		"colour: hunter2":                           "line 1: unknown key \"colour\": the keys here are max-pages, name",
		"max-pages: 1\n\nmax_pages: 2":              `line 3: "max_pages" was already given on line 1`,
		"\nname: [hunter2]":                         "line 2: name takes one value",
		"name: {a: hunter2}":                        "line 1: expected a single value",
		"name: #hunter2":                            "line 1: name has no value",
		"\nmax-pages: many":                         "line 2: max-pages: ",
		"name: ${NOT_SET_ONE}":                      "line 1: name: the environment has no NOT_SET_ONE",
		"name = hunter2":                            "line 1: expected lines of the form",
		"watch: no\nname: *hunter2":                 "line 2: no anchor",
		"watch: no\nname: a\x07b":                   "line 2: control characters",
		"watch: no\nname: \"\\d+\"":                 "line 2: found unknown escape character: put a value with a backslash",
		"watch: no\nseed: [a, b\nname: c":           "line 2: did not find expected ','",
		"#\nseed:\n  - a\n  - b\n  - c\n name: d\n": "line 6: did not find expected key",
		"name: a\n---\nname: b":                     "line 2: a second document",
		"seed: &all [*all]":                         "line 1: aliases add more than",
		bomb:                                        "line 7: aliases add more than",
		"n\x00a\x00m\x00e\x00":                      "this is not plain text",
	} {
		_, err := read(content)
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60q: got %v, want %s", content, err, want)
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	pieces := strings.Split("a|é|1|null| |\t|\n|\r|\u00A0|\uFEFF|\u2028|\x00|:|#|-|'|\"|\\|*|&|[|,|~|$|${X}|---|```", "|")
	flag := &pflag.Flag{}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "pieces"), "")
		r, err := Parse(fmt.Sprintf("- %s\n- key: %s\n- %s\n", Quote(text), Block(text+"\n", "    "), Quote(Escape(text+"."))))
		if err != nil {
			t.Fatal(err)
		}
		items := r.Root.Content
		got := [...]string{r.Value(flag, items[0]), r.Text(items[1].Content[1]), r.Expanded(flag, items[2])}
		if got != [...]string{text, text + "\n", text + "."} || r.Err() != nil {
			t.Errorf("%q: got %q, %v", text, got, r.Err())
		}
	})
}
