package outline_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/htmltree"
)

// shape lists each line of a tree with the tags around it, and each link with its text.
func shape(document *html.Node) (all []string) {
	o := outline.Walk(document, "", outline.NewMemory())
	for i, b := range o.Blocks {
		line := o.BlockText(i)
		for up := b.Owner; up != 0; up = o.Elements[up].Parent {
			line = o.Elements[up].Node.Data + "." + o.Elements[up].Class + " " + line
		}
		all = append(all, line)
	}
	for _, l := range o.Links {
		all = append(all, l.Href+" "+o.ElementText(l.Element, 200))
	}
	return append(all, o.Title, o.Lang, strings.Join(o.JSONLD, "\n"))
}

func TestNewsPageReadsAsFromTheStandardParser(t *testing.T) {
	document := string(NewsPage(1))
	standard, err := html.Parse(strings.NewReader(document))
	if err != nil {
		t.Fatal(err)
	}
	Equal(t, "outline", shape(htmltree.Parse(document, new(htmltree.Arena))), shape(standard))
}

func TestTagPathsTellTemplatesApart(t *testing.T) {
	one, another := Read(t, string(NewsPage(1))).TagPaths, Read(t, string(NewsPage(2))).TagPaths
	Equal(t, "paths of one template", one, another)
	common := slices.DeleteFunc(Read(t, "<table><tr><td>"+Menu+"<td>"+Story).TagPaths, func(path uint32) bool { return !slices.Contains(one, path) })
	Equal(t, "paths shared with another template (html, head and body)", len(common), 3)
	Equal(t, "paths of a varied page", len(Read(t, Repeated("<x-%d></x-%[1]d>", 2000)).TagPaths), outline.MaxTagPaths)
}
