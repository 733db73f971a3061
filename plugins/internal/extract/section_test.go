package extract

import "testing"

// categoryMenu names every category, the story's not first.
const categoryMenu = `<nav><a href="/category/cattle/">Cattle</a> <a href="/category/farm/oats-rye/">Oats &amp; Rye</a></nav>`

func TestWordPressCategoryIsTheSection(t *testing.T) {
	post := func(class, above, below string) string {
		return categoryMenu + `<article class="` + class + `">` + above + h1 + "<div>" + prose + "</div>" + below + "</article>"
	}
	for name, document := range map[string]string{
		"classic theme":    post("", "", `<footer><a href="/category/oats-rye/" rel="category tag">Oats &amp; Rye</a></footer>`),
		"plain permalinks": post("", "", `<footer>In <a href="/?cat=4" rel="category">Oats &amp; Rye</a></footer>`),
		"block theme": post("", "", `<div class="taxonomy-post_tag"><a href="/?tag=dry" rel="tag">dry</a></div>
			<div class="taxonomy-category wp-block-post-terms"><a href="/?cat=4" rel="tag">Oats &amp; Rye</a></div>`),
		"a link without a rel":   post("", `<div><a href="/category/oats-rye/">Oats &amp; Rye</a></div>`, ""),
		"only in the post class": post("post type-post hentry category-oats-rye tag-dry", "", ""),
		"after a teaser's": `<aside><a href="/category/cattle/" rel="category tag">Cattle</a></aside>` +
			post("", "", `<footer><a href="/category/oats-rye/" rel="category tag">Oats &amp; Rye</a></footer>`),
	} {
		equal(t, name, read(t, document).Section, "Oats & Rye")
	}
	equal(t, "no link at all", read(t, post("hentry category-dry-farming", "", "")).Section, "Dry farming")
	equal(t, "only a menu", read(t, post("", "", "")).Section, "")
}

func TestBlockThemesCategoryIsNoTag(t *testing.T) {
	page := read(t, story+`<div class="taxonomy-category"><a href="/c" rel="tag">Crops</a></div>
		<div class="taxonomy-post_tag"><a href="/t" rel="tag">oats</a></div>`)
	equal(t, "tags", page.Tags, []string{"oats"})
}
