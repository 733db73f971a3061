package extract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

var (
	// The page's text must stay text, and never become markup or HTML.
	escapeMarkdown = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, "`", "\\`", "&", `\&`, "~", `\~`)
	escapeTarget   = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", "|", "%7C", `\`, "%5C")
	blockMarker    = regexp.MustCompile(`^(\d*)([#>+=|-]|\b[.)])`)
)

func (p *page) markdown() string {
	var out strings.Builder
	number := 0
	for n, i := range p.body {
		b := &p.blocks[i]
		continues := n > 0 && p.continues(&p.blocks[p.body[n-1]], b)
		if continues {
			out.WriteString("\n")
		} else if number = 0; n > 0 {
			out.WriteString("\n\n")
		}
		if b.quoted {
			out.WriteString("> ")
		}
		text := blockMarker.ReplaceAllString(p.inlineMarkdown(b.text), `$1\$2`)
		switch number++; b.kind {
		case heading:
			out.WriteString(strings.Repeat("#", max(headingLevel(p.tag(b.holder)), 2)) + " " + text)
		case listItem:
			if p.inside(b.holder, atom.Ol) {
				fmt.Fprintf(&out, "%d. %s", number, text)
			} else {
				out.WriteString("- " + text)
			}
		case tableRow:
			cells := p.markdownCells(b.holder)
			if out.WriteString("| " + strings.Join(cells, cellSeparator) + " |"); !continues {
				out.WriteString("\n|" + strings.Repeat(" --- |", len(cells)))
			}
		case preformatted:
			out.WriteString("    " + p.blockText(i))
		default:
			out.WriteString(text)
		}
	}
	return out.String()
}

// continues is true of two lines of one list, table or listing.
func (p *page) continues(previous, next *block) bool {
	return next.kind == previous.kind && next.kind != paragraph && next.kind != heading &&
		p.elements[next.holder].depth-p.elements[p.commonAncestor(previous.holder, next.holder)].depth <= 2 &&
		p.inside(next.holder, atom.Ol) == p.inside(previous.holder, atom.Ol)
}

func (p *page) markdownCells(row int) (cells []string) {
	for i := row + 1; i < len(p.elements) && p.elements[i].parent >= row; i++ {
		if cell := p.elements[i].text; p.elements[i].parent == row {
			cell.from = cell.to - len(strings.TrimLeft(p.textOf(cell), cellMarks))
			cells = append(cells, strings.ReplaceAll(p.inlineMarkdown(cell), "|", `\|`))
		}
	}
	return cells
}

// inlineMarkdown gives a stretch of a line with its outermost links and emphasis.
func (p *page) inlineMarkdown(line span) string {
	if line.size() == 0 {
		return ""
	}
	var out strings.Builder
	done := line.from
	// An element's text starts with the separators before it, which may stand before the stretch.
	from := len(strings.TrimRight(p.text[:line.from], cellMarks))
	first, _ := slices.BinarySearchFunc(p.elements, from, func(e element, from int) int { return e.text.from - from })
	for _, e := range p.elements[first:] {
		if e.text.from >= line.to {
			break
		}
		if e.text.to <= done || e.text.to > line.to {
			continue
		}
		text := strings.TrimLeft(p.textOf(e.text), cellMarks)
		before, after := "", ""
		switch e.node.DataAtom {
		case atom.Strong, atom.B:
			before, after = "**", "**"
		case atom.Em, atom.I:
			before, after = "*", "*"
		case atom.A:
			if target := p.absolute(attr(e.node, "href")); target != "" {
				before, after = "[", "]("+escapeTarget.Replace(target)+")"
			}
		}
		if before != "" && text != "" && e.text.to-len(text) >= done {
			lead := escapeMarkdown.Replace(p.text[done : e.text.to-len(text)])
			if before == "[" && strings.HasSuffix(lead, "!") { // which would make an image of the link
				lead = lead[:len(lead)-1] + `\!`
			}
			out.WriteString(lead + before + escapeMarkdown.Replace(text) + after)
			done = e.text.to
		}
	}
	return out.String() + escapeMarkdown.Replace(p.text[done:line.to])
}
