package seedlist

import (
	"fmt"
	"strings"
	"testing"
)

func TestColumnsTitlesAndFoldersBecomeLabels(t *testing.T) {
	for content, want := range map[string]string{
		"My sources\n\nName;URL; Country ;Tier\nFarm;a.test;Kenya;1\nMill;b.test;;2\n": "[{a.test map[country:Kenya name:Farm tier:1]} " +
			"{b.test map[name:Mill tier:2]}]",
		"#,Name,Website,RSS\n1,Farm.com,a.test,a.test/rss\n": "[{a.test/rss map[name:Farm.com]}]",
		"Mill,URL\nSmith, Sons,a.test\n":                     "[{a.test map[]}]",
		"Name,Reach,URL\nRadio #1,<10k,<http://a.test>\n#2,>10k # est.,b.test\n": "[{http://a.test map[name:Radio #1 reach:<10k]} " +
			"{b.test map[name:#2 reach:>10k]}]",
		"Tag,Tag,URL\nwheat,barley,a.test\n": "[{a.test map[tag:wheat; barley]}]",
		`<opml><body><outline text="News"><outline title="Crops &amp; soil"><outline text="'A'" xmlUrl="http://a.test/"/>
			</outline><outline text="B" xmlUrl="http://b.test/"></outline></outline><outline text="Empty"/>
			<outline text="http://c.test/" xmlUrl="http://c.test/"/></body></opml>`: "[{http://a.test/ map[folder:News/Crops & soil title:'A']} " +
			"{http://b.test/ map[folder:News title:B]} {http://c.test/ map[]}]",
	} {
		list, err := Read(File{Name: "s.csv", Content: []byte(content)})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(list.Sites); got != want {
			t.Errorf("%q: got %s; want %s", content, got, want)
		}
	}
}

func TestOnlyColumnsThatDescribeASourceOrAreNamedBecomeLabels(t *testing.T) {
	list, err := Read(File{
		Name: "s.csv",
		Content: []byte("Outlet name,URL,Primary languageCode,Pays,User name,Password,Contact email,Notes,Cost centre\n" +
			"Farm,a.test,fr,Mali,desk,hunter2,jo@a.test,owes us,7\n"),
		LabelColumns: []string{"cost  CENTRE", "Editor"},
	})
	const want = `&{[{a.test map[cost centre:7 outlet name:Farm pays:Mali primary languagecode:fr]}] ` +
		`[User name Password Contact email Notes] [no column "editor" has anything to make labels of]}`
	if got := fmt.Sprint(list); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestALongValueIsCutAndCostsNoSeed(t *testing.T) {
	list, err := Read(File{Name: "s.csv", Content: []byte("URL,Tags\na.test,x" + strings.Repeat("é", 600))})
	if err != nil || len(list.Sites[0].Labels["tags"]) != 1000-1 || len(list.Warnings) != 1 {
		t.Errorf("got %v, %v", list, err)
	}
}
