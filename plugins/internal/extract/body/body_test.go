package body_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/sdk"
)

func TestBodyLeavesOutWhatSurroundsTheStory(t *testing.T) {
	page := Read(t, `<nav>`+Menu+`</nav><article>`+H1+`<p class="standfirst">A dry year has its good sides, and the millers are pleased.</p>
		<p>`+First+`</p><figure><img src="a.jpg"><figcaption>A combine at work in the valley last week.</figcaption></figure>
		<div>Advertisement</div><p>`+Second+`</p><p>Read more: <a href="/b">Barley prices fall for a third week</a></p>
		<p hidden>This is never shown.</p><script>write("<p>Nor is this.</p>")</script><p>`+Third+`</p>
		<ul class="tags"><li><a href="/t/oats">Oats</a></ul></article><section id="comments"><p>`+Comment+`</p></section><footer><p>`+Fourth+`</p></footer>`)
	Equal(t, "text", page.Text, Text)
}

func TestBodySplitOverContainersIsJoined(t *testing.T) {
	part := func(paragraphs string) string {
		return `<section><div class="text">` + paragraphs + `</div></section><div class="promo"><p>Get the best of our stories every morning.</p></div>`
	}
	page := Read(t, H1+part(Prose)+part("<p>"+Fourth+"</p><p>It has the money.</p>"))
	Equal(t, "text", page.Text, Lines(Text, Fourth, "It has the money."))
}

func TestLayoutNamedAfterItsSidebarStillHoldsTheBody(t *testing.T) {
	page := Read(t, `<main>`+H1+`<div class="sidebar-layout"><div class="sidebar-layout__main article-content">`+Prose+`</div></div>
		<div><p>Our next event is in May.</p><p>Tickets are on sale.</p></div></main>`)
	Equal(t, "text", page.Text, Text)
}

func TestOneWordInAClassCondemnsNoBody(t *testing.T) {
	const footnote = "<div><p>The Field Post has served the valley since the first mill was built.</p><p>It is owned by its readers.</p></div>"
	for _, class := range []string{"toc-section", "nav-content", "gallery-text", "newsletter-issue"} {
		box := `<div class="` + class + `">` + Prose + "</div>"
		Equal(t, class, Read(t, "<div>"+H1+box+"</div><hr>"+footnote).Text, Text)
		boxes := Repeated(strings.ReplaceAll(box, "<p>", "<p>%[1]d. "), 3)
		want := Repeated("\n%[1]d. "+strings.ReplaceAll(Text, "\n", "\n%[1]d. "), 3)[1:]
		Equal(t, class+" in three boxes", Read(t, H1+"<div>"+boxes+"</div>").Text, want)
	}
	offer := `<div class="newsletter"><p>Get the best of our stories every morning.</p><p>It is free.</p></div>`
	Equal(t, "a real offer", Read(t, StoryAbove(offer)).Text, Text)
}

func TestBodyInSmallUnlikeBoxesIsJoined(t *testing.T) {
	boxes := `<div class="intro"><p>` + First + `</p></div><section class="a"><h2>Yields</h2><p>` + Second + `</p></section>` +
		`<div class="b"><div><h2>Prices</h2><p>` + Third + `</p></div></div><div class="c"><h2>Water</h2><p>` + Fourth + `</p></div>`
	want := Lines(First, "Yields", Second, "Prices", Third, "Water", Fourth)
	for _, around := range []string{"<article>", "<main>", "<div>"} {
		Equal(t, around, Read(t, "<nav>"+Menu+"</nav>"+around+H1+boxes).Text, want)
	}
}

func TestLongerNextStoryDoesNotWin(t *testing.T) {
	long := strings.Repeat("<p>"+Fourth+"</p>", 20)
	for name, document := range map[string]string{
		"article":      Story + "<article><h1>Rye is late</h1>" + long + "</article>",
		"linked title": Story + `<article><h2><a href="/rye">Rye is late</a></h2>` + long + "</article>",
		"like boxes":   `<div><h1 class="title">` + Headline + "</h1>" + Prose + `</div><div><h1 class="title">Rye is late</h1>` + long + "</div>",
	} {
		Equal(t, name, Read(t, "<title>"+Headline+"</title>"+document).Text, Text)
	}
	Equal(t, "a second h1 as a subheading", Read(t, StoryAbove("<h1>Water</h1><p>"+Fourth+"</p>")).Text, Lines(Text, "Water", Fourth))
}

func TestRoundUpKeepsItsLinkedSubheadings(t *testing.T) {
	for _, item := range []string{"%s", "<div>%s</div>"} {
		items := Repeated(fmt.Sprintf(item, `<h2><a href="https://maker.test/">Drill %d</a></h2><p>`+Second+"</p>"), 3)
		page := Read(t, H1+"<div><p>"+First+"</p>"+items+"</div>")
		Equal(t, item+" kind", page.Kind, sdk.KindArticle)
		Equal(t, item+" text", page.Text, Lines(First, "Drill 1", Second, "Drill 2", Second, "Drill 3", Second))
	}
}

