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

func TestCategoryInOtherThemes(t *testing.T) {
	const name = `Oats &amp; Rye`
	for theme, document := range map[string]string{
		"a class of the body":   `<body class="single single-post postid-7 category-oats-rye">` + categoryMenu + story,
		"a post without hentry": categoryMenu + h1 + `<div class="post-7 status-publish category-oats-rye">` + prose + `</div>`,
		"a translated base":     `<div><a href="/kategorie/oats-rye/">` + name + `</a></div>` + story,
		"a line below the post": `<div>` + story + `<div class="post-meta"><a href="/category/oats-rye/">` + name + `</a></div></div>`,
		"a mark in the link":    story + `<a href="/category/oats-rye/" rel="category tag">» ` + name + `</a>`,
	} {
		equal(t, theme, read(t, document).Section, "Oats & Rye")
	}
	equal(t, "a slug that is a number", read(t, `<div class="hentry category-12">`+story+`</div>`).Section, "")
}

func TestSectionIsTheFirstOfAJoinedList(t *testing.T) {
	for _, c := range []struct{ declared, link, want string }{
		{"Crops,Weather", "", "Crops"},
		{"Crops, Weather, oats, dry summer", "", "Crops"},
		{"Crops, Food & Drink", "Crops", "Crops"},
		{"Food, Drink & Travel", "", "Food, Drink & Travel"},
		{"Perth, Scotland", "Perth, Scotland", "Perth, Scotland"},
	} {
		document := jsonLD(`"articleSection":"`+c.declared+`"`) + `<a href="/s">` + c.link + `</a>` + story
		equal(t, c.declared, read(t, document).Section, c.want)
	}
}
