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
		text := blockMarker.ReplaceAllString(p.inlineMarkdown(b), `$1\$2`)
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
			if out.WriteString("| " + p.inlineMarkdown(b) + " |"); !continues {
				out.WriteString("\n|" + strings.Repeat(" --- |", strings.Count(text, cellSeparator)+1))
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

// inlineMarkdown gives a block's text with its outermost links and emphasis.
func (p *page) inlineMarkdown(b *block) string {
	var out strings.Builder
	done := b.text.from
	first, _ := slices.BinarySearchFunc(p.elements, b.text.from, func(e element, from int) int { return e.text.from - from })
	for _, e := range p.elements[first:] {
		if e.text.from >= b.text.to {
			break
		}
		if e.text.from < done || e.text.to > b.text.to {
			continue
		}
		text := strings.TrimSpace(strings.TrimPrefix(p.textOf(e.text), cellSeparator))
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
		if before != "" && text != "" {
			lead := escapeMarkdown.Replace(p.text[done : e.text.to-len(text)])
			if before == "[" && strings.HasSuffix(lead, "!") { // which would make an image of the link
				lead = lead[:len(lead)-1] + `\!`
			}
			out.WriteString(lead + before + escapeMarkdown.Replace(text) + after)
			done = e.text.to
		}
	}
	return out.String() + escapeMarkdown.Replace(p.text[done:b.text.to])
}