func TestOpeningParagraphInTheHeaderIsKeptUnlessItIsTheSummary(t *testing.T) {
	document := "<article><header>" + H1 + "<p>" + First + "</p></header><div><p>" + Second + "</p><p>" + Third + "</p></div></article>"
	Equal(t, "text", Read(t, document).Text, Text)
	page := Read(t, Meta("og:description", First)+document)
	Equal(t, "text beside a summary", page.Text, Lines(Second, Third))
	Equal(t, "summary", page.Summary, First)
}

func TestWhatInterruptsTheStoryStaysOut(t *testing.T) {
	const title = `<a href="/barley">Barley prices fall for a third week</a>`
	const video = `<div><p>This video comes from another site, which may learn of your visit.</p><p><button>Load</button></p></div>`
	for name, markup := range map[string]string{
		"a labelled link":        "<p>Lue myös tämä: " + title + "</p>",
		"a card of a post":       "<blockquote>" + title + "</blockquote>",
		"a notice on each video": video + video,
	} {
		Equal(t, name, Read(t, StoryAbove(markup+"<p>"+Fourth+"</p>")).Text, Lines(Text, Fourth))
	}
	Equal(t, "a last line of the template", Read(t, StoryAbove("<div>About the writer</div>")).Text, Text)
	data := `<div>{"items":[` + strings.Repeat(`"oats and barley",`, 200) + `0]}</div>`
	Equal(t, "data", Read(t, "<div>"+H1+Prose+"</div><section>"+data+"<p>Oats</p></section>").Text, Text)
}

func TestWhatTheStoryCitesStays(t *testing.T) {
	const source = `<p>Source: <a href="https://ministry.test/">The ministry's report on oats</a></p>`
	const embedded = `<div class="social-embed"><blockquote><p>We never saw <a href="https://x.test/">it</a> so dry.</p></blockquote></div>`
	page := Read(t, StoryAbove(source+embedded+"<p>"+Fourth+"</p>"))
	Equal(t, "text", page.Text, Lines(Text, "Source: The ministry's report on oats", "We never saw it so dry.", Fourth))
}

func TestParagraphsBeforeAReadMoreBoxAreJoined(t *testing.T) {
	styled := func(paragraph string) string { return `<div class="para">` + paragraph + "</div>" }
	rest := strings.Repeat(styled(Second)+styled(Third), 3)
	page := Read(t, H1+"<section>"+styled(Fourth)+styled("It may.")+`<div class="rest">`+rest+"</div></section>")
	Equal(t, "text", page.Text, Fourth+"\nIt may."+strings.Repeat("\n"+Lines(Second, Third), 3))
}

func TestArticleElementsAsPartsOfOneTextAreJoined(t *testing.T) {
	part := func(paragraphs string) string { return `<article class="part">` + paragraphs + "</article>" }
	page := Read(t, H1+`<div class="story-body">`+part(Prose)+part("<h2>Water</h2><p>"+Fourth+"</p>")+"</div>")
	Equal(t, "text", page.Text, Lines(Text, "Water", Fourth))
}

func TestEmbeddedPostWithAHeadlineDoesNotEndTheStory(t *testing.T) {
	page := Read(t, H1+`<div class="entry-content">`+Prose+`<h1><a href="/rye">Rye is late</a></h1><p>`+Fourth+"</p></div>")
	Equal(t, "text", page.Text, Lines(Text, Fourth))
}

func TestStepsWithPicturesAreNoCaptions(t *testing.T) {
	steps := ""
	for _, words := range []string{First, Second, Third, Fourth} {
		steps += `<div class="step"><img src="/step.jpg"><p>` + words + `</p><p>Then rest.</p></div>`
	}
	want := strings.Join([]string{First, Second, Third, Fourth, ""}, "\nThen rest.\n")
	Equal(t, "text", Read(t, "<nav>"+Menu+"</nav><article>"+H1+steps+"</article>").Text+"\n", want)
}

func TestPostThatIsAListOfLinks(t *testing.T) {
	const item = "What the drought means for millers, part %d"
	page := Read(t, `<body class="single-post"><nav>`+Menu+"</nav><article>"+H1+`<div class="entry-content"><ul>`+
		Repeated(`<li><a href="https://other.test/">`+item+"</a>", 4)+"</ul></div></article>")
	Equal(t, "kind", page.Kind, sdk.KindArticle)
	Equal(t, "text", page.Text+"\n", Repeated(item+"\n", 4))
}

func TestSubheadingsListsAndQuotationsStay(t *testing.T) {
	Equal(t, "text", Read(t, Structured).Text, Lines(First, "What it means", "Less straw", "More dust", "Cut", "Bale", "We have never seen the like.", Second))
}

