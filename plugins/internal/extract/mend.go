package extract

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// maxDepth bounds the work for each tag. Only a pile of unclosed tags gets there.
	maxDepth = 256
	// liftedDepth is how many of the innermost elements keep their nesting at that depth.
	liftedDepth = 32
	// maxLinkSplits is the standard's bound on the blocks that one misplaced end tag moves.
	maxLinkSplits = 8
)

// closeBefore closes the elements whose end a start tag implies.
func (t *tree) closeBefore(tag atom.Atom, traits traits) {
	switch tag {
	case atom.Li:
		t.closeAt(t.find(traitScope|traitHoldsItems, atom.Li))
	case atom.Dd, atom.Dt:
		t.closeAt(t.find(traitScope|traitHoldsItems, atom.Dd, atom.Dt))
	case atom.A:
		t.endLink()
	case atom.Button, atom.Select, atom.Table:
		t.closeAt(t.find(traitScope, tag))
	case atom.Option, atom.Rt, atom.Rp:
		t.closeAt(t.find(traitSpecial, atom.Option, atom.Rt, atom.Rp))
	}
	if traits&traitEndsParagraph != 0 {
		t.closeAt(t.find(traitSpecial, atom.P))
	}
	if traits&t.top().traits&traitHeading != 0 {
		t.closeAt(len(t.open) - 1)
	}
}

// startTablePart supplies the body and row that a table leaves out. Outside a table the tag is ignored.
func (t *tree) startTablePart(n *html.Node) {
	place := t.find(0, atom.Table)
	if place == 0 {
		return
	}
	enter := func(tags ...atom.Atom) {
		if place++; place >= len(t.open) || !slices.Contains(tags, t.open[place].DataAtom) {
			implied := t.implied(tags[0])
			t.open[place-1].AppendChild(implied)
			t.open = append(t.open[:place], openElement{Node: implied, traits: traitsOf(tags[0])})
		}
	}
	isCell := n.DataAtom == atom.Td || n.DataAtom == atom.Th
	if isCell || n.DataAtom == atom.Tr {
		enter(atom.Tbody, atom.Thead, atom.Tfoot)
	}
	if isCell {
		enter(atom.Tr)
	}
	t.closeAt(place + 1)
	t.push(n, traitsOf(n.DataAtom))
}

// endOutOfTurn deals with an end tag that is not that of the innermost open element.
func (t *tree) endOutOfTurn(tag atom.Atom, name string, traits traits) {
	switch {
	case tag == atom.A:
		t.endLink()
	case tag == atom.P:
		if t.find(traitSpecial, atom.P) == 0 {
			t.start(t.implied(atom.P))
		}
		t.closeAt(t.find(traitSpecial, atom.P))
	case tag == atom.Li:
		t.closeAt(t.find(traitScope|traitList, tag))
	case traits&traitHeading != 0:
		t.closeAt(t.find(traitScope, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6))
	case tag == atom.Table, tag == atom.Template:
		t.closeAt(t.find(0, tag))
	case traits&traitTablePart != 0:
		if place := t.find(0, tag, atom.Table); t.open[place].DataAtom == tag {
			t.closeAt(place)
		}
	case traits&traitFormatting != 0, tag == atom.Form:
		if place := t.find(traitSpecial, tag); place > 0 {
			t.closeAt(place)
		} else if place = t.find(traitScope, tag); place > 0 {
			t.open[place].ended = true
		}
	case traits&traitSpecial != 0:
		t.closeAt(t.find(traitScope, tag))
	default:
		for i := len(t.open) - 1; t.open[i].traits&traitSpecial == 0; i-- {
			if t.open[i].Data == name {
				t.closeAt(i)
				break
			}
		}
	}
}

// endLink ends the open link. Blocks that are still open inside it move out, with a copy of the link around what they hold so far.
func (t *tree) endLink() {
	place := t.find(traitScope, atom.A)
	if place == 0 {
		return
	}
	link, blocks := t.open[place], make([]openElement, 0, maxLinkSplits)
	for _, e := range t.open[place:] {
		if e.traits&traitSpecial != 0 && len(blocks) < maxLinkSplits {
			blocks = append(blocks, e)
			e.Parent.RemoveChild(e.Node)
		}
	}
	t.closeAt(place)
	for _, block := range blocks {
		part := t.newElement(atom.A, link.Data, link.Attr)
		for child := block.FirstChild; child != nil; child = block.FirstChild {
			block.RemoveChild(child)
			part.AppendChild(child)
		}
		block.AppendChild(part)
		t.push(block.Node, block.traits)
	}
}

// lift makes room in a pile of unclosed tags, by moving its innermost elements halfway up. The text keeps its order.
func (t *tree) lift() {
	first := len(t.open) - liftedDepth
	inner := t.open[first].Node
	inner.Parent.RemoveChild(inner)
	t.open[maxDepth/2-1].AppendChild(inner)
	t.open = slices.Delete(t.open, maxDepth/2, first)
}
