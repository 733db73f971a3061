package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/sdk"
)

// outline is a document as flat lists in document order, which refer to each other by index.
type outline struct {
	// text is all the visible text, with a newline after each block.
	text     string
	elements []element
	blocks   []block
	links    []link

	title, lang, base, canonical string
	// previous is the target of the link element with rel="prev".
	previous string
	// bodyClass is the class of the body element, by which many sites name the template.
	bodyClass string
	metas     []*html.Node
	jsonLD    []string
	// images and times hold indexes of elements.
	images, times []int
	// itemTypes are the types of the microdata.
	itemTypes []string
	noscripts []noscript
	// scripts holds the text of each script but the JSON-LD.
	scripts []string
	paths   pathSet
}

// noscript is the markup for browsers without scripts, with its parent element and its place in the text.
type noscript struct {
	markup     string
	parent, at int
	node       *html.Node
}

// span is a half-open range of indexes.
type span struct{ from, to int }

func (s span) size() int           { return s.to - s.from }
func (s span) contains(i int) bool { return s.from <= i && i < s.to }

type element struct {
	node          *html.Node
	class         string
	parent, depth int
	hints         hints
	// text, blocks and links are those inside it. An inline element has no blocks.
	text, blocks, links span
}

type blockKind uint8

const (
	paragraph blockKind = iota
	heading
	listItem
	tableRow
	preformatted
)

// block is one line of text: a paragraph, a heading, a list item or a table row.
type block struct {
	text span
	kind blockKind
	// holder is the nearest block-level element, and owner the innermost element around all of the text.
	holder, owner int
	// size and linked measure the text and the part of it in links, in Latin letters or their worth.
	size, linked int
	quoted       bool
}

func (b *block) linkShare() float64 {
	return float64(b.linked) / float64(max(b.size, 1))
}

type link struct {
	href string
	// label is what stands in for text: an image's alt, a title or an aria-label.
	label   string
	element int
	block   int
	// at is its place in the text.
	at    int
	place sdk.Place
	// rel is in lower case.
	rel string
}

func (o *outline) textOf(s span) string {
	return o.text[s.from:s.to]
}

func (o *outline) blockText(i int) string {
	return o.textOf(o.blocks[i].text)
}

// elementText is an element's text on one line, up to a limit.
func (o *outline) elementText(i, limit int) string {
	return strings.Trim(strings.ReplaceAll(clip(o.textOf(o.elements[i].text), limit), "\n", " "), cellMarks)
}

// linkIn gives the first link with text in a block, or nil.
func (o *outline) linkIn(block int) *link {
	b := &o.blocks[block]
	if b.linked == 0 {
		return nil
	}
	first, _ := slices.BinarySearchFunc(o.links, b.text.to, func(l link, to int) int { return l.at - to })
	var found *link
	for i := first - 1; i >= max(first-maxCardLinks, 0); i-- {
		if l := &o.links[i]; l.block >= 0 && o.elements[l.element].text.to > b.text.from {
			found = l
		}
	}
	return found
}

// blockAt gives the block at a place in the text, or the number of blocks if that is past the last.
func (o *outline) blockAt(place int) int {
	i, _ := slices.BinarySearchFunc(o.blocks, place, func(b block, place int) int { return b.text.to - place })
	return i
}

func (o *outline) tag(i int) atom.Atom {
	return o.elements[i].node.DataAtom
}

// inside reports whether an element has the tag, or lies just under one that has.
func (o *outline) inside(element int, tag atom.Atom) bool {
	for range 3 {
		if o.tag(element) == tag {
			return true
		}
		element = o.elements[element].parent
	}
	return false
}

// commonAncestor is the innermost element around both.
func (o *outline) commonAncestor(a, b int) int {
	for a != b {
		if a > b { // a parent always comes before its children
			a = o.elements[a].parent
		} else {
			b = o.elements[b].parent
		}
	}
	return a
}

func attr(n *html.Node, name string) string {
	for i := range n.Attr {
		if n.Attr[i].Key == name {
			return n.Attr[i].Val
		}
	}
	return ""
}

// headingLevel is 0 for any other element.
func headingLevel(tag atom.Atom) int {
	return slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, tag) + 1
}
