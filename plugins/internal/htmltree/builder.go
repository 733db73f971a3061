package htmltree

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// builder nests elements by the HTML standard's rules for missing and stray tags. It leaves out two of them, which
// change no text: unclosed formatting is not repeated in later blocks, and stray content is not moved out of tables.
type builder struct {
	arena                *Arena
	document, head, body *html.Node
	// open holds the elements around this place, from html and body inwards.
	open   []openElement
	inBody bool
	// sawPre is false until the first pre element, so that most pages never search for an open one.
	sawPre bool
}

type openElement struct {
	*html.Node
	traits traits
	// ended marks an element whose end tag came while an element inside it was still open.
	ended bool
}

func newBuilder(arena *Arena) *builder {
	b := &builder{arena: arena, document: arena.newNode(), open: make([]openElement, 0, 32)}
	b.document.Type = html.DocumentNode
	root := b.implied(atom.Html)
	b.head, b.body = b.implied(atom.Head), b.implied(atom.Body)
	b.document.AppendChild(root)
	root.AppendChild(b.head)
	root.AppendChild(b.body)
	b.open = append(b.open, openElement{Node: root, traits: traitsOf(atom.Html)})
	b.open = append(b.open, openElement{Node: b.body, traits: traitsOf(atom.Body)})
	return b
}

func (b *builder) newElement(tag atom.Atom, name string, attributes []html.Attribute) *html.Node {
	n := b.arena.newNode()
	n.Type, n.DataAtom, n.Data, n.Attr = html.ElementNode, tag, name, attributes
	return n
}

func (b *builder) implied(tag atom.Atom) *html.Node {
	return b.newElement(tag, tag.String(), nil)
}

func (b *builder) newText(text string) *html.Node {
	n := b.arena.newNode()
	n.Type, n.Data = html.TextNode, text
	return n
}

func (b *builder) top() *openElement {
	return &b.open[len(b.open)-1]
}

// addText drops the indentation at the start of a block and after one, unless it is preformatted.
func (b *builder) addText(text string) {
	parent := b.top()
	if skipSpace(text, 0) == len(text) && (!b.sawPre || b.find(0, atom.Pre) == 0) {
		last := parent.LastChild
		if last == nil && parent.traits&traitEndsParagraph != 0 || last != nil && IsBlock(last.DataAtom) || !b.inBody {
			return
		}
	}
	b.inBody = true
	parent.AppendChild(b.newText(text))
}

func (b *builder) start(n *html.Node) {
	traits := traitsOf(n.DataAtom)
	switch tag := n.DataAtom; {
	case tag == atom.Html:
		mergeAttributes(b.open[0].Node, n)
	case tag == atom.Body:
		mergeAttributes(b.body, n)
		b.inBody = true
	case tag == atom.Head:
	case traits&traitInHead != 0 && !b.inBody:
		b.head.AppendChild(n)
	case traits&traitTablePart != 0:
		b.startTablePart(n)
	default:
		b.closeBefore(tag, traits)
		b.push(n, traits)
	}
}

// mergeAttributes adds what the first html or body tag lacked.
func mergeAttributes(first, repeated *html.Node) {
	for _, a := range repeated.Attr {
		isSet := func(old html.Attribute) bool { return old.Key == a.Key && old.Val != "" }
		if len(first.Attr) < maxAttributes && !slices.ContainsFunc(first.Attr, isSet) {
			first.Attr = append(first.Attr, a)
		}
	}
}

func (b *builder) push(n *html.Node, traits traits) {
	b.inBody = true
	b.sawPre = b.sawPre || n.DataAtom == atom.Pre
	b.top().AppendChild(n)
	if traits&traitLeaf != 0 {
		return
	}
	b.open = append(b.open, openElement{Node: n, traits: traits})
	if len(b.open) > maxDepth {
		b.flatten()
	}
}

func (b *builder) end(tag atom.Atom, name string) {
	switch traits := traitsOf(tag); {
	case tag == atom.Html, tag == atom.Body:
	case tag == atom.Br:
		b.start(b.implied(tag))
	case traits&traitLeaf != 0:
	case b.top().Data == name:
		b.closeAt(len(b.open) - 1)
	default:
		b.endMisnested(tag, name, traits)
	}
}

// find gives the place of the innermost open element with one of the tags, or 0 if a barrier comes first.
func (b *builder) find(barrier traits, tags ...atom.Atom) int {
	for i := len(b.open) - 1; i > 1; i-- {
		if e := &b.open[i]; slices.Contains(tags, e.DataAtom) && !e.ended {
			return i
		} else if e.traits&barrier != 0 {
			break
		}
	}
	return 0
}

// closeAt closes an open element and all inside it. Place 0 stands for none.
func (b *builder) closeAt(place int) {
	if place > 0 {
		for b.open = b.open[:place]; b.top().ended; {
			b.open = b.open[:len(b.open)-1]
		}
	}
}
