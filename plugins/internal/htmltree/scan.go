package htmltree

import "strings"

// The endOf functions measure a stretch that holds no HTML. One that is never closed takes the whole input.

func endOfComment(in string) int {
	for at := len("<!"); ; at++ {
		at = indexFrom(in, at, '>')
		if at == len(in) {
			return at
		}
		if strings.HasSuffix(in[:at], "--") || at >= len("<!----!") && strings.HasSuffix(in[:at], "--!") {
			return at + 1
		}
	}
}

func endOfRawText(in, name string) int {
	at := indexFrom(in, 0, '<')
	for at < len(in) && !isEndTag(in[at:], name) {
		at = indexFrom(in, at+1, '<')
	}
	return at
}

// endOfScript knows the old way of writing a script from inside another, within comment marks.
func endOfScript(in string) int {
	inComment, inInner, last := false, false, 0
	for at := indexFrom(in, 0, '<'); at < len(in); last, at = at, indexFrom(in, at+1, '<') {
		if inComment && strings.Contains(in[last:at], "-->") {
			inComment, inInner = false, false
		}
		switch rest := in[at:]; {
		case isEndTag(rest, "script"):
			if !inInner {
				return at
			}
			inInner = false
		case strings.HasPrefix(rest, "<!--"):
			inComment = true
		case inComment && startsWithName(rest[1:], "script"):
			inInner = true
		}
	}
	return len(in)
}

// endOfSVG also stops at a paragraph or a box outside embedded HTML, which shows that the end tag was forgotten.
func endOfSVG(in string) int {
	depth, holdsHTML := 1, false
	for at := indexFrom(in, 0, '<'); at < len(in); at = indexFrom(in, at+1, '<') {
		switch rest := in[at:]; {
		case isEndTag(rest, "svg"):
			depth--
			if depth == 0 {
				return at
			}
		case startsWithName(rest[1:], "svg"):
			depth++
		case startsWithName(rest[1:], "foreignobject"), isEndTag(rest, "foreignobject"):
			holdsHTML = rest[1] != '/'
		case !holdsHTML && startsBox(rest[1:]):
			return at
		}
	}
	return len(in)
}

func startsBox(in string) bool {
	return startsWithName(in, "p") || startsWithName(in, "div") || startsWithName(in, "li")
}

func isEndTag(in, name string) bool {
	return strings.HasPrefix(in, "</") && startsWithName(in[2:], name)
}

func startsWithName(in, name string) bool {
	size := len(name)
	return len(in) > size && in[0]|0x20 == name[0] && endsName(in[size]) && strings.EqualFold(in[:size], name)
}

// indexFrom finds a byte, or else the end of the input.
func indexFrom(in string, at int, c byte) int {
	if next := strings.IndexByte(in[at:], c); next >= 0 {
		return at + next
	}
	return len(in)
}

func skipSpace(in string, at int) int {
	for at < len(in) && isSpace(in[at]) {
		at++
	}
	return at
}

func endsName(c byte) bool {
	return c == '>' || c == '/' || isSpace(c)
}

func isSpace(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f')
}

func isLetter(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z'
}
