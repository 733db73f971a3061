package embedded_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/sdk"
)

func articleBody(body string) string {
	return JSONLD(`"headline":"` + Headline + `","articleBody":` + Quoted(body))
}

// scriptData is a framework's data with a story of that title and those fields.
func scriptData(title, fields string) string {
	return `<script type="application/json">{"props":{"post":{"title":"` + title + `",` + fields + `}}}</script>`
}

func TestBodyThatThePageDoesNotShow(t *testing.T) {
	richText := `"body":[{"type":"paragraph","children":[{"text":"` + First + `"}]},{"type":"image","text":"A combine at work."},` +
		`{"type":"paragraph","children":[{"text":"` + Second[:9] + `"},{"text":"` + Second[9:] + `"}]},{"type":"text","content":"` + Third + `"}]`
	state := `{"story":{"slug":"oats","title":"Oats","content":` + Quoted(Prose) + `}}`
	for _, c := range []struct {
		name, document string
		want           sdk.TextSource
	}{
		{"lines in JSON-LD", Shell + articleBody(Text), sdk.TextFromJSONLD},
		{"HTML in JSON-LD", Shell + articleBody(Prose), sdk.TextFromJSONLD},
		{"escaped HTML in JSON-LD", Shell + articleBody(strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(Prose)), sdk.TextFromJSONLD},
		{"the rest in JSON-LD", Teaser + articleBody(Text), sdk.TextFromJSONLD},
		{"HTML in data", Shell + scriptData(Headline, `"content":`+Quoted(Prose)), sdk.TextFromScriptData},
		{"rich text in data", Teaser + scriptData(Headline, richText), sdk.TextFromScriptData},
		{"data in a variable", Shell + "<script>window.state = " + state + ";start()</script>", sdk.TextFromScriptData},
		{"data in a string", Shell + "<script>window.state = JSON.parse(" + Quoted(state) + ")</script>", sdk.TextFromScriptData},
		{"flight data", Shell + Flight(fmt.Sprintf("1:I[7,[]]\na:T%x,", len(Prose))+Prose[:50], Prose[50:]+
			`2:["$","div",null,{"post":{"title":"`+Headline+`","body":"$a"}}]`+"\n"), sdk.TextFromScriptData},
		{"Nuxt's table", Shell + Nuxt(`{"data":2},["ShallowReactive",3],{"title":4,"body":5,"views":6},"`+Headline+`",`+Quoted(Prose)+",3"), sdk.TextFromScriptData},
		{"noscript", Shell + "<noscript>" + Story + "</noscript>", sdk.TextFromNoscript},
		{"streamed story", Shell + `<template id="B:0"></template><div hidden id="S:0">` + Story + "</div>", sdk.TextFromHiddenHTML},
		{"streamed out of order", "<article>" + H1 + `<template id="P:1"></template><template id="P:2"></template></article>` +
			`<div hidden id="S:2"><p>` + Second + "</p><p>" + Third + `</p></div><div hidden id="S:1"><p>` + First + "</p></div>", sdk.TextFromHiddenHTML},
	} {
		page := Read(t, c.document)
		Equal(t, c.name+" text", page.Text, Text)
		Equal(t, c.name+" markdown", page.Markdown, strings.ReplaceAll(Text, "\n", "\n\n"))
		Equal(t, c.name+" source", page.TextSource, c.want)
		Equal(t, c.name+" kind", page.Kind, sdk.KindArticle)
		Equal(t, c.name+" partial", page.Partial, false)
		Equal(t, c.name+" needs scripts", page.NeedsJavaScript, false)
	}
}

func TestShownBodyBeatsACopyThatAddsLittle(t *testing.T) {
	page := Read(t, Story+articleBody(Lines(Text, "A combine at work in the valley.")))
	Equal(t, "text", page.Text, Text)
	Equal(t, "source", page.TextSource, sdk.TextFromPage)
}

func TestUnseenTextThatIsNotTheStoryIsLeft(t *testing.T) {
	for name, markup := range map[string]string{
		"another story's data": scriptData("Rye is late again", `"content":`+Quoted(Prose)),
		"a plea for scripts":   "<noscript><p>Please turn on JavaScript.</p>" + Prose + "</noscript>",
		"a cut-off flight":     Flight(`a:Tffff,` + Prose),
		"broken data":          `<script>{"title":"` + Headline + `","content":"` + Prose + "</script>",
	} {
		page := Read(t, Teaser+markup)
		Equal(t, name, page.Text, First)
		Equal(t, name+" source", page.TextSource, sdk.TextFromPage)
	}
}

func TestPaidStoryStaysPartial(t *testing.T) {
	const rest = "<p>" + Second + "</p><p>" + Third + "</p>"
	paid := JSONLD(`"isAccessibleForFree":"False"`)
	for name, document := range map[string]string{
		"JSON-LD":           Teaser + JSONLD(`"isAccessibleForFree":false,"articleBody":`+Quoted(Text)),
		"a paid part":       Teaser + JSONLD(`"hasPart":{"isAccessibleForFree":false},"articleBody":`+Quoted(Text)),
		"a notice":          Teaser + "<div>Subscribe to continue reading</div>" + articleBody(Text),
		"data":              Teaser + scriptData(Headline, `"isPremium":true,"content":`+Quoted(Prose)),
		"noscript":          paid + Teaser + "<noscript>" + Prose + "</noscript>",
		"a hidden box":      paid + "<article>" + H1 + "<p>" + First + "</p><div hidden>" + rest + "</div></article>",
		"a streamed box":    paid + Teaser + `<div hidden id="S:0">` + rest + "</div>",
		"a teaser in a div": "<article>" + H1 + "<div>" + First + "</div></article>" + JSONLD(`"isAccessibleForFree":false,"articleBody":`+Quoted(Text)),
	} {
		page := Read(t, document)
		Equal(t, name+" text", page.Text, First)
		Equal(t, name+" markdown", page.Markdown, First)
		Equal(t, name+" partial", page.Partial, true)
		Equal(t, name+" source", page.TextSource, sdk.TextFromPage)
	}
}

func TestPaywallNoticeInTheBodyEndsIt(t *testing.T) {
	page := Read(t, StoryAbove("<p>To view the full story, please subscribe.</p><p>Members also get the almanac and a seat at the show.</p>"))
	Equal(t, "text", page.Text, Text)
	Equal(t, "partial", page.Partial, true)
	const cited = "The sign on the mill said “Register to read on”."
	Equal(t, "a cited notice", Read(t, StoryAbove("<p>"+cited+"</p><p>"+Fourth+"</p>")).Text, Lines(Text, cited, Fourth))
}
