package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxStreamedBoxes bounds how deep the boxes can nest once they are in place.
const maxStreamedBoxes = 200

// isStreamedBox is true of a box in which React sends a part of the page late, for a script to move it to the
// template element with the same number.
func isStreamedBox(n *html.Node) bool {
	isHidden := func(a html.Attribute) bool { return a.Key == "hidden" }
	return n.DataAtom == atom.Div && strings.Contains(attr(n, "id"), "S:") && slices.ContainsFunc(n.Attr, isHidden)
}

// streamedBoxes lists the page's streamed boxes.
func (p *page) streamedBoxes() (boxes []*html.Node) {
	for i := range p.elements {
		if e := &p.elements[i]; e.hints&hintHidden != 0 && len(boxes) < maxStreamedBoxes && isStreamedBox(e.node) {
			boxes = append(boxes, e.node)
		}
	}
	return boxes
}

// revealStreamed does what the page's scripts would: it shows each box, in the place of its template if it has one.
func revealStreamed(document *html.Node, boxes []*html.Node) {
	toBox := strings.NewReplacer("B:", "S:", "P:", "S:")
	templates := map[string]*html.Node{}
	for n := range document.Descendants() {
		if n.DataAtom == atom.Template {
			templates[toBox.Replace(attr(n, "id"))] = n
		}
	}
	for _, box := range boxes {
		place := templates[attr(box, "id")]
		box.Attr = nil
		if place == nil || slices.Contains(slices.Collect(place.Ancestors()), box) {
			continue
		}
		box.Parent.RemoveChild(box)
		place.Parent.InsertBefore(box, place)
	}
}

// bodyShareIn gives the share of the body's text that lies in some of the nodes.
func (p *page) bodyShareIn(nodes ...*html.Node) float64 {
	inside := make([]bool, len(p.elements))
	for i := range p.elements {
		e := &p.elements[i]
		inside[i] = inside[e.parent] || e.node.DataAtom == atom.Div && slices.Contains(nodes, e.node)
	}
	size := 0
	for _, i := range p.body {
		if b := &p.blocks[i]; inside[b.owner] {
			size += b.size
		}
	}
	return float64(size) / float64(max(p.bodySize(), 1))
}
