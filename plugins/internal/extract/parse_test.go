package extract

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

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

func parsesAsTheStandard(t interface{ Fatalf(string, ...any) }, document string) {
	standard, err := html.Parse(strings.NewReader(document))
	if err != nil {
		t.Fatalf("%v", err)
	}
	if got, want := lines(shape(parse(document, newMemory()))...), lines(shape(standard)...); got != want {
		t.Fatalf("%s\ngives\n%s\nwant\n%s", document, got, want)
	}
}

var sloppy = []string{
	`<P CLASS=a>one<P class='b'>two<DIV>three</P>four</DIV></div>five</br>six`,
	`<ul><li>one<ul><li>two<li><div>three<li>four</ul><li>five</ul><dl><dt>a<dd>b<dt>c</dl>`,
	`<table><td>a<td>b<tr><td><table><tr><td>c</div></table>d<tbody><th>e</table>f<td>g`,
	`<h1>one<h2>two</h3>three<span><div>four</span>five</div>`,
	`<a href=1>one<a href=2>two</a><a href=3><div>three</a>four</div>`,
	`<form><div>one</form>two</div>three<select><option>a<option>b</select>four`,
	`<title>a &amp; <b></title><html lang=de><body class=x>one</body></html>two`,
	`a<!-->b<!--->c<!-- <p> -- > --!>d<?php x ?>e<![if x]>f</>g < h <3 <!-- never closed`,
	`<script>a = "</scripts>"; if (a<b) c()</script >one<style>p>a{}</STYLE>two<textarea><p>x</textarea>`,
	`<script><!-- write("<script>a</script>") //--></script>one<script><!-- a </script>two`,
	`<svg><svg><title>x</title></svg><a><text>y</text></a><foreignObject><p>z</p></foreignObject></svg>one<svg/>two<svg><path><p>three`,
	`<a title="a>b" href = '?a&copy=1&amp;b&lt;&#65;&notin' / >&copy 2026 &nosuch; &#x41;</a><a href="never closed>`,
	`<script type="application/ld+json">{"a":"<p>&amp;"}</script><pre>a` + "\r\n" + `<b>b</b>` + "\n" + `<b>c</b></pre>`,
}

func TestSloppyMarkupParsesAsTheStandardSays(t *testing.T) {
	for _, document := range append(sloppy, string(newsPage(1))) {
		parsesAsTheStandard(t, document)
	}
}

// The pieces leave out tables and unclosed formatting, where the tree departs from the standard on purpose.
func TestAnyOrderOfTagsParsesAsTheStandardSays(t *testing.T) {
	pieces := []string{"one", " two ", " ", "&amp;", "<br>", "<hr>", "<!-- x -->", "<script>x</script>", `<a href="/x">link</a>`, "<b>bold</b>"}
	for tag := range strings.FieldsSeq("div p span ul ol li dl dt dd h1 h2 section blockquote x-card") {
		pieces = append(pieces, fmt.Sprintf("<%s>", tag), fmt.Sprintf("<%s class=c>text", tag), fmt.Sprintf("</%s>", tag))
	}
	rapid.Check(t, func(t *rapid.T) {
		parsesAsTheStandard(t, "<body>"+strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 10, 60).Draw(t, "pieces"), ""))
	})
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
