package userfile

import (
	"fmt"
	"strings"
	"testing"
)

func TestOtherColumnsTitlesAndFoldersBecomeLabels(t *testing.T) {
	for content, want := range map[string]string{
		"My sources\n\nName;URL; Country ;Tier\nFarm;a.test;Kenya;1\nMill;b.test;;2\n": "[{a.test map[country:Kenya name:Farm tier:1]} " +
			"{b.test map[name:Mill tier:2]}]",
		"#,Name,Website,RSS\n1,Farm.com,a.test,a.test/rss\n": "[{a.test/rss map[name:Farm.com]}]",
		"Mill,URL\nSmith, Sons,a.test\n":                     "[{a.test map[]}]",
		"Tag,Tag,URL\nwheat,barley,a.test\n":                 "[{a.test map[tag:wheat; barley]}]",
		`<opml><body><outline text="News"><outline title="Crops &amp; soil"><outline text="'A'" xmlUrl="http://a.test/"/>
			</outline><outline text="B" xmlUrl="http://b.test/"></outline></outline><outline text="Empty"/>
			<outline text="http://c.test/" xmlUrl="http://c.test/"/></body></opml>`: "[{http://a.test/ map[folder:News/Crops & soil title:'A']} " +
			"{http://b.test/ map[folder:News title:B]} {http://c.test/ map[]}]",
	} {
		seeds, _, err := LabelledSeeds(file(t, "s.csv", content))
		if got := fmt.Sprint(seeds); err != nil || got != want {
			t.Errorf("%q: got %s, %v; want %s", content, got, err, want)
		}
	}
}

func TestALongNoteIsCutAndCostsNoSeed(t *testing.T) {
	seeds, warnings, err := LabelledSeeds(file(t, "s.csv", "URL,Notes\na.test,x"+strings.Repeat("é", 600)))
	if err != nil || len(seeds[0].Labels["notes"]) != 1000-1 || len(warnings) != 1 {
		t.Errorf("got %v, %v, %v", seeds, warnings, err)
	}
}
