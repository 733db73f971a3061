package extract

import (
	"flag"
	"os"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/furrow/furrow/plugins/internal/htmltree"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

// TestMain seeds the property tests. Pass -rapid.seed to try others.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// shape lists each line of a tree with the tags around it, and each link with its text.
func shape(document *html.Node) (all []string) {
	o := walk(document, newMemory())
	for i, b := range o.blocks {
		line := o.blockText(i)
		for up := b.owner; up != 0; up = o.elements[up].parent {
			line = o.elements[up].node.Data + "." + o.elements[up].class + " " + line
		}
		all = append(all, line)
	}
	for _, l := range o.links {
		all = append(all, l.href+" "+o.elementText(l.element, maxAnchor))
	}
	return append(all, o.title, o.lang, strings.Join(o.jsonLD, "\n"))
}

func TestNewsPageReadsAsFromTheStandardParser(t *testing.T) {
	document := string(newsPage(1))
	standard, err := html.Parse(strings.NewReader(document))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "outline", shape(htmltree.Parse(document, new(htmltree.Arena))), shape(standard))
}

func TestStorySurvivesAnyFurnitureAroundIt(t *testing.T) {
	furniture := rapid.SliceOfN(rapid.SampledFrom([]string{
		"<nav>" + menu + "</nav>", "<div>" + menu + "</div>", "<footer><p>" + fourth + "</p></footer>", `<div class="comments"><p>` + comment + "</p></div>",
		`<aside><h2>Most read</h2><a href="/x">Barley prices fall for another week running</a></aside>`, "<script>a<b</script>", "<!-- <h1>Old</h1> -->",
		"<div>", "</div>", "<span>", "</p>", "<font>", "<table><tr><td>", "<center>",
	}), 0, 12)
	extractor := New(&topic.Topic{}) // one for all, so that each page meets the memory of the one before
	rapid.Check(t, func(r *rapid.T) {
		page := readAt(t, extractor, address, strings.Join(furniture.Draw(r, "before"), "")+story+strings.Join(furniture.Draw(r, "after"), ""))
		if page.Kind != sdk.KindArticle || page.Headline != headline || page.Text != text {
			r.Fatalf("got kind %d, %q, %q", page.Kind, page.Headline, page.Text)
		}
	})
}
