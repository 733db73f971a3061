// Package outline flattens an HTML tree into lists of elements, blocks of text and links. It knows nothing of articles.
package outline

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/location"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/sdk"
)

// Outline is a document as flat lists in document order, which refer to each other by index.
type Outline struct {
	// URL is the page's own, and Location the form in which it is compared. Both may be zero.
	URL      string
	Location location.Location
	// Text is all the visible text, with a newline after each block.
	Text     string
	Elements []Element
	Blocks   []Block
	Links    []Link
	// unseen holds the short stretches of the text that are hidden inside their lines, in order.
	unseen []Span

	Title, Lang, Base, Canonical string
	// Previous is the target of the link element with rel="prev".
	Previous string
	// BodyClass is the class of the body element, by which many sites name the template.
	BodyClass string
	Metas     []*html.Node
	JSONLD    []string
	// Images and Times hold indexes of elements.
	Images, Times []int
	// ItemTypes are the types of the microdata.
	ItemTypes []string
	Noscripts []Noscript
	// Scripts holds the text of each script but the JSON-LD.
	Scripts []string
	Paths   PathSet
}

// Noscript is the markup for browsers without scripts, with its parent element and its place in the text.
type Noscript struct {
	Markup     string
	Parent, At int
	Node       *html.Node
}

// Span is a half-open range of indexes.
type Span struct{ From, To int }

// Size counts the indexes.
func (s Span) Size() int { return s.To - s.From }

// Contains reports whether an index lies in the span.
func (s Span) Contains(i int) bool { return s.From <= i && i < s.To }

// Element is one HTML element. Parent is the index of the one around it.
type Element struct {
	Node          *html.Node
	Class         string
	Parent, Depth int
	Hints         hint.Set
	// Text, Blocks and links are those inside it. An inline element has no blocks.
	Text, Blocks, Links Span
}

// BlockKind says what sort of line a block is.
type BlockKind uint8

// The kinds of block.
const (
	Paragraph BlockKind = iota
	Heading
	ListItem
	TableRow
	Preformatted
)

// Block is one line of text: a paragraph, a heading, a list item or a table row.
type Block struct {
	Text Span
	Kind BlockKind
	// Holder is the nearest block-level element, and owner the innermost element around all of the text.
	Holder, Owner int
	// Size and Linked measure the text and the part of it in links, in Latin letters or their worth.
	Size, Linked int
	Quoted       bool
}

// LinkShare is the part of the text that is in links, from 0 to 1.
func (b *Block) LinkShare() float64 {
	return float64(b.Linked) / float64(max(b.Size, 1))
}

// Link is an anchor, a frame or a link element. Block is -1 for those that show no text.
type Link struct {
	Href string
	// Label is what stands in for text: an image's alt, a title or an aria-label.
	Label   string
	Element int
	Block   int
	// At is its place in the text.
	At    int
	Place sdk.Place
	// Rel is in lower case.
	Rel string
}

// TextOf gives a stretch of the text.
func (o *Outline) TextOf(s Span) string { return o.Text[s.From:s.To] }

// BlockText gives a block's text.
func (o *Outline) BlockText(i int) string { return o.TextOf(o.Blocks[i].Text) }

// IsHeading reports whether a block is a heading.
func (o *Outline) IsHeading(block int) bool { return o.Blocks[block].Kind == Heading }

// ElementText is an element's text on one line, up to a limit.
func (o *Outline) ElementText(i, limit int) string {
	return strings.Trim(strings.ReplaceAll(textutil.Clip(o.TextOf(o.Elements[i].Text), limit), "\n", " "), CellMarks)
}

// LinkIn gives the first link with text in a block, or nil.
func (o *Outline) LinkIn(block int) *Link {
	b := &o.Blocks[block]
	if b.Linked == 0 {
		return nil
	}
	first, _ := slices.BinarySearchFunc(o.Links, b.Text.To, func(l Link, to int) int { return l.At - to })
	const mostLinks = 6
	var found *Link
	for i := first - 1; i >= max(first-mostLinks, 0); i-- {
		if l := &o.Links[i]; l.Block >= 0 && o.Elements[l.Element].Text.To > b.Text.From {
			found = l
		}
	}
	return found
}

// BlockAt gives the block at a place in the text, or the number of blocks if that is past the last.
func (o *Outline) BlockAt(place int) int {
	i, _ := slices.BinarySearchFunc(o.Blocks, place, func(b Block, place int) int { return b.Text.To - place })
	return i
}

// Tag gives an element's tag.
func (o *Outline) Tag(i int) atom.Atom { return o.Elements[i].Node.DataAtom }

// Inside reports whether an element has the tag, or lies just under one that has.
func (o *Outline) Inside(element int, tag atom.Atom) bool {
	for range 3 {
		if o.Tag(element) == tag {
			return true
		}
		element = o.Elements[element].Parent
	}
	return false
}

// CommonAncestor is the innermost element around both.
func (o *Outline) CommonAncestor(a, b int) int {
	for a != b {
		if a > b { // a parent always comes before its children
			a = o.Elements[a].Parent
		} else {
			b = o.Elements[b].Parent
		}
	}
	return a
}

// Attr gives the value of an attribute, or "".
func Attr(n *html.Node, name string) string {
	for i := range n.Attr {
		if n.Attr[i].Key == name {
			return n.Attr[i].Val
		}
	}
	return ""
}

// HeadingLevel is 0 for any other element.
func HeadingLevel(tag atom.Atom) int {
	return slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, tag) + 1
}

// FirstElementAt gives the first element that starts at or after a place in the text.
func (o *Outline) FirstElementAt(place int) int {
	byStart := func(e Element, place int) int { return e.Text.From - place }
	first, _ := slices.BinarySearchFunc(o.Elements, place, byStart)
	return first
}

// Document gives the root of the tree.
func (o *Outline) Document() *html.Node { return o.Elements[0].Node }
