// Package htmltree parses HTML into the nodes of golang.org/x/net/html.
//
// It stands in for html.Parse, which copies every string twice, reads scripts byte by byte and refuses deeply
// nested pages. It skips comments and the content of styles and SVG. Its strings share the document's memory.
package htmltree

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// parser cuts a document into tags and text as the HTML standard does, and hands them to a builder.
type parser struct {
	*builder
	// in is what is still to be read.
	in string
	// svgLeftOpen is set once an SVG has no end, so that the rest is searched for one only once.
	svgLeftOpen bool
}

// Parse gives a document's tree, which lasts until the arena is reset. Any input gives a tree,
// but parsing stops once the arena is full.
func Parse(document string, arena *Arena) *html.Node {
	p := parser{builder: newBuilder(arena), in: strings.TrimPrefix(document, "\uFEFF")}
	for p.in != "" && !arena.IsFull() {
		switch in := p.in; {
		case in[0] != '<' || len(in) < 3:
			p.readText()
		case isLetter(in[1]):
			p.readStartTag()
		case in[1] == '/' && isLetter(in[2]):
			p.readEndTag()
		case strings.HasPrefix(in, "<!--"):
			p.take(endOfComment(in))
		case in[1] == '!' || in[1] == '?' || in[1] == '/':
			_, p.in, _ = strings.Cut(in, ">")
		default:
			p.readText()
		}
	}
	return p.document
}

func (p *parser) take(size int) (taken string) {
	taken, p.in = p.in[:size], p.in[size:]
	return taken
}

func (p *parser) readText() {
	size := 1 + strings.IndexByte(p.in[1:], '<')
	if size == 0 {
		size = len(p.in)
	}
	text := p.take(size)
	if strings.IndexByte(text, '&') >= 0 { // the library's own search goes rune by rune
		text = html.UnescapeString(text)
	}
	p.addText(text)
}

func (p *parser) readEndTag() {
	// Nearly every end tag is that of the innermost element, whose name need not be looked up again.
	if top := p.top(); top.DataAtom != 0 {
		if rest, found := strings.CutPrefix(p.in[len("</"):], top.Data); found && strings.HasPrefix(rest, ">") {
			p.in = rest[1:]
			p.end(top.DataAtom, top.Data)
			return
		}
	}
	tag, name, at := readTagName(p.in, len("</"))
	for at < len(p.in) && p.in[at] != '>' {
		_, _, at = nextAttribute(p.in, at)
	}
	p.take(min(at+1, len(p.in)))
	p.end(tag, name)
}

func (p *parser) readStartTag() {
	tag, name, at := readTagName(p.in, len("<"))
	first := len(p.arena.attributes)
	all, at := readAttributes(p.arena.attributes, p.in, at)
	p.arena.attributes = all
	if at == len(p.in) {
		p.in = ""
		return
	}
	selfClosing := strings.HasSuffix(p.take(at+1), "/>")
	n := p.newElement(tag, name, all[first:len(all):len(all)])
	p.start(n)
	if !selfClosing || tag != atom.Svg {
		p.readContent(n)
	}
}

// readContent reads the content of an element that holds no HTML, such as a script.
func (p *parser) readContent(n *html.Node) {
	switch n.DataAtom {
	case atom.Script:
		n.AppendChild(p.newText(p.take(endOfScript(p.in))))
	case atom.Style:
		p.take(endOfRawText(p.in, n.Data))
	case atom.Title, atom.Textarea:
		n.AppendChild(p.newText(html.UnescapeString(p.take(endOfRawText(p.in, n.Data)))))
	case atom.Noscript, atom.Iframe, atom.Noframes, atom.Noembed, atom.Xmp:
		n.AppendChild(p.newText(p.take(endOfRawText(p.in, n.Data))))
	case atom.Svg:
		if !p.svgLeftOpen {
			end := endOfSVG(p.in)
			p.svgLeftOpen = end == len(p.in)
			if !p.svgLeftOpen {
				p.take(end)
			}
		}
	}
}

// readTagName reads the name that starts at from, in lower case.
func readTagName(in string, from int) (tag atom.Atom, name string, end int) {
	var lower [len("blockquote")]byte
	for end = from; end < len(in) && !endsName(in[end]); end++ {
		if i := end - from; i < len(lower) {
			lower[i] = in[end] | 0x20
		}
	}
	if end-from <= len(lower) {
		tag = atom.Lookup(lower[:end-from])
		if tag != 0 {
			return tag, tag.String(), end
		}
	}
	return 0, strings.ToLower(in[from:end]), end
}
