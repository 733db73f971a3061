package extract

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// tree nests elements by the HTML standard's rules for missing and stray tags. It leaves out two of them, which
// change no text: unclosed formatting is not repeated in later blocks, and stray content is not moved out of tables.
type tree struct {
	memory               *memory
	document, head, body *html.Node
	// open holds the elements around this place, from html and body inwards.
	open   []openElement
	inBody bool
}

type openElement struct {
	*html.Node
	traits traits
	// ended marks an element whose end tag came early, inside one that it holds.
	ended bool
}

func newTree(memory *memory) *tree {
	t := &tree{memory: memory, document: memory.newNode(), open: make([]openElement, 0, 32)}
	t.document.Type = html.DocumentNode
	root := t.implied(atom.Html)
	t.head, t.body = t.implied(atom.Head), t.implied(atom.Body)
	t.document.AppendChild(root)
	root.AppendChild(t.head)
	root.AppendChild(t.body)
	t.open = append(t.open, openElement{Node: root, traits: traitsOf(atom.Html)}, openElement{Node: t.body, traits: traitsOf(atom.Body)})
	return t
}

func (t *tree) newElement(tag atom.Atom, name string, attributes []html.Attribute) *html.Node {
	n := t.memory.newNode()
	n.Type, n.DataAtom, n.Data, n.Attr = html.ElementNode, tag, name, attributes
	return n
}

func (t *tree) implied(tag atom.Atom) *html.Node {
	return t.newElement(tag, tag.String(), nil)
}

func (t *tree) newText(text string) *html.Node {
	n := t.memory.newNode()
	n.Type, n.Data = html.TextNode, text
	return n
}

func (t *tree) top() *openElement {
	return &t.open[len(t.open)-1]
}

// addText drops the indentation at the start of a block and after one.
func (t *tree) addText(text string) {
	parent := t.top()
	if skipSpace(text, 0) == len(text) {
		last := parent.LastChild
		if last == nil && parent.traits&traitEndsParagraph != 0 || last != nil && isBlock(last.DataAtom) || !t.inBody {
			return
		}
	}
	t.inBody = true
	parent.AppendChild(t.newText(text))
}

func (t *tree) start(n *html.Node) {
	traits := traitsOf(n.DataAtom)
	switch tag := n.DataAtom; {
	case tag == atom.Html:
		mergeAttributes(t.open[0].Node, n)
	case tag == atom.Body:
		mergeAttributes(t.body, n)
		t.inBody = true
	case tag == atom.Head:
	case traits&traitInHead != 0 && !t.inBody:
		t.head.AppendChild(n)
	case traits&traitTablePart != 0:
		t.startTablePart(n)
	default:
		t.closeBefore(tag, traits)
		t.push(n, traits)
	}
}

// mergeAttributes adds what the first html or body tag lacked.
func mergeAttributes(first, repeated *html.Node) {
	for _, a := range repeated.Attr {
		if len(first.Attr) < maxAttributes && attr(first, a.Key) == "" {
			first.Attr = append(first.Attr, a)
		}
	}
}

func (t *tree) push(n *html.Node, traits traits) {
	t.inBody = true
	if t.top().AppendChild(n); traits&traitLeaf != 0 {
		return
	}
	if t.open = append(t.open, openElement{Node: n, traits: traits}); len(t.open) > maxDepth {
		t.lift()
	}
}

func (t *tree) end(tag atom.Atom, name string) {
	switch traits := traitsOf(tag); {
	case tag == atom.Html, tag == atom.Body:
	case tag == atom.Br:
		t.start(t.implied(tag))
	case traits&traitLeaf != 0:
	case t.top().Data == name:
		t.closeAt(len(t.open) - 1)
	default:
		t.endOutOfTurn(tag, name, traits)
	}
}

// find gives the place of the innermost open element with one of the tags, or 0 if a barrier comes first.
func (t *tree) find(barrier traits, tags ...atom.Atom) int {
	for i := len(t.open) - 1; i > 1; i-- {
		if e := &t.open[i]; slices.Contains(tags, e.DataAtom) && !e.ended {
			return i
		} else if e.traits&barrier != 0 {
			break
		}
	}
	return 0
}

// closeAt closes an open element and all inside it. Place 0 stands for none.
func (t *tree) closeAt(place int) {
	if place > 0 {
		for t.open = t.open[:place]; t.top().ended; {
			t.open = t.open[:len(t.open)-1]
		}
	}
}
