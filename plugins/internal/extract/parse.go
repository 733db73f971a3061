package extract

import (
	"bytes"
	"fmt"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// safeDepth is well below the 512 open elements at which the parser gives up.
const safeDepth = 200

func parse(document []byte) (*html.Node, error) {
	document = withoutDeadWeight(document)
	root, err := html.Parse(bytes.NewReader(document))
	if err != nil {
		root, err = html.Parse(bytes.NewReader(flatten(document)))
	}
	if err != nil {
		return nil, fmt.Errorf("parse the page: %w", err)
	}
	return root, nil
}

// withoutDeadWeight drops comments and the content of scripts, styles and SVG,
// which is often most of a page and far cheaper to skip than to parse. JSON-LD stays.
func withoutDeadWeight(in []byte) []byte {
	out := make([]byte, 0, len(in)/2)
	kept, svgCloses := 0, true
	drop := func(from, to int) int {
		out, kept = append(out, in[kept:from]...), to
		return to
	}
	for at := 0; ; {
		next := bytes.IndexByte(in[at:], '<')
		if next < 0 {
			return append(out, in[kept:]...)
		}
		at += next
		rest := in[at:]
		if bytes.HasPrefix(rest, []byte("<!--")) {
			if end := bytes.Index(rest[2:], []byte("-->")); end >= 0 {
				at = drop(at, at+end+5)
				continue
			}
			return append(out, in[kept:]...)
		}
		if len(rest) < 2 || rest[1]|0x20 < 'a' || rest[1]|0x20 > 'z' {
			at++
			continue
		}
		tag := rest[:tagLength(rest)]
		at += len(tag)
		switch {
		case isTag(tag, "script") && bytes.Contains(tag, []byte("ld+json")), isTag(tag, "textarea"):
			at += closeOf(in[at:], string(bytes.ToLower(tag[1:7])))
		case isTag(tag, "script"):
			at = drop(at, at+endOfScript(in[at:]))
		case isTag(tag, "style"):
			at = drop(at, at+closeOf(in[at:], "style"))
		case svgCloses && isTag(tag, "svg") && !bytes.HasSuffix(tag, []byte("/>")):
			end := at + closeOf(in[at:], "svg")
			if svgCloses = end < len(in); svgCloses && !bytes.Contains(in[at:end], []byte("<p>")) {
				at = drop(at, end)
			} else {
				svgCloses = false // one was left open, and the parser knows best where it ends
			}
		}
	}
}

// tagLength finds the ">" that ends a start tag, which is not one inside a quoted value.
func tagLength(in []byte) int {
	for i := 1; i < len(in); i++ {
		switch c := in[i]; {
		case c == '>':
			return i + 1
		case (c == '"' || c == '\'') && in[i-1] == '=':
			end := bytes.IndexByte(in[i+1:], c)
			if end < 0 {
				return len(in)
			}
			i += end + 1
		}
	}
	return len(in)
}

func isTag(tag []byte, name string) bool {
	end := len(name) + 1
	return len(tag) > end && tag[1]|0x20 == name[0] && (tag[end] <= ' ' || tag[end] == '>' || tag[end] == '/') && bytes.EqualFold(tag[1:end], []byte(name))
}

// closeOf finds the first end tag whose name starts with name, or else the end of the input.
func closeOf(in []byte, name string) int {
	for at := 0; ; at += 2 {
		next := bytes.Index(in[at:], []byte("</"))
		if next < 0 {
			return len(in)
		}
		at += next
		if rest := in[at+2:]; len(rest) >= len(name) && bytes.EqualFold(rest[:len(name)], []byte(name)) {
			return at
		}
	}
}

// endOfScript knows the old way of writing a script from inside another, within comment marks.
func endOfScript(in []byte) int {
	end := closeOf(in, "script")
	if comment := bytes.LastIndex(in[:end], []byte("<!--")); comment >= 0 {
		if inner := in[comment:end]; bytes.Contains(inner, []byte("<script")) && !bytes.Contains(inner, []byte("-->")) {
			return 0 // the parser follows the standard's rules for this
		}
	}
	return end
}

// flatten rewrites a document that is nested too deeply, as unclosed tags make it.
// Beyond safeDepth it keeps text, links and paragraphs, and turns other blocks into line breaks.
func flatten(document []byte) []byte {
	var out bytes.Buffer
	var open []string
	for tokens := html.NewTokenizer(bytes.NewReader(document)); ; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return out.Bytes()
		}
		start := out.Len()
		out.Write(tokens.Raw())
		name, _ := tokens.TagName()
		switch tag := atom.Lookup(name); {
		case name == nil || cannotPileUp(tag):
		case kind == html.EndTagToken:
			if last := len(open) - 1; last >= 0 && open[last] == string(name) {
				open = open[:last]
			}
		case len(open) < safeDepth, len(open) < 2*safeDepth && tag != atom.Div && tag != atom.Center && isBlock(tag):
			open = append(open, string(name))
		default:
			if out.Truncate(start); isBlock(tag) {
				out.WriteString("<br>")
			}
		}
	}
}

// cannotPileUp is true of void and raw-text elements, and of those that close the one before.
func cannotPileUp(tag atom.Atom) bool {
	switch tag {
	case atom.A, atom.P, atom.Li, atom.Br, atom.Hr, atom.Img, atom.Meta, atom.Link, atom.Base, atom.Input, atom.Source, atom.Frame,
		atom.H1, atom.H2, atom.H3, atom.Title, atom.Script, atom.Style, atom.Noscript, atom.Iframe, atom.Textarea, atom.Option,
		atom.Html, atom.Head, atom.Body, atom.Tr, atom.Td, atom.Th:
		return true
	}
	return false
}
