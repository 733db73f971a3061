package markdown

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/internal/htmltree"
)

var (
	codeLanguage = regexp.MustCompile(`(?:^|\s)lang(?:uage)?-([a-zA-Z0-9+#]{1,20})(?:\s|$)`)
	lineNumbers  = regexp.MustCompile(`(?:^|[\s-])(?:ln|linenos?|line-?number|gutter)(?:\s|$)`)
)

// code is preformatted text, with its white space as written.
type code struct{ text, language string }

// markdown fences the code with more backticks than it holds in a row, so that it cannot close the fence.
func (c code) markdown() string {
	longest := 2
	for run := range strings.FieldsFuncSeq(c.text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + c.language + "\n" + c.text + "\n" + fence
}

// codeIn reads a group of blocks as code, if that is what they are. Blocks have lost their white space, so it
// goes back to the tree, unless the pre element holds much else, as one that was never closed does.
func codeIn(doc *outline.Outline, story *body.Story, group []int) (_ code, isCode bool) {
	first := &doc.Blocks[group[0]]
	if first.Kind == outline.TableRow && len(group) == 1 {
		return codeBesideLineNumbers(doc, first.Holder)
	}
	if first.Kind != outline.Preformatted {
		return code{}, false
	}
	pre := &doc.Elements[preAround(doc, first.Holder)]
	isProse := func(b outline.Block) bool { return b.Kind != outline.Preformatted }
	if pre.Blocks.Size() <= 4*len(group) && !pre.Blocks.Contains(story.HeadlineBlock) &&
		!slices.ContainsFunc(doc.Blocks[pre.Blocks.From:pre.Blocks.To], isProse) {
		return readCode(pre.Node), true
	}
	lines := make([]string, len(group))
	for n, i := range group {
		lines[n] = doc.BlockText(i)
	}
	return code{text: strings.Join(lines, "\n")}, true
}

// codeBesideLineNumbers reads the table of one row in which highlighters set the numbers and then the code.
func codeBesideLineNumbers(doc *outline.Outline, row int) (_ code, isCode bool) {
	var last *html.Node
	for i := row + 1; i < len(doc.Elements) && doc.Elements[i].Parent >= row; i++ {
		if doc.Tag(i) == atom.Pre {
			last = doc.Elements[i].Node
			before := doc.Text[doc.Elements[row].Text.From:doc.Elements[i].Text.From]
			isCode = strings.Trim(before, "0123456789"+outline.CellMarks) == ""
		}
	}
	if !isCode {
		return code{}, false
	}
	return readCode(last), true
}

func preAround(doc *outline.Outline, element int) int {
	for element != 0 && doc.Tag(element) != atom.Pre {
		element = doc.Elements[element].Parent
	}
	return element
}

func readCode(pre *html.Node) code {
	var text strings.Builder
	writeCode(&text, pre)
	plain := strings.Map(func(r rune) rune {
		switch {
		case r == '\u00a0':
			return ' '
		case r < ' ' && r != '\n' && r != '\t', r >= 0x7F && r < 0xA0, textutil.IsInvisible(r):
			return -1
		}
		return r
	}, text.String())
	// Blank lines at either end go, but not the first line's indentation.
	start := len(plain) - len(strings.TrimLeft(plain, " \t\n"))
	found := code{text: strings.TrimRight(plain[strings.LastIndexByte(plain[:start], '\n')+1:], " \t\n")}

	classes := outline.Attr(pre, "class")
	if pre.FirstChild != nil {
		classes += " " + outline.Attr(pre.FirstChild, "class")
	}
	if m := codeLanguage.FindStringSubmatch(classes); m != nil {
		found.language = m[1]
	}
	return found
}

func writeCode(text *strings.Builder, parent *html.Node) {
	endLine := func() {
		if !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
	}
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			text.WriteString(n.Data)
		case n.DataAtom == atom.Br:
			text.WriteByte('\n')
		case isBesideCode(n):
		case htmltree.IsBlock(n.DataAtom):
			endLine()
			writeCode(text, n)
			endLine()
		default:
			writeCode(text, n)
		}
	}
}

// isBesideCode is true of line numbers, "Copy" buttons and what a browser does not show.
func isBesideCode(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Button, atom.Script, atom.Noscript, atom.Template, atom.Textarea, atom.Iframe:
		return true
	}
	return n.DataAtom != atom.Code && lineNumbers.MatchString(outline.Attr(n, "class"))
}
