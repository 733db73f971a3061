package extract

import (
	"bytes"
	"fmt"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// safeDepth is well below the 512 open elements at which the parser gives up.
const safeDepth = 200

// parse builds the tree with the standard parser, from a slimmed copy of the document.
func parse(document []byte) (*html.Node, error) {
	slimmed, attributes := slim(document)
	root, err := html.Parse(bytes.NewReader(slimmed))
	if err != nil {
		root, err = html.Parse(bytes.NewReader(flatten(slimmed)))
	}
	if err != nil {
		return nil, fmt.Errorf("parse the page: %w", err)
	}
	attributes.restore(root)
	return root, nil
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
