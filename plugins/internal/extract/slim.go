package extract

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// slimmer rewrites a document into one that gives the same outline and is far cheaper to parse.
// Whatever it is unsure of it copies, and leaves to the parser.
type slimmer struct {
	// in is what is still to be read.
	in, out    []byte
	attributes *attributeTable
	// afterBlock is true if the latest thing written is a block's tag.
	afterBlock, spacePending bool
	// openPre counts the pre elements around this place, in which white space matters.
	openPre int
	// svgLeftOpen is set once an SVG is found whose end only the parser can tell.
	svgLeftOpen bool
}

// slim drops comments, indentation and the content of scripts, styles and SVG, which together are
// often most of a page. JSON-LD stays. It sets the attributes aside in a table.
func slim(document []byte) ([]byte, *attributeTable) {
	s := slimmer{in: document, out: make([]byte, 0, len(document)/6), attributes: newAttributeTable(len(document))}
	for {
		next := bytes.IndexByte(s.in, '<')
		if next < 0 {
			s.text(len(s.in))
			return s.out, s.attributes
		}
		s.text(next)
		switch {
		case len(s.in) > 1 && isLetter(s.in[1]):
			s.startTag()
		case len(s.in) > 2 && s.in[1] == '/' && isLetter(s.in[2]):
			s.endTag()
		case bytes.HasPrefix(s.in, []byte("<!--")):
			s.skip(2 + through(s.in[2:], "-->"))
		case len(s.in) > 1 && (s.in[1] == '!' || s.in[1] == '?' || s.in[1] == '/'):
			s.copy(through(s.in, ">"))
		default: // escaped, so that it cannot join what follows a dropped comment
			s.settleSpace(false)
			s.out = append(s.out, "&lt;"...)
			s.skip(1)
		}
	}
}

func (s *slimmer) skip(n int) {
	s.in = s.in[n:]
}

func (s *slimmer) copy(n int) {
	s.out, s.in = append(s.out, s.in[:n]...), s.in[n:]
}

// text copies n bytes, or only notes them if they are white space between tags.
func (s *slimmer) text(n int) {
	switch {
	case n == 0:
	case s.openPre > 0 || skipSpace(s.in, 0) < n:
		s.settleSpace(false)
		s.copy(n)
	default:
		s.spacePending = true
		s.skip(n)
	}
}

// settleSpace writes the pending white space, unless it stands between two blocks' tags.
func (s *slimmer) settleSpace(beforeBlock bool) {
	if s.spacePending && (!s.afterBlock || !beforeBlock) {
		s.out = append(s.out, ' ')
	}
	s.spacePending, s.afterBlock = false, beforeBlock
}

func (s *slimmer) endTag() {
	tag, nameEnd := readTagName(s.in, 2)
	if tag == atom.Pre {
		s.openPre = max(s.openPre-1, 0)
	}
	s.settleSpace(isBlock(tag))
	s.copy(min(endOfTag(s.in, nameEnd)+1, len(s.in)))
}

func (s *slimmer) startTag() {
	tag, nameEnd := readTagName(s.in, 1)
	end := endOfTag(s.in, nameEnd)
	s.settleSpace(isBlock(tag))
	if end == len(s.in) {
		s.copy(end)
		return
	}
	attributes := s.in[nameEnd:end]
	selfClosing := s.in[end-1] == '/'
	isJSONLD := tag == atom.Script && bytes.Contains(attributes, []byte("ld+json"))
	s.copy(nameEnd)
	switch {
	case len(attributes) == 0, tag == atom.Script && !isJSONLD, tag == atom.Style, tag == atom.Source:
	case tag == atom.Html, tag == atom.Body: // the parser merges those of repeated tags
		s.out = append(s.out, attributes...)
	default:
		s.out = s.attributes.appendMarker(s.out, attributes)
		if selfClosing {
			s.out = append(s.out, '/')
		}
	}
	s.skip(len(attributes))
	s.copy(len(">"))

	switch tag {
	case atom.Pre:
		s.openPre++
	case atom.Script:
		s.script(isJSONLD)
	case atom.Style:
		s.skip(closeOf(s.in, "style"))
	case atom.Svg:
		if !selfClosing {
			s.svg()
		}
	case atom.Title, atom.Textarea, atom.Noscript, atom.Iframe, atom.Noframes, atom.Noembed, atom.Xmp: // their content is text
		s.copy(closeOf(s.in, tag.String()))
	case atom.Plaintext:
		s.copy(len(s.in))
	}
}

// script knows the old way of writing a script from inside another, within comment marks.
func (s *slimmer) script(keep bool) {
	end := closeOf(s.in, "script")
	if _, inner, found := bytes.Cut(s.in[:end], []byte("<!--")); found && bytes.Contains(inner, []byte("<script")) && !bytes.Contains(inner, []byte("-->")) {
		s.copy(end + through(s.in[end:], "-->")) // the parser follows the standard's rules for this
	} else if keep {
		s.copy(end)
	} else {
		s.skip(end)
	}
}

func (s *slimmer) svg() {
	if s.svgLeftOpen {
		return
	}
	end := closeOf(s.in, "svg")
	if s.svgLeftOpen = end == len(s.in) || bytes.Contains(s.in[:end], []byte("<p>")); !s.svgLeftOpen {
		s.skip(end)
	}
}

// readTagName gives the tag whose name starts at from, and the name's end.
func readTagName(in []byte, from int) (tag atom.Atom, end int) {
	var lower [len("blockquote")]byte
	for end = from; end < len(in) && !isSpace(in[end]) && in[end] != '>' && in[end] != '/'; end++ {
		if i := end - from; i < len(lower) {
			lower[i] = in[end] | 0x20
		}
	}
	if end-from > len(lower) {
		return 0, end
	}
	return atom.Lookup(lower[:end-from]), end
}

// endOfTag finds the ">" that ends a start tag, which is not one inside a quoted value, or else the end of the input.
func endOfTag(in []byte, at int) int {
	for at < len(in) && in[at] != '>' {
		_, _, at = nextAttribute(in, at)
	}
	return at
}

// closeOf finds the first end tag whose name starts with name, or else the end of the input.
func closeOf(in []byte, name string) int {
	for at := 0; ; at += 2 {
		next := bytes.Index(in[at:], []byte("</"))
		if next < 0 {
			return len(in)
		}
		at += next
		if rest := in[at+2:]; len(rest) >= len(name) && rest[0]|0x20 == name[0] && bytes.EqualFold(rest[:len(name)], []byte(name)) {
			return at
		}
	}
}

// through measures the input up to the end of a mark, or all of it.
func through(in []byte, mark string) int {
	if at := bytes.Index(in, []byte(mark)); at >= 0 {
		return at + len(mark)
	}
	return len(in)
}

func skipSpace(in []byte, at int) int {
	for at < len(in) && isSpace(in[at]) {
		at++
	}
	return at
}

func isSpace(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f')
}

func isLetter(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z'
}
