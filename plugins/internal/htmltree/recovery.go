package htmltree

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// maxDepth bounds the work for each tag. Only a pile of unclosed tags gets there.
	maxDepth = 256
	// keptDepth is how many of the innermost elements keep their nesting at that depth.
	keptDepth = 32
	// maxLinkSplits is the standard's bound on the blocks that one misplaced end tag moves.
	maxLinkSplits = 8
)

// closeBefore closes the elements whose end a start tag implies.
func (b *builder) closeBefore(tag atom.Atom, traits traits) {
	switch tag {
	case atom.Li:
		b.closeAt(b.find(traitScope|traitHoldsItems, atom.Li))
	case atom.Dd, atom.Dt:
		b.closeAt(b.find(traitScope|traitHoldsItems, atom.Dd, atom.Dt))
	case atom.A:
		b.endLink()
	case atom.Button, atom.Select, atom.Table:
		b.closeAt(b.find(traitScope, tag))
	case atom.Option, atom.Rt, atom.Rp:
		b.closeAt(b.find(traitSpecial, atom.Option, atom.Rt, atom.Rp))
	}
	if traits&traitEndsParagraph != 0 {
		b.closeAt(b.find(traitSpecial, atom.P))
	}
	if traits&b.top().traits&traitHeading != 0 {
		b.closeAt(len(b.open) - 1)
	}
}

// startTablePart supplies the body and row that a table leaves out. Outside a table the tag is ignored.
func (b *builder) startTablePart(n *html.Node) {
	place := b.find(0, atom.Table)
	if place == 0 {
		return
	}
	enter := func(tags ...atom.Atom) {
		place++
		if place >= len(b.open) || !slices.Contains(tags, b.open[place].DataAtom) {
			implied := b.implied(tags[0])
			b.open[place-1].AppendChild(implied)
			b.open = append(b.open[:place], openElement{Node: implied, traits: traitsOf(tags[0])})
		}
	}
	isCell := n.DataAtom == atom.Td || n.DataAtom == atom.Th
	if isCell || n.DataAtom == atom.Tr {
		enter(atom.Tbody, atom.Thead, atom.Tfoot)
	}
	if isCell {
		enter(atom.Tr)
	}
	b.closeAt(place + 1)
	b.push(n, traitsOf(n.DataAtom))
}

// endMisnested deals with an end tag that is not that of the innermost open element.
func (b *builder) endMisnested(tag atom.Atom, name string, traits traits) {
	switch {
	case tag == atom.A:
		b.endLink()
	case tag == atom.P:
		if b.find(traitSpecial, atom.P) == 0 {
			b.start(b.implied(atom.P))
		}
		b.closeAt(b.find(traitSpecial, atom.P))
	case tag == atom.Li:
		b.closeAt(b.find(traitScope|traitList, tag))
	case traits&traitHeading != 0:
		b.closeAt(b.find(traitScope, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6))
	case tag == atom.Table, tag == atom.Template:
		b.closeAt(b.find(0, tag))
	case traits&traitTablePart != 0:
		if place := b.find(0, tag, atom.Table); b.open[place].DataAtom == tag {
			b.closeAt(place)
		}
	case traits&traitFormatting != 0, tag == atom.Form:
		if place := b.find(traitSpecial, tag); place > 0 {
			b.closeAt(place)
		} else if place = b.find(traitScope, tag); place > 0 {
			b.open[place].ended = true
		}
	case traits&traitSpecial != 0:
		b.closeAt(b.find(traitScope, tag))
	default:
		for i := len(b.open) - 1; b.open[i].traits&traitSpecial == 0; i-- {
			if b.open[i].Data == name {
				b.closeAt(i)
				break
			}
		}
	}
}

// endLink ends the open link. Blocks that are still open inside it move out,
// with a copy of the link around what they hold so far.
func (b *builder) endLink() {
	place := b.find(traitScope, atom.A)
	if place == 0 {
		return
	}
	link, blocks := b.open[place], make([]openElement, 0, maxLinkSplits)
	for _, e := range b.open[place:] {
		if e.traits&traitSpecial != 0 && len(blocks) < maxLinkSplits {
			blocks = append(blocks, e)
			e.Parent.RemoveChild(e.Node)
		}
	}
	b.closeAt(place)
	for _, block := range blocks {
		part := b.newElement(atom.A, link.Data, link.Attr)
		for child := block.FirstChild; child != nil; child = block.FirstChild {
			block.RemoveChild(child)
			part.AppendChild(child)
		}
		block.AppendChild(part)
		b.push(block.Node, block.traits)
	}
}

// flatten makes room in a pile of unclosed tags, by moving its innermost elements halfway up. The text keeps its order.
func (b *builder) flatten() {
	first := len(b.open) - keptDepth
	inner := b.open[first].Node
	inner.Parent.RemoveChild(inner)
	b.open[maxDepth/2-1].AppendChild(inner)
	b.open = slices.Delete(b.open, maxDepth/2, first)
}
