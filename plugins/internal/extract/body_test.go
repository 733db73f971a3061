package extract

import (
	"fmt"
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/sdk"
)

func TestBodyLeavesOutWhatSurroundsTheStory(t *testing.T) {
	page := read(t, `<nav>`+menu+`</nav><article>`+h1+`<p class="standfirst">A dry year has its good sides, and the millers are pleased.</p>
		<p>`+first+`</p><figure><img src="a.jpg"><figcaption>A combine at work in the valley last week.</figcaption></figure>
		<div>Advertisement</div><p>`+second+`</p><p>Read more: <a href="/b">Barley prices fall for a third week</a></p>
		<p hidden>This is never shown.</p><script>write("<p>Nor is this.</p>")</script><p>`+third+`</p>
		<ul class="tags"><li><a href="/t/oats">Oats</a></ul></article><section id="comments"><p>`+comment+`</p></section><footer><p>`+fourth+`</p></footer>`)
	equal(t, "text", page.Text, text)
}

func TestBodySplitOverContainersIsJoined(t *testing.T) {
	part := func(paragraphs string) string {
		return `<section><div class="text">` + paragraphs + `</div></section><div class="promo"><p>Get the best of our stories every morning.</p></div>`
	}
	page := read(t, h1+part(prose)+part("<p>"+fourth+"</p><p>It has the money.</p>"))
	equal(t, "text", page.Text, lines(text, fourth, "It has the money."))
}

func TestLayoutNamedAfterItsSidebarStillHoldsTheBody(t *testing.T) {
	page := read(t, `<main>`+h1+`<div class="sidebar-layout"><div class="sidebar-layout__main article-content">`+prose+`</div></div>
		<div><p>Our next event is in May.</p><p>Tickets are on sale.</p></div></main>`)
	equal(t, "text", page.Text, text)
}

func TestOneWordInAClassCondemnsNoBody(t *testing.T) {
	const footnote = "<div><p>The Field Post has served the valley since the first mill was built.</p><p>It is owned by its readers.</p></div>"
	for _, class := range []string{"toc-section", "nav-content", "gallery-text", "newsletter-issue"} {
		box := `<div class="` + class + `">` + prose + "</div>"
		equal(t, class, read(t, "<div>"+h1+box+"</div><hr>"+footnote).Text, text)
		equal(t, class+" in three boxes", read(t, h1+"<div>"+box+box+box+"</div>").Text, lines(text, text, text))
	}
	offer := `<div class="newsletter"><p>Get the best of our stories every morning.</p><p>It is free.</p></div>`
	equal(t, "a real offer", read(t, storyAbove(offer)).Text, text)
}

func TestBodyInSmallUnlikeBoxesIsJoined(t *testing.T) {
	boxes := `<div class="intro"><p>` + first + `</p></div><section class="a"><h2>Yields</h2><p>` + second + `</p></section>` +
		`<div class="b"><div><h2>Prices</h2><p>` + third + `</p></div></div><div class="c"><h2>Water</h2><p>` + fourth + `</p></div>`
	want := lines(first, "Yields", second, "Prices", third, "Water", fourth)
	for _, around := range []string{"<article>", "<main>", "<div>"} {
		equal(t, around, read(t, "<nav>"+menu+"</nav>"+around+h1+boxes).Text, want)
	}
}

func TestLongerNextStoryDoesNotWin(t *testing.T) {
	long := strings.Repeat("<p>"+fourth+"</p>", 20)
	for name, document := range map[string]string{
		"article":      story + "<article><h1>Rye is late</h1>" + long + "</article>",
		"linked title": story + `<article><h2><a href="/rye">Rye is late</a></h2>` + long + "</article>",
		"like boxes":   `<div><h1 class="title">` + headline + "</h1>" + prose + `</div><div><h1 class="title">Rye is late</h1>` + long + "</div>",
	} {
		equal(t, name, read(t, "<title>"+headline+"</title>"+document).Text, text)
	}
	equal(t, "a second h1 as a subheading", read(t, storyAbove("<h1>Water</h1><p>"+fourth+"</p>")).Text, lines(text, "Water", fourth))
}

