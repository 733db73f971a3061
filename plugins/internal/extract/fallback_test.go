package extract

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/sdk"
)

const (
	shell  = "<title>" + headline + "</title><nav>" + menu + `</nav><div id="root"></div>`
	teaser = "<article>" + h1 + "<div><p>" + first + "</p><button>Show more</button></div></article>"
)

func quoted(s string) string {
	encoded, _ := json.Marshal(s) // a string always encodes
	return string(encoded)
}

func articleBody(body string) string {
	return jsonLD(`"headline":"` + headline + `","articleBody":` + quoted(body))
}

// scriptData is a framework's data with a story of that title and those fields.
func scriptData(title, fields string) string {
	return `<script type="application/json">{"props":{"post":{"title":"` + title + `",` + fields + `}}}</script>`
}

func flight(pieces ...string) (scripts string) {
	for _, piece := range pieces {
		scripts += "<script>self.__next_f.push([1," + quoted(piece) + "])</script>"
	}
	return scripts
}

func nuxt(entries string) string {
	return `<script type="application/json">[["ShallowReactive",1],` + entries + "]</script>"
}

func TestBodyThatThePageDoesNotShow(t *testing.T) {
	richText := `"body":[{"type":"paragraph","children":[{"text":"` + first + `"}]},{"type":"image","text":"A combine at work."},` +
		`{"type":"paragraph","children":[{"text":"` + second[:9] + `"},{"text":"` + second[9:] + `"}]},{"type":"text","content":"` + third + `"}]`
	state := `{"story":{"slug":"oats","title":"Oats","content":` + quoted(prose) + `}}`
	for _, c := range []struct {
		name, document string
		want           sdk.TextSource
	}{
		{"lines in JSON-LD", shell + articleBody(text), sdk.TextFromJSONLD},
		{"HTML in JSON-LD", shell + articleBody(prose), sdk.TextFromJSONLD},
		{"escaped HTML in JSON-LD", shell + articleBody(strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(prose)), sdk.TextFromJSONLD},
		{"the rest in JSON-LD", teaser + articleBody(text), sdk.TextFromJSONLD},
		{"HTML in data", shell + scriptData(headline, `"content":`+quoted(prose)), sdk.TextFromScriptData},
		{"rich text in data", teaser + scriptData(headline, richText), sdk.TextFromScriptData},
		{"data in a variable", shell + "<script>window.state = " + state + ";start()</script>", sdk.TextFromScriptData},
		{"data in a string", shell + "<script>window.state = JSON.parse(" + quoted(state) + ")</script>", sdk.TextFromScriptData},
		{"flight data", shell + flight(fmt.Sprintf("1:I[7,[]]\na:T%x,", len(prose))+prose[:50], prose[50:]+
			`2:["$","div",null,{"post":{"title":"`+headline+`","body":"$a"}}]`+"\n"), sdk.TextFromScriptData},
		{"Nuxt's table", shell + nuxt(`{"data":2},["ShallowReactive",3],{"title":4,"body":5,"views":6},"`+headline+`",`+quoted(prose)+",3"), sdk.TextFromScriptData},
		{"noscript", shell + "<noscript>" + story + "</noscript>", sdk.TextFromNoscript},
		{"streamed story", shell + `<template id="B:0"></template><div hidden id="S:0">` + story + "</div>", sdk.TextFromHiddenHTML},
		{"streamed out of order", "<article>" + h1 + `<template id="P:1"></template><template id="P:2"></template></article>` +
			`<div hidden id="S:2"><p>` + second + "</p><p>" + third + `</p></div><div hidden id="S:1"><p>` + first + "</p></div>", sdk.TextFromHiddenHTML},
	} {
		page := read(t, c.document)
		equal(t, c.name+" text", page.Text, text)
		equal(t, c.name+" markdown", page.Markdown, strings.ReplaceAll(text, "\n", "\n\n"))
		equal(t, c.name+" source", page.TextSource, c.want)
		equal(t, c.name+" kind", page.Kind, sdk.KindArticle)
		equal(t, c.name+" partial", page.Partial, false)
		equal(t, c.name+" needs scripts", page.NeedsJavaScript, false)
	}
}

func TestShownBodyBeatsACopyThatAddsLittle(t *testing.T) {
	page := read(t, story+articleBody(lines(text, "A combine at work in the valley.")))
	equal(t, "text", page.Text, text)
	equal(t, "source", page.TextSource, sdk.TextFromPage)
}

func TestUnseenTextThatIsNotTheStoryIsLeft(t *testing.T) {
	for name, markup := range map[string]string{
		"another story's data": scriptData("Rye is late again", `"content":`+quoted(prose)),
		"a plea for scripts":   "<noscript><p>Please turn on JavaScript.</p>" + prose + "</noscript>",
		"a cut-off flight":     flight(`a:Tffff,` + prose),
		"broken data":          `<script>{"title":"` + headline + `","content":"` + prose + "</script>",
	} {
		page := read(t, teaser+markup)
		equal(t, name, page.Text, first)
		equal(t, name+" source", page.TextSource, sdk.TextFromPage)
	}
}

func TestPaidStoryStaysPartial(t *testing.T) {
	const rest = "<p>" + second + "</p><p>" + third + "</p>"
	paid := jsonLD(`"isAccessibleForFree":"False"`)
	for name, document := range map[string]string{
		"JSON-LD":           teaser + jsonLD(`"isAccessibleForFree":false,"articleBody":`+quoted(text)),
		"a paid part":       teaser + jsonLD(`"hasPart":{"isAccessibleForFree":false},"articleBody":`+quoted(text)),
		"a notice":          teaser + "<div>Subscribe to continue reading</div>" + articleBody(text),
		"data":              teaser + scriptData(headline, `"isPremium":true,"content":`+quoted(prose)),
		"noscript":          paid + teaser + "<noscript>" + prose + "</noscript>",
		"a hidden box":      paid + "<article>" + h1 + "<p>" + first + "</p><div hidden>" + rest + "</div></article>",
		"a streamed box":    paid + teaser + `<div hidden id="S:0">` + rest + "</div>",
		"a teaser in a div": "<article>" + h1 + "<div>" + first + "</div></article>" + jsonLD(`"isAccessibleForFree":false,"articleBody":`+quoted(text)),
	} {
		page := read(t, document)
		equal(t, name+" text", page.Text, first)
		equal(t, name+" markdown", page.Markdown, first)
		equal(t, name+" partial", page.Partial, true)
		equal(t, name+" source", page.TextSource, sdk.TextFromPage)
	}
}

func TestPaywallNoticeInTheBodyEndsIt(t *testing.T) {
	page := read(t, storyAbove("<p>To view the full story, please subscribe.</p><p>Members also get the almanac and a seat at the show.</p>"))
	equal(t, "text", page.Text, text)
	equal(t, "partial", page.Partial, true)
	const cited = "The sign on the mill said “Register to read on”."
	equal(t, "a cited notice", read(t, storyAbove("<p>"+cited+"</p><p>"+fourth+"</p>")).Text, lines(text, cited, fourth))
}
