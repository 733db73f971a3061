package htmltree

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

// TestMain seeds the property tests. Pass -rapid.seed to try others.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// shape lists a tree's text without its white space, in runs that have the same elements around them.
func shape(document *html.Node) string {
	var out strings.Builder
	last := ""
	for n := range document.Descendants() {
		text := strings.Join(strings.Fields(n.Data), "")
		if n.Type != html.TextNode || text == "" {
			continue
		}
		path := ""
		for up := range n.Ancestors() {
			attributes := map[string]string{}
			for _, a := range up.Attr {
				attributes[a.Key] = a.Val
			}
			path = fmt.Sprintf("%s[%v] %s", up.Data, attributes, path)
		}
		if strings.Contains(path, "svg[") || strings.Contains(path, "style[") {
			continue
		}
		if path != last {
			out.WriteString("\n" + path)
		}
		out.WriteString(text)
		last = path
	}
	return out.String()
}

func parsesAsTheStandard(t interface{ Fatalf(string, ...any) }, document string) {
	standard, err := html.Parse(strings.NewReader(document))
	if err != nil {
		t.Fatalf("%v", err)
	}
	if got, want := shape(Parse(document, new(Arena))), shape(standard); got != want {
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
	for _, document := range sloppy {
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

func TestResetArenaGivesTheSameTree(t *testing.T) {
	var arena Arena
	for _, document := range sloppy {
		if got, want := shape(Parse(document, &arena)), shape(Parse(document, new(Arena))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		arena.Reset()
		if arena.Len() != 0 {
			t.Errorf("%d items are left after a reset", arena.Len())
		}
	}
}

func TestPileOfUnclosedTagsStaysShallowAndInOrder(t *testing.T) {
	var document, want, got strings.Builder
	for i := range 5 * maxDepth {
		fmt.Fprintf(&document, "<div>%d,", i)
		fmt.Fprintf(&want, "%d,", i)
	}
	for n := range Parse(document.String(), new(Arena)).Descendants() {
		if depth := len(slices.Collect(n.Ancestors())); depth > maxDepth+1 {
			t.Fatalf("a node is %d deep", depth)
		}
		if n.Type == html.TextNode {
			got.WriteString(n.Data)
		}
	}
	if got.String() != want.String() {
		t.Errorf("the text is out of order: %s", got.String())
	}
}