func TestRoundUpKeepsItsLinkedSubheadings(t *testing.T) {
	for _, item := range []string{"%s", "<div>%s</div>"} {
		items := repeated(fmt.Sprintf(item, `<h2><a href="https://maker.test/">Drill %d</a></h2><p>`+second+"</p>"), 3)
		page := read(t, h1+"<div><p>"+first+"</p>"+items+"</div>")
		equal(t, item+" kind", page.Kind, sdk.KindArticle)
		equal(t, item+" text", page.Text, lines(first, "Drill 1", second, "Drill 2", second, "Drill 3", second))
	}
}

func TestOpeningParagraphInTheHeaderIsKeptUnlessItIsTheSummary(t *testing.T) {
	document := "<article><header>" + h1 + "<p>" + first + "</p></header><div><p>" + second + "</p><p>" + third + "</p></div></article>"
	equal(t, "text", read(t, document).Text, text)
	page := read(t, meta("og:description", first)+document)
	equal(t, "text beside a summary", page.Text, lines(second, third))
	equal(t, "summary", page.Summary, first)
}

func TestWhatInterruptsTheStoryStaysOut(t *testing.T) {
	const title = `<a href="/barley">Barley prices fall for a third week</a>`
	const video = `<div><p>This video comes from another site, which may learn of your visit.</p><p><button>Load</button></p></div>`
	for name, markup := range map[string]string{
		"a labelled link":        "<p>Lue myös tämä: " + title + "</p>",
		"a card of a post":       "<blockquote>" + title + "</blockquote>",
		"a notice on each video": video + video,
	} {
		equal(t, name, read(t, storyAbove(markup+"<p>"+fourth+"</p>")).Text, lines(text, fourth))
	}
	equal(t, "a last line of the template", read(t, storyAbove("<div>About the writer</div>")).Text, text)
	data := `<div>{"items":[` + strings.Repeat(`"oats and barley",`, 200) + `0]}</div>`
	equal(t, "data", read(t, "<div>"+h1+prose+"</div><section>"+data+"<p>Oats</p></section>").Text, text)
}

func TestWhatTheStoryCitesStays(t *testing.T) {
	const source = `<p>Source: <a href="https://ministry.test/">The ministry's report on oats</a></p>`
	const embedded = `<div class="social-embed"><blockquote><p>We never saw <a href="https://x.test/">it</a> so dry.</p></blockquote></div>`
	page := read(t, storyAbove(source+embedded+"<p>"+fourth+"</p>"))
	equal(t, "text", page.Text, lines(text, "Source: The ministry's report on oats", "We never saw it so dry.", fourth))
}

func TestParagraphsBeforeAReadMoreBoxAreJoined(t *testing.T) {
	styled := func(paragraph string) string { return `<div class="para">` + paragraph + "</div>" }
	rest := strings.Repeat(styled(second)+styled(third), 3)
	page := read(t, h1+"<section>"+styled(fourth)+styled("It may.")+`<div class="rest">`+rest+"</div></section>")
	equal(t, "text", page.Text, fourth+"\nIt may."+strings.Repeat("\n"+lines(second, third), 3))
}

func TestArticleElementsAsPartsOfOneTextAreJoined(t *testing.T) {
	part := func(paragraphs string) string { return `<article class="part">` + paragraphs + "</article>" }
	page := read(t, h1+`<div class="story-body">`+part(prose)+part("<h2>Water</h2><p>"+fourth+"</p>")+"</div>")
	equal(t, "text", page.Text, lines(text, "Water", fourth))
}

func TestEmbeddedPostWithAHeadlineDoesNotEndTheStory(t *testing.T) {
	page := read(t, h1+`<div class="entry-content">`+prose+`<h1><a href="/rye">Rye is late</a></h1><p>`+fourth+"</p></div>")
	equal(t, "text", page.Text, lines(text, fourth))
}

