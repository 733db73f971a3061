package metadata

import (
	"slices"
	"testing"

	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/htmltree"
)

func read(document string) *Metadata {
	tree := htmltree.Parse(document, new(htmltree.Arena))
	return Read(outline.Walk(tree, "https://fieldpost.test/oats", outline.NewMemory()), "")
}

func TestGraphIsFollowedThroughItsReferences(t *testing.T) {
	m := read(`<html lang="en"><meta property="og:locale" content="en_GB"><script type="application/ld+json">{"@graph":[
		{"@type":"NewsArticle","author":[{"@id":"#ann"},"Bo Dale"],"publisher":{"name":"Field &amp; Post"}},
		{"@id":"#ann","name":"Ann Lee"}]}</script>`)
	got := append(m.Values(m.Article, "author", "name"), m.SiteName(), m.Locale)
	if want := []string{"Ann Lee", "Bo Dale", "Field & Post", "en-gb"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSiteComesOffEitherEndOfATitle(t *testing.T) {
	for title, want := range map[string]string{
		"Oats are in - The Field Post":     "Oats are in",
		"Field Post: Oats are in":          "Oats are in",
		"Oats are in | Crops | Field Post": "Oats are in",
		"Oats are in - and rye is late":    "Oats are in - and rye is late",
	} {
		if got := read("<title>" + title + "</title>").Site.TrimFrom(title); got != want {
			t.Errorf("%q gives %q, want %q", title, got, want)
		}
	}
}