func TestPriceTableKeepsItsRows(t *testing.T) {
	page := Read(t, H1+Prose+`<table><tr><th>Crop<th>Price<tr><td><p>Oats</p><td>181.50<tr><td>Rye<td>160.00</table>`)
	Equal(t, "text", page.Text, Lines(Text, "Crop | Price", "Oats | 181.50", "Rye | 160.00"))
	Equal(t, "markdown", page.Markdown[strings.IndexByte(page.Markdown, '|'):], Lines("| Crop | Price |", "| --- | --- |", "| Oats | 181.50 |", "| Rye | 160.00 |"))
}

func TestEmptyCellsKeepTheirColumns(t *testing.T) {
	page := Read(t, H1+Prose+`<table><tr><th><th>May<th>June<tr><td>Oats<td>&nbsp;<td><b>181</b><tr><td>Rye|mix<td>160<td></table>`)
	Equal(t, "text", page.Text, Lines(Text, "| May | June", "Oats | | 181", "Rye|mix | 160"))
	Equal(t, "markdown", page.Markdown[strings.IndexByte(page.Markdown, '|'):], Lines("|  | May | June |", "| --- | --- | --- |", "| Oats |  | **181** |", `| Rye\|mix | 160 |  |`))
}

func TestDeepNestingLosesNothing(t *testing.T) {
	for _, tag := range []string{"<div>", "<font>", "<table><tr><td>", "<ul><li>", "<b><div></b>"} {
		for depth := 200; depth < 700; depth += 7 {
			page := Read(t, strings.Repeat(tag, depth)+Story+`<a href="/next">Next</a>`)
			Equal(t, tag+" text", page.Text, Text)
			Equal(t, tag+" headline", page.Headline, Headline)
			Equal(t, tag+" links", len(page.Links), 1)
		}
	}
}

// feedEntry wraps a feed's full text as the coordinator does.
func feedEntry(title, content string) string {
	return "<html><head><title>" + title + "</title></head><body><article><h1>" + title + "</h1>" + content + "</article></body></html>"
}

func TestFeedEntryIsTakenWhole(t *testing.T) {
	links := "<ul><li>" + Anchor("/rye", "Rye is late") + "<li>" + Anchor("/hay", "Hay is dear") + "</ul>"
	for _, c := range []struct{ name, title, content, want string }{
		{"paragraphs", Headline, Prose, Text},
		{"bare lines", Headline, First + "<br><br>" + Second, Lines(First, Second)},
		{"a few words", Headline, "Rain at last", "Rain at last"},
		{"no title", "", Prose, Text},
		{"a title with a dash", "Oats - Field Post", "<h2>" + Headline + "</h2>" + Prose, Lines(Headline, Text)},
		{"short ends", Headline, "<p>In brief</p>" + Prose + links, Lines("In brief", Text, "Rye is late", "Hay is dear")},
		{"unlike boxes", Headline, "<div>" + First + `</div><section class="toc"><div>` + Prose + "</div></section><div>So be it</div>", Lines(First, Text, "So be it")},
		{"headings of any kind", Headline, Prose + "<h1>" + Anchor("/rye", "Rye") + "</h1>" + Prose + "<h2>Comments</h2><p>" + Fourth, Lines(Text, "Rye", Text, "Comments", Fourth)},
		{"a caption and sharing", Headline, `<figure><img src="a.jpg"><figcaption>A combine</figcaption></figure>` + Prose + `<div class="share">Tell a friend</div>`, Text},
	} {
		page := ReadPath(t, "/forum/7?page=2", feedEntry(c.title, c.content))
		Equal(t, c.name, page.Text, c.want)
		Equal(t, c.name+" headline", page.Headline, c.title)
		Equal(t, c.name+" kind", page.Kind, sdk.KindArticle)
		Equal(t, c.name+" uncertain", page.KindUncertain, false)
	}
}

func TestPaywallTeaserIsPartial(t *testing.T) {
	for markup, want := range map[string]bool{
		`<div>Subscribe now to continue reading</div>`:    true,
		`<div class="paywall">Choose your plan</div>`:     true,
		JSONLD(`"isAccessibleForFree":false`):             true,
		JSONLD(`"isAccessibleForFree":{"odd":["shape"]}`): false,
		`<div>Subscribe to our newsletter</div>`:          false,
	} {
		Equal(t, markup, Read(t, Story+markup).Partial, want)
	}
}

func TestBodyPrintedForTwoScreenWidthsComesOnce(t *testing.T) {
	for _, classes := range [][2]string{{"wide", "narrow"}, {"text", "text"}, {"article-body", "hidden"}} {
		copies := `<div class="` + classes[0] + `">` + Prose + `</div><div class="` + classes[1] + `">` + Prose + "</div>"
		Equal(t, classes[1], Read(t, "<article>"+H1+copies+"</article>").Text, Text)
	}
	twice := func(line string) string { return `<p class="wide">` + line + `</p><p class="narrow">` + line + "</p>" }
	Equal(t, "line by line", Read(t, "<article>"+H1+twice(First)+twice(Second)+twice(Third)).Text, Text)
	Equal(t, "a refrain", Read(t, StoryAbove(Prose)).Text, Lines(Text, Text))
}