func TestStepsWithPicturesAreNoCaptions(t *testing.T) {
	steps := ""
	for _, words := range []string{first, second, third, fourth} {
		steps += `<div class="step"><img src="/step.jpg"><p>` + words + `</p><p>Then rest.</p></div>`
	}
	want := strings.Join([]string{first, second, third, fourth, ""}, "\nThen rest.\n")
	equal(t, "text", read(t, "<nav>"+menu+"</nav><article>"+h1+steps+"</article>").Text+"\n", want)
}

func TestPostThatIsAListOfLinks(t *testing.T) {
	const item = "What the drought means for millers, part %d"
	page := read(t, `<body class="single-post"><nav>`+menu+"</nav><article>"+h1+`<div class="entry-content"><ul>`+
		repeated(`<li><a href="https://other.test/">`+item+"</a>", 4)+"</ul></div></article>")
	equal(t, "kind", page.Kind, sdk.KindArticle)
	equal(t, "text", page.Text+"\n", repeated(item+"\n", 4))
}

const structured = `<article>` + h1 + `<p>` + first + `</p><h2>What it means</h2><ul><li>Less <b>straw</b><li>More <a href="/dust">dust</a></ul>
	<ol><li>Cut<li>Bale</ol><blockquote><p>We have <em>never</em> seen the like.</p></blockquote><p>` + second + `</p></article>`

func TestSubheadingsListsAndQuotationsStay(t *testing.T) {
	equal(t, "text", read(t, structured).Text, lines(first, "What it means", "Less straw", "More dust", "Cut", "Bale", "We have never seen the like.", second))
}

func TestMarkdown(t *testing.T) {
	equal(t, "markdown", read(t, structured).Markdown, lines(first, "", "## What it means", "", "- Less **straw**", "- More [dust](https://www.fieldpost.test/dust)", "",
		"1. Cut", "2. Bale", "", "> We have *never* seen the like.", "", second))
}

func TestTextNeverBecomesMarkdown(t *testing.T) {
	page := read(t, h1+prose+`<p># 1 is &lt;img src=x&gt; and [this](that), <a href="javascript:go()">*they*</a> say.</p>`)
	equal(t, "last line", page.Markdown[strings.LastIndexByte(page.Markdown, '\n')+1:], `\# 1 is \<img src=x> and \[this\](that), \*they\* say.`)
}

func TestPriceTableKeepsItsRows(t *testing.T) {
	page := read(t, h1+prose+`<table><tr><th>Crop<th>Price<tr><td><p>Oats</p><td>181.50<tr><td>Rye<td>160.00</table>`)
	equal(t, "text", page.Text, lines(text, "Crop | Price", "Oats | 181.50", "Rye | 160.00"))
	equal(t, "markdown", page.Markdown[strings.IndexByte(page.Markdown, '|'):], lines("| Crop | Price |", "| --- | --- |", "| Oats | 181.50 |", "| Rye | 160.00 |"))
}

func TestEmptyCellsKeepTheirColumns(t *testing.T) {
	page := read(t, h1+prose+`<table><tr><th><th>May<th>June<tr><td>Oats<td>&nbsp;<td><b>181</b><tr><td>Rye|mix<td>160<td></table>`)
	equal(t, "text", page.Text, lines(text, "| May | June", "Oats | | 181", "Rye|mix | 160"))
	equal(t, "markdown", page.Markdown[strings.IndexByte(page.Markdown, '|'):], lines("|  | May | June |", "| --- | --- | --- |", "| Oats |  | **181** |", `| Rye\|mix | 160 |  |`))
}

func TestDeepNestingLosesNothing(t *testing.T) {
	for _, tag := range []string{"<div>", "<font>", "<table><tr><td>", "<ul><li>", "<b><div></b>"} {
		for depth := 200; depth < 700; depth += 7 {
			page := read(t, strings.Repeat(tag, depth)+story+`<a href="/next">Next</a>`)
			equal(t, tag+" text", page.Text, text)
			equal(t, tag+" headline", page.Headline, headline)
			equal(t, tag+" links", len(page.Links), 1)
		}
	}
}
