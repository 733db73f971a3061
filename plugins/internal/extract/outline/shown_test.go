package outline_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
)

func TestTextSaysWhatAReaderSees(t *testing.T) {
	const hint = `<span class="%s">(opens in a new tab)</span>`
	for markup, want := range map[string]string{
		`480<sup>2</sup> farms`:                                             "480² farms",
		`10<sup>-3</sup> per m<sup>2</sup>`:                                 "10⁻³ per m²",
		`480<sup><a href="#n2">2</a></sup> farms`:                           "480[2] farms",
		`480<a href="#n2"><sup>2</sup></a> farms`:                           "480[2] farms",
		`480<sup><a href="#n2">[<span>2</span>]</a></sup> farms`:            "480[2] farms",
		`480<a href="#n2">2</a> farms`:                                      "480[2] farms",
		`480<span style="vertical-align: super">2</span> farms`:             "480² farms",
		`farms<i class="material-icons">open_in_new</i>`:                    "farms",
		`farms<span style="position:absolute;left:-9999px">external</span>`: "farms",
		`the 2<sup>nd</sup> tonne of CO<sub>2</sub>`:                        "the 2nd tonne of CO2",
		`101<sub>2</sub> farms`:                                             "101₂ farms",
		`<del>14</del><ins>41</ins> farms`:                                  "41 farms",
		`<s><b>14</b></s> 41 farms`:                                         "41 farms",
		`<span style="text-decoration:line-through">14</span>41 farms`:      "41 farms",
		`<b>farms` + fmt.Sprintf(hint, "sr-only") + `</b>`:                  "farms",
		`farms ` + fmt.Sprintf(hint, "u-VisuallyHidden") + ` here`:          "farms here",
		`farms ` + fmt.Sprintf(hint, "screen-reader-text") + `here`:         "farms here",
		`<span hidden>link: <i hidden>to</i> </span>farms`:                  "farms",
		`farms <span hidden>` + Fourth + `</span>`:                          "farms " + Fourth,
	} {
		line := func(middle string) string { return "The census counted " + middle + ", which is fewer than before." }
		page := Read(t, StoryAbove("<p>"+line(markup)+"</p>"))
		Equal(t, markup, page.Text, Lines(Text, line(want)))
		if strings.Contains(page.Markdown, "new tab") || strings.Contains(page.Markdown, "14") {
			t.Errorf("%s: the Markdown ends in %q", markup, page.Markdown[len(Text):])
		}
	}
}

func TestStrikeThatIsNeverClosedLosesNoStory(t *testing.T) {
	Equal(t, "text", Read(t, "<s>"+Story).Text, Text)
}
