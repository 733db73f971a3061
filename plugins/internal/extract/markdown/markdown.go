// Package markdown writes an article's body as Markdown.
package markdown

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/images"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
)

// MaxTargetBytes bounds the URLs in one page's Markdown, each of which may repeat a long base.
const MaxTargetBytes = 4 << 20

var (
	// The page's text must stay text, and never become markup or HTML.
	escapeMarkdown = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
		"<", `\<`, "`", "\\`", "&", `\&`, "~", `\~`)
	escapeTarget = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E",
		"|", "%7C", `\`, "%5C", "`", "%60")
	blockMarker = regexp.MustCompile(`^(\d*)([#>+=|-]|\b[.)])`)
)

// writer holds what the lines of one body share.
type writer struct {
	doc   *outline.Outline
	story *body.Story
	// targetBytes counts the bytes of the URLs that have been linked to.
	targetBytes int
}

// Render gives the body with the pictures in their places. One inside a list or a table comes after it.
func Render(doc *outline.Outline, story *body.Story, pictures []images.Picture) string {
	w := &writer{doc: doc, story: story}
	var parts []string
	for rest := w.story.Body; len(rest) > 0; {
		for len(pictures) > 0 && pictures[0].At <= w.doc.Blocks[rest[0]].Text.From {
			parts = append(parts, pictureMarkdown(pictures[0]))
			pictures = pictures[1:]
		}
		size := 1
		for size < len(rest) && continues(w.doc, &w.doc.Blocks[rest[size-1]], &w.doc.Blocks[rest[size]]) {
			size++
		}
		parts = append(parts, w.groupMarkdown(rest[:size]))
		rest = rest[size:]
	}
	for _, shown := range pictures {
		parts = append(parts, pictureMarkdown(shown))
	}
	return strings.Join(parts, "\n\n")
}

func pictureMarkdown(shown images.Picture) string {
	image := "![" + escapeMarkdown.Replace(shown.Alt) + "](" + escapeTarget.Replace(shown.URL) + ")"
	if shown.Caption == "" {
		return image
	}
	return image + "\n\n*" + escapeMarkdown.Replace(shown.Caption) + "*"
}

// groupMarkdown gives one paragraph or heading, or the lines of one list, table or piece of code.
func (w *writer) groupMarkdown(group []int) string {
	first := &w.doc.Blocks[group[0]]
	if code, isCode := codeIn(w.doc, w.story, group); isCode {
		if first.Quoted {
			return "> " + strings.ReplaceAll(code.markdown(), "\n", "\n> ")
		}
		return code.markdown()
	}
	var lines []string
	for n, i := range group {
		b, margin := &w.doc.Blocks[i], ""
		if b.Quoted {
			margin = "> "
		}
		if b.Kind != outline.TableRow {
			lines = append(lines, margin+w.lineMarkdown(b, n+1))
			continue
		}
		cells := w.markdownCells(b.Holder)
		lines = append(lines, margin+"| "+strings.Join(cells, outline.CellSeparator)+" |")
		if n == 0 {
			lines = append(lines, margin+"|"+strings.Repeat(" --- |", len(cells)))
		}
	}
	return strings.Join(lines, "\n")
}

func (w *writer) lineMarkdown(b *outline.Block, number int) string {
	text := blockMarker.ReplaceAllString(strings.TrimSpace(w.inlineMarkdown(b.Text)), `$1\$2`)
	switch {
	case b.Kind == outline.Heading:
		return strings.Repeat("#", max(outline.HeadingLevel(w.doc.Tag(b.Holder)), 2)) + " " + text
	case b.Kind == outline.ListItem && w.doc.Inside(b.Holder, atom.Ol):
		return strconv.Itoa(number) + ". " + text
	case b.Kind == outline.ListItem:
		return "- " + text
	}
	return text
}

// continues is true of two lines of one list, table or piece of code.
func continues(doc *outline.Outline, previous, next *outline.Block) bool {
	if previous.Kind == outline.Preformatted && next.Kind == outline.Preformatted {
		return preAround(doc, previous.Holder) == preAround(doc, next.Holder)
	}
	return next.Kind == previous.Kind && next.Kind != outline.Paragraph && next.Kind != outline.Heading &&
		doc.Elements[next.Holder].Depth-doc.Elements[doc.CommonAncestor(previous.Holder, next.Holder)].Depth <= 2 &&
		doc.Inside(next.Holder, atom.Ol) == doc.Inside(previous.Holder, atom.Ol)
}

func (w *writer) markdownCells(row int) (cells []string) {
	for i := row + 1; i < len(w.doc.Elements) && w.doc.Elements[i].Parent >= row; i++ {
		if cell := w.doc.Elements[i].Text; w.doc.Elements[i].Parent == row {
			cell.From = cell.To - len(strings.TrimLeft(w.doc.TextOf(cell), outline.CellMarks))
			cells = append(cells, strings.ReplaceAll(w.inlineMarkdown(cell), "|", `\|`))
		}
	}
	return cells
}

// inlineMarkdown gives a stretch of a line with its outermost links and emphasis.
func (w *writer) inlineMarkdown(line outline.Span) string {
	if line.Size() == 0 {
		return ""
	}
	var out strings.Builder
	done := line.From
	// An element's text starts with the separators before it, which may stand before the stretch.
	from := len(strings.TrimRight(w.doc.Text[:line.From], outline.CellMarks))
	for _, e := range w.doc.Elements[w.doc.FirstElementAt(from):] {
		if e.Text.From >= line.To {
			break
		}
		if e.Text.To <= done || e.Text.To > line.To {
			continue
		}
		start := e.Text.To - len(strings.TrimLeft(w.doc.TextOf(e.Text), outline.CellMarks))
		before, after := "", ""
		switch e.Node.DataAtom {
		case atom.Strong, atom.B:
			before, after = "**", "**"
		case atom.Em, atom.I:
			before, after = "*", "*"
		case atom.A:
			target := w.linkTarget(outline.Attr(e.Node, "href"))
			if target != "" {
				before, after = "[", "]("+escapeTarget.Replace(target)+")"
			}
		}
		if before == "" || start < done {
			continue
		}
		if text := strings.TrimSpace(w.doc.Shown(outline.Span{From: start, To: e.Text.To})); text != "" {
			lead := escapeMarkdown.Replace(w.doc.Shown(outline.Span{From: done, To: start}))
			if before == "[" && strings.HasSuffix(lead, "!") { // which would make an image of the link
				lead = lead[:len(lead)-1] + `\!`
			}
			out.WriteString(lead + before + escapeMarkdown.Replace(text) + after)
			done = e.Text.To
		}
	}
	return out.String() + escapeMarkdown.Replace(w.doc.Shown(outline.Span{From: done, To: line.To}))
}

// linkTarget gives a link's absolute URL, or "" if it is to stay plain text.
func (w *writer) linkTarget(href string) string {
	if w.targetBytes > MaxTargetBytes {
		return ""
	}
	target := w.doc.Absolute(href)
	w.targetBytes += len(target)
	return target
}
