package extract

import (
	"strings"
	"testing"
)

// markdownOf gives the Markdown of some markup between two paragraphs of a story.
func markdownOf(t *testing.T, markup string) string {
	t.Helper()
	all := read(t, "<article>"+h1+"<p>"+first+"</p>"+markup+"<p>"+second+"</p></article>").Markdown
	return strings.Trim(strings.TrimSuffix(strings.TrimPrefix(all, first), second), "\n")
}

func TestCodeKeepsItsIndentation(t *testing.T) {
	want := lines("```", "  if dry {", "    cut(a  <  b)", "", "  }", "```")
	for name, markup := range map[string]string{
		"plain":        "<pre>\n  if dry {\n    cut(a  &lt;  b)\n\n  }\n</pre>",
		"CRLF":         "<pre>  if dry {\r\n    cut(a  &lt;  b)\r\n\r\n  }</pre>",
		"highlighted":  "<pre>  <b>if</b> dry {\n    <span class=comment>cut(a  &lt;  b)</span>\n\n  }</pre>",
		"breaks":       "<pre><code>&nbsp; if dry {<br>    cut(a  &lt;  b)<br><br>  }</code></pre>",
		"a box a line": "<pre><div>  <b>if</b> dry {</div><div>    <i>cut(a  &lt;  b)</i></div><div><br></div><div>  }</div></pre>",
		"with numbers": "<pre><button>Copy</button><i class=ln>1</i>  if dry {\n<i class=ln>2</i>    cut(a  &lt;  b)\n\n  }</pre>",
		"in a table":   "<table><tr><td><pre>1\n2\n3\n4</pre><td><pre>  if dry {\n    cut(a  &lt;  b)\n\n  }</pre></table>",
	} {
		equal(t, name, markdownOf(t, markup), want)
	}
}

func TestCodeNamesItsLanguage(t *testing.T) {
	equal(t, "two pieces", markdownOf(t, "<pre><code class='x language-go'>\tcut()</code></pre><pre class='language-<b>'>bale</pre>"),
		lines("```go", "\tcut()", "```", "", "```", "bale", "```"))
}

func TestCodeCannotCloseItsFence(t *testing.T) {
	equal(t, "backticks", markdownOf(t, "<pre>````\n&lt;script>\x1b</pre>"), lines("`````", "````", "<script>", "`````"))
	equal(t, "quoted", markdownOf(t, "<blockquote><pre>a\n\n &lt;b></pre></blockquote>"), lines("> ```", "> a", "> ", ">  <b>", "> ```"))
}
