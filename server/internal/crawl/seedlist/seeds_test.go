package seedlist

import (
	"strings"
	"testing"
)

// reading is a file, its addresses, and a part of its warnings, which are none if that is empty.
type reading struct{ name, content, want, warning string }

func checkReadings(t *testing.T, read func(name, content string) ([]string, []string, error), readings []reading) {
	t.Helper()
	for _, r := range readings {
		got, warnings, err := read(r.name, r.content)
		said := strings.Join(warnings, "\n")
		if err != nil || strings.Join(got, " ") != r.want ||
			!strings.Contains(said, r.warning) || r.warning == "" && said != "" {
			t.Errorf("%q: got %q, %q, %v; want %s and %q", r.content, got, said, err, r.want, r.warning)
		}
	}
}

func TestTheRightColumnIsTakenOrTheChoiceIsTold(t *testing.T) {
	checkReadings(t, seeds, []reading{
		{"s.csv", "Mill,LinkedIn,Website\nA,https://in.test/a,a.test\n", "a.test", ""},
		{"s.csv", "Mill,logo_url,HomePage\nA,https://img.test/a,https://a.test\n", "https://a.test", ""},
		{"s.csv", "Mill,Facebook link,Web\nA,https://fb.test/a,a.test\nB,https://fb.test/b,\n", "a.test", "line 3"},
		{"s.csv", "Site,Address,Company URL\nA,1 Mill Lane,a.test\n", "a.test", ""},
		{"s.csv", "Website,RSS\na.test,a.test/rss\nb.test,\n", "a.test/rss b.test",
			`column "RSS", not those in "Website"`},
		{"s.csv", "Myllyn nimi,Kotisivu,Kartta\nA,a.test,https://map.test/a\n", "a.test", "head one column URL"},
		{"s.csv", "Website,URL\na.test,a.test/news\n", "a.test/news", ""},
		{"s.csv", "Mill,Site\nA,a.test\n\nLink,Owner\nb.test,Ann\nc.test\n", "a.test b.test c.test", ""},
		{"s.csv", "Mill,URL\nSmith, Sons,a.test\n", "a.test", ""},
		{"s.csv", "Mill,Logo,URL\nSmith, Sons,img.test,a.test\n", "img.test", "line 2 has more cells"},
	})
}

func TestAnUnclosedQuoteLosesNoRow(t *testing.T) {
	checkReadings(t, seeds, []reading{
		{"s.csv", "URL,Note\na.test,\"daily\nb.test,weekly\nc.test,\"rye, oats\"\n", "a.test b.test c.test", ""},
		{"s.csv", "Mill,URL\n\"A,a.test\n\"B, \"\"old\"\"\" ,b.test\n5\" pipes,c.test\n", "a.test b.test c.test", ""},
	})
}

func TestAFirstLineIsReadLikeAnyOther(t *testing.T) {
	checkReadings(t, seeds, []reading{
		{"s.md", "1. [The Mill, Ely](https://a.test/x_(y) \"title\"): daily\n* B (https://b.test/).\n",
			"https://a.test/x_(y) https://b.test/", ""},
		{"s.md", "| Mill | Site |\n|---|---|\n| A | [a](https://a.test/) |\n", "https://a.test/", ""},
		{"s.txt", "Mill.Test\nb.test\n", "Mill.Test b.test", ""},
		{"s.csv", "Mill.Test,daily\nb.test,weekly\n", "Mill.Test b.test", ""},
		{"s.txt", "a.test,b.test\nc.test\nd.test\n", "a.test b.test c.test d.test", ""},
		{"s.txt", "see=https://a.test/\nb.test\n", "b.test", "line 1"},
	})
}

func TestAnOddOutlineCostsOnlyItself(t *testing.T) {
	checkReadings(t, seeds, []reading{{"s.opml", `<opml><outline xmlUrl="feed:https://a.test/rss"/>
		<outline xmlUrl="exec:~/bin/news"/><outline xmlUrl="feed://b.test/rss"/></opml>`,
		"https://a.test/rss http://b.test/rss", "line 2"}})
}

func TestABlocklistBlocksItsDomainsAndNotItsNotes(t *testing.T) {
	checkReadings(t, domains, []reading{
		{"b.txt", "a.test,b.test; c.test\nd.test e.test\nf.test\n", "a.test b.test c.test d.test e.test f.test", ""},
		{"b.txt", "a.test  copies good.test\nb.test - good.test\nc.test, good.test said so\nd.test (good.test)\n",
			"a.test b.test c.test d.test", ""},
		{"b.txt", "Taken from good.test\n- a.test\nSpam: b.test\n", "a.test b.test", "line 1"},
		{"b.txt", "! Title: mine\n||a.test^\n192.0.2.7 scrapes us\n0.0.0.0 b.test copies good.test\n",
			"a.test 192.0.2.7 b.test", ""},
		{"b.txt", "a.test b.test are spam\n", "a.test b.test", "line 1"},
		{"b.csv", "Domain,Copies\n*.a.test,good.test\n", "a.test", `column "Domain"`},
	})
}

func TestANameThatStartsWithAHashIsNoComment(t *testing.T) {
	checkReadings(t, seeds, []reading{
		{"s.csv", "Name,URL\n#1 News,a.test\n\"#Farm, daily\",b.test\n# Old,c.test\n#A note, no more\n", "a.test b.test", ""},
		{"s.csv", "URL,Mirror\n#a.test,b.test\nc.test,\n", "c.test", ""},
		{"s.csv", "URL,Tags\na.test,\"#farm\n#wheat\"\nb.test,\n", "a.test b.test", ""},
		{"s.txt", "#a.test\n#see b.test\nc.test\n", "c.test", ""},
	})
}
