package extract_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/furrow/furrow/plugins/internal/extract"
	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/internal/topic"
)

// hostilePages each give the story, with markup whose size is in proportion to n.
func hostilePages(n int) map[string]string {
	many := func(s string) string { return strings.Repeat(s, n) }
	beside := func(markup string) string { return Story + "<footer>" + markup }
	return map[string]string{
		"wide":                beside(many(`<div><a href="/x">Read more</a></div>`)),
		"long":                "<article>" + H1 + Prose + many(`<p>And so on, <a href="x">and on</a>, <b>and on</b>.</p>`),
		"one line":            "<article>" + H1 + Prose + "<p>" + many(`and so on <a href="x">and on</a> <i></i>`),
		"deep":                many("<div>") + Story,
		"deep tables":         many("<table><td>") + Story,
		"unclosed formatting": beside(Repeated("<p><b id=%d>x", n)),
		"misnested links":     beside(many(`<a href="x"><div>x`)),
		"stray end tags":      Story + strings.Repeat("<span>", 200) + many("</x></b></td>"),
		"many attributes":     "<div " + Repeated("a%d=1 ", n) + ">" + Story + many(`<iframe src="x"></iframe>`),
		"repeated body":       Repeated("<body a%d=1>", n) + Story,
		"huge class":          beside(`<div class="` + many("ab-cd &amp; ") + `">` + many("<div><p>One.<p>Two.</div>")),
		"huge base":           `<base href="/` + many("a/") + `"><article>` + H1 + Prose + many(`<p>And so on, <a href="x">on</a>.</p>`),
		"huge title":          "<title>" + many("a | ") + "</title>" + Meta("og:description", many("oats ")) + Meta("keywords", many("a,")) + Story,
		"huge JSON-LD":        JSONLD(`"author":[`+many(`{"@id":"a"},`)+`1],"@graph":{"@id":"a","name":"`+many("a  ")+`"}`) + Story,
		"deep JSON-LD":        JSONLD(many(`"@graph":{`)+many("}")) + Story,
		"many JSON-LD":        many(JSONLD(`"a":1`)) + Story,
		"bylines and times":   H1 + "<div>" + many(`<a rel="author" href="/author">123</a><time>2020</time><img>`) + "</div><div>" + Prose,
		"headings":            Story + many("<h1>Barley prices fall</h1>"),
		"captioned images":    "<article>" + H1 + Prose + Repeated(`<figure><img src="%d.jpg"><figcaption>Oats</figure><p>And so on.`, n),
		"images in one box":   "<article>" + H1 + "<figure>" + many(`<img src="a.jpg"><noscript><img></noscript>`) + many("oats ") + "</figure>" + Prose,
		"code":                "<article>" + H1 + Prose + many("<pre>a = 1\n  b()</pre>") + "<pre>" + many("<div>`</div><h2>Oats</h2>") + "</pre><p>" + Fourth,
		"categories":          `<article class="hentry ` + Repeated("category-a%d ", n) + `">` + H1 + Prose + many(`<a rel="category" href="/category/b"></a>`),
		"dates in scripts":    Story + "<script>" + many(`"publishedAt":`) + "</script>",
		"empty cells":         "<article>" + H1 + Prose + "<table><tr>" + many("<td>") + "<td>x",
		"pager links":         StoryAbove(Repeated(`<p><a href="?page=%d">2</a></p>`, n)),
		"live entries":        H1 + "<p>" + First + "</p>" + many(`<article><time>12:05</time>`+Prose+"</article>"),
		"streamed boxes":      Story + "<footer>" + Repeated(`<template id="B:%[1]d"></template><div hidden id="S:%[1]d">x</div>`, n),
		"wide script data":    Story + `<script>[` + many(`{"title":"`+Headline+`","body":[{"text":"a"}]},`) + "1]</script>",
		"cyclic data":         Story + Nuxt(`{"title":2,"body":3},"`+Headline+`",[`+many("3,")+"1]"),
		"repeated flight":     Story + Flight(fmt.Sprintf("a:T%x,", n)+many(" ")+`1:{"title":"`+Headline+`","body":[`+many(`"$a",`)+"1]}\n"),
		"unclosed SVG":        Story + many("<svg>"),
		"script marks":        Story + "<script>" + many("<!--<script>"),
	}
}

// Work that grew with the square of these sizes would take minutes. BenchmarkHostileGrowth measures the time.
func TestHostilePagesCostMemoryInProportion(t *testing.T) {
	allocated := func(name, document string) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		page := Read(t, document)
		runtime.ReadMemStats(&after)
		if !strings.Contains(page.Text, Text) {
			t.Errorf("%s: the story is lost in %.80q", name, page.Text)
		}
		return after.TotalAlloc - before.TotalAlloc
	}
	large := hostilePages(20_000)
	for name, small := range hostilePages(2_000) {
		if little, much := allocated(name, small), allocated(name, large[name]); much > 30*little {
			t.Errorf("%s: ten times the size takes %d bytes against %d", name, much, little)
		}
	}
}

// BenchmarkHostileGrowth reports the time for a byte of a page ten times as large, over that of the smaller. Linear growth gives 1.
func BenchmarkHostileGrowth(b *testing.B) {
	large := hostilePages(30_000)
	for name, small := range hostilePages(3_000) {
		b.Run(name, func(b *testing.B) {
			perByte := func(document string) float64 {
				start := time.Now()
				Read(b, document)
				return float64(time.Since(start)) / float64(len(document))
			}
			var little, much float64
			for b.Loop() {
				little, much = little+perByte(small), much+perByte(large[name])
			}
			b.ReportMetric(much/float64(b.N), "ns/byte")
			b.ReportMetric(much/little, "growth")
		})
	}
}

func FuzzExtract(f *testing.F) {
	for _, document := range []string{Structured, H1 + "<p>By Ann Lee | 10 March 2026</p>" + `<img srcset="a 1x,b 2x">` + Prose + "<table><tr><td><td><b>é</b>"} {
		f.Add(document)
	}
	for _, document := range hostilePages(3) {
		f.Add(document)
	}
	used := extract.New(&topic.Topic{})
	f.Fuzz(func(t *testing.T, document string) {
		document = strings.ToValidUTF8(document, "")
		page := ReadAt(t, used, StoryURL, document)
		Equal(t, "with fresh memory", Read(t, document), page)
		for _, field := range append(page.Authors, page.Headline, page.Text, page.Markdown, page.Summary, page.SiteName, page.Section) {
			if !utf8.ValidString(field) {
				t.Errorf("%q is not UTF-8", field)
			}
		}
		if strings.Contains(page.Text, "\n\n") || strings.Contains(page.Headline, "\n") {
			t.Errorf("stray line break in %q or %q", page.Headline, page.Text)
		}
		for _, image := range page.Images {
			if !strings.HasPrefix(image.URL, "http") || !utf8.ValidString(image.Caption+image.Alt) {
				t.Errorf("bad image %q", image)
			}
		}
		if page.Thumbnail != "" && !strings.HasPrefix(page.Thumbnail, "http") {
			t.Errorf("thumbnail %q is no web address", page.Thumbnail)
		}
	})
}
