package markdown_test

import (
	"strings"
	"testing"

	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/internal/extract/markdown"
)

func TestMarkdown(t *testing.T) {
	Equal(t, "markdown", Read(t, Structured).Markdown, Lines(First, "", "## What it means", "", "- Less **straw**", "- More [dust](https://www.fieldpost.test/dust)", "",
		"1. Cut", "2. Bale", "", "> We have *never* seen the like.", "", Second))
}

func TestTextNeverBecomesMarkdown(t *testing.T) {
	page := Read(t, H1+Prose+`<p># 1 is &lt;img src=x&gt; and [this](that), <a href="javascript:go()">*they*</a> say.</p>`)
	Equal(t, "last line", page.Markdown[strings.LastIndexByte(page.Markdown, '\n')+1:], `\# 1 is \<img src=x> and \[this\](that), \*they\* say.`)
}

func TestCodeKeepsItsIndentation(t *testing.T) {
	want := Lines("```", "  if dry {", "    cut(a  <  b)", "", "  }", "```")
	for name, markup := range map[string]string{
		"plain":        "<pre>\n  if dry {\n    cut(a  &lt;  b)\n\n  }\n</pre>",
		"CRLF":         "<pre>  if dry {\r\n    cut(a  &lt;  b)\r\n\r\n  }</pre>",
		"highlighted":  "<pre>  <b>if</b> dry {\n    <span class=comment>cut(a  &lt;  b)</span>\n\n  }</pre>",
		"breaks":       "<pre><code>&nbsp; if dry {<br>    cut(a  &lt;  b)<br><br>  }</code></pre>",
		"a box a line": "<pre><div>  <b>if</b> dry {</div><div>    <i>cut(a  &lt;  b)</i></div><div><br></div><div>  }</div></pre>",
		"with numbers": "<pre><button>Copy</button><i class=ln>1</i>  if dry {\n<i class=ln>2</i>    cut(a  &lt;  b)\n\n  }</pre>",
		"in a table":   "<table><tr><td><pre>1\n2\n3\n4</pre><td><pre>  if dry {\n    cut(a  &lt;  b)\n\n  }</pre></table>",
	} {
		Equal(t, name, MarkdownOf(t, markup), want)
	}
}

func TestCodeNamesItsLanguage(t *testing.T) {
	Equal(t, "two pieces", MarkdownOf(t, "<pre><code class='x language-go'>\tcut()</code></pre><pre class='language-<b>'>bale</pre>"),
		Lines("```go", "\tcut()", "```", "", "```", "bale", "```"))
}

func TestCodeCannotCloseItsFence(t *testing.T) {
	Equal(t, "backticks", MarkdownOf(t, "<pre>````\n&lt;script>\x1b</pre>"), Lines("`````", "````", "<script>", "`````"))
	Equal(t, "quoted", MarkdownOf(t, "<blockquote><pre>a\n\n &lt;b></pre></blockquote>"), Lines("> ```", "> a", "> ", ">  <b>", "> ```"))
}

func TestMarkdownStopsRepeatingALongBase(t *testing.T) {
	base := `<base href="/` + strings.Repeat("a", 2000) + `/">`
	page := Read(t, base+"<article>"+H1+Prose+strings.Repeat(`<p>And so on, <a href="x">and on</a>.`, 5000))
	Equal(t, "anchors", strings.Count(page.Markdown, "and on"), 5000)
	if size := len(page.Markdown); size < markdown.MaxTargetBytes || size > markdown.MaxTargetBytes+200_000 {
		t.Errorf("the Markdown has %d bytes", size)
	}
}
