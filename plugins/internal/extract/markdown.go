package extract

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"
)

// maxTargetBytes bounds the URLs in one page's Markdown, each of which may repeat a long base.
const maxTargetBytes = 4 << 20

var (
	// The page's text must stay text, and never become markup or HTML.
	escapeMarkdown = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
		"<", `\<`, "`", "\\`", "&", `\&`, "~", `\~`)
	escapeTarget = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E",
		"|", "%7C", `\`, "%5C", "`", "%60")
	blockMarker = regexp.MustCompile(`^(\d*)([#>+=|-]|\b[.)])`)
)

// markdown gives the body with the pictures in their places. One inside a list or a table comes after it.
func (p *page) markdown(pictures []picture) string {
	var parts []string
	for body := p.body; len(body) > 0; {
		for len(pictures) > 0 && pictures[0].at <= p.blocks[body[0]].text.from {
			parts = append(parts, pictureMarkdown(pictures[0]))
			pictures = pictures[1:]
		}
		size := 1
		for size < len(body) && p.continues(&p.blocks[body[size-1]], &p.blocks[body[size]]) {
			size++
		}
		parts = append(parts, p.groupMarkdown(body[:size]))
		body = body[size:]
	}
	for _, rest := range pictures {
		parts = append(parts, pictureMarkdown(rest))
	}
	return strings.Join(parts, "\n\n")
}

func pictureMarkdown(shown picture) string {
	image := "![" + escapeMarkdown.Replace(shown.Alt) + "](" + escapeTarget.Replace(shown.URL) + ")"
	if shown.Caption == "" {
		return image
	}
	return image + "\n\n*" + escapeMarkdown.Replace(shown.Caption) + "*"
}

// groupMarkdown gives one paragraph or heading, or the lines of one list, table or piece of code.
func (p *page) groupMarkdown(group []int) string {
	first := &p.blocks[group[0]]
	if code, isCode := p.codeIn(group); isCode {
		if first.quoted {
			return "> " + strings.ReplaceAll(code.markdown(), "\n", "\n> ")
		}
		return code.markdown()
	}
	var lines []string
	for n, i := range group {
		b, margin := &p.blocks[i], ""
		if b.quoted {
			margin = "> "
		}
		if b.kind != tableRow {
			lines = append(lines, margin+p.lineMarkdown(b, n+1))
			continue
		}
		cells := p.markdownCells(b.holder)
		lines = append(lines, margin+"| "+strings.Join(cells, cellSeparator)+" |")
		if n == 0 {
			lines = append(lines, margin+"|"+strings.Repeat(" --- |", len(cells)))
		}
	}
	return strings.Join(lines, "\n")
}

func (p *page) lineMarkdown(b *block, number int) string {
	text := blockMarker.ReplaceAllString(p.inlineMarkdown(b.text), `$1\$2`)
	switch {
	case b.kind == heading:
		return strings.Repeat("#", max(headingLevel(p.tag(b.holder)), 2)) + " " + text
	case b.kind == listItem && p.inside(b.holder, atom.Ol):
		return strconv.Itoa(number) + ". " + text
	case b.kind == listItem:
		return "- " + text
	}
	return text
}

// continues is true of two lines of one list, table or piece of code.
func (p *page) continues(previous, next *block) bool {
	if previous.kind == preformatted && next.kind == preformatted {
		return p.preAround(previous.holder) == p.preAround(next.holder)
	}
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
	for _, e := range p.elements[p.firstElementAt(from):] {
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
			target := p.linkTarget(attr(e.node, "href"))
			if target != "" {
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

// linkTarget gives a link's absolute URL, or "" if it is to stay plain text.
func (p *page) linkTarget(href string) string {
	if p.targetBytes > maxTargetBytes {
		return ""
	}
	target := p.absolute(href)
	p.targetBytes += len(target)
	return target
}
