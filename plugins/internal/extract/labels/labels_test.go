package labels_test

import (
	"testing"

	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
)

func TestSiteName(t *testing.T) {
	for _, markup := range []string{
		Meta("og:site_name", "Hill Notes"),
		JSONLD(`"publisher":{"name":"Hill Notes"}`),
		`<title>` + Headline + ` | Crops | Hill Notes</title>`,
		`<title>Hill Notes: ` + Headline + `</title>`,
	} {
		Equal(t, markup, Read(t, markup+Story).SiteName, "Hill Notes")
	}
	Equal(t, "none", Read(t, `<title>`+Headline+`</title>`+Story).SiteName, "")
}

func TestTags(t *testing.T) {
	for _, markup := range []string{
		Meta("article:tag", "oats") + Meta("article:tag", "dry weather") + Meta("article:tag", "Oats"),
		JSONLD(`"keywords":"oats, dry weather"`),
		`<a rel="tag" href="/t/1">oats</a> <a rel="tag" href="/t/2">dry weather</a>`,
	} {
		Equal(t, markup, Read(t, Story+markup).Tags, []string{"oats", "dry weather"})
	}
}

func TestSection(t *testing.T) {
	for _, markup := range []string{
		Meta("article:section", "Crops"),
		JSONLD(`"articleSection":["Crops","Oats"]`),
		`<a rel="category tag" href="/c/crops">Crops</a>`,
		`<div class="breadcrumbs"><a href="/">Home</a> › <a href="/crops">Crops</a> › <a href="/news/oats">` + Headline + `</a></div>`,
	} {
		Equal(t, markup, Read(t, markup+Story).Section, "Crops")
	}
}

// categoryMenu names every category, the story's not first.
const categoryMenu = `<nav><a href="/category/cattle/">Cattle</a> <a href="/category/farm/oats-rye/">Oats &amp; Rye</a></nav>`

func TestWordPressCategoryIsTheSection(t *testing.T) {
	post := func(class, above, below string) string {
		return categoryMenu + `<article class="` + class + `">` + above + H1 + "<div>" + Prose + "</div>" + below + "</article>"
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
		Equal(t, name, Read(t, document).Section, "Oats & Rye")
	}
	Equal(t, "no link at all", Read(t, post("hentry category-dry-farming", "", "")).Section, "Dry farming")
	Equal(t, "only a menu", Read(t, post("", "", "")).Section, "")
}

func TestBlockThemesCategoryIsNoTag(t *testing.T) {
	page := Read(t, Story+`<div class="taxonomy-category"><a href="/c" rel="tag">Crops</a></div>
		<div class="taxonomy-post_tag"><a href="/t" rel="tag">oats</a></div>`)
	Equal(t, "tags", page.Tags, []string{"oats"})
}

func TestCategoryInOtherThemes(t *testing.T) {
	const name = `Oats &amp; Rye`
	for theme, document := range map[string]string{
		"a class of the body":   `<body class="single single-post postid-7 category-oats-rye">` + categoryMenu + Story,
		"a post without hentry": categoryMenu + H1 + `<div class="post-7 status-publish category-oats-rye">` + Prose + `</div>`,
		"a translated base":     `<div><a href="/kategorie/oats-rye/">` + name + `</a></div>` + Story,
		"a line below the post": `<div>` + Story + `<div class="post-meta"><a href="/category/oats-rye/">` + name + `</a></div></div>`,
		"a mark in the link":    Story + `<a href="/category/oats-rye/" rel="category tag">» ` + name + `</a>`,
	} {
		Equal(t, theme, Read(t, document).Section, "Oats & Rye")
	}
	Equal(t, "a slug that is a number", Read(t, `<div class="hentry category-12">`+Story+`</div>`).Section, "")
}

func TestSectionIsTheFirstOfAJoinedList(t *testing.T) {
	for _, c := range []struct{ declared, link, want string }{
		{"Crops,Weather", "", "Crops"},
		{"Crops, Weather, oats, dry summer", "", "Crops"},
		{"Crops, Food & Drink", "Crops", "Crops"},
		{"Food, Drink & Travel", "", "Food, Drink & Travel"},
		{"Perth, Scotland", "Perth, Scotland", "Perth, Scotland"},
	} {
		document := JSONLD(`"articleSection":"`+c.declared+`"`) + `<a href="/s">` + c.link + `</a>` + Story
		Equal(t, c.declared, Read(t, document).Section, c.want)
	}
}
