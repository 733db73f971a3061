package outline

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/hint"
)

// HintsAround gathers the hints of an element and of its ancestors, up to the first that holds the given block.
func (o *Outline) HintsAround(element, block int) (h hint.Set) {
	for up := element; up != 0 && !o.Elements[up].Blocks.Contains(block); up = o.Elements[up].Parent {
		h |= o.Elements[up].Hints
	}
	return h
}

// IsHiddenOrMenu is true of an element that is hidden or a part of a menu.
func (o *Outline) IsHiddenOrMenu(element int) bool {
	for range 5 {
		if o.Elements[element].Hints&(hint.Navigation|hint.Hidden) != 0 {
			return true
		}
		element = o.Elements[element].Parent
	}
	return false
}

// ContainerOf gives the container that a block belongs to, looking through lists, quotations and single-block wrappers.
func (o *Outline) ContainerOf(block int) int {
	home := o.Blocks[block].Holder
	for home != 0 {
		switch o.Tag(home) {
		case atom.P, atom.Li, atom.Ul, atom.Ol, atom.Dl, atom.Dd, atom.Dt, atom.Blockquote, atom.Pre,
			atom.Tr, atom.Tbody, atom.Thead, atom.Table:
		default:
			if o.Elements[home].Blocks.Size() > 1 {
				return home
			}
		}
		home = o.Elements[home].Parent
	}
	return home
}

// IsFigure is true of a picture with its caption. A figure may also hold a table or a quotation.
func (o *Outline) IsFigure(i int) bool {
	e := &o.Elements[i]
	if e.Blocks.Size() == 0 || e.Blocks.Size() > 4 && o.Tag(i) != atom.Figure {
		return false
	}
	blocks := o.Blocks[e.Blocks.From:e.Blocks.To]
	if slices.ContainsFunc(blocks, func(b Block) bool { return b.Kind == TableRow || b.Quoted }) {
		return false
	}
	if o.Tag(i) == atom.Figure {
		return true
	}
	next, _ := slices.BinarySearch(o.Images, i)
	hasImage := next < len(o.Images) && o.CommonAncestor(i, o.Images[next]) == i
	return hasImage && o.Tag(i) == atom.Div && e.Text.Size() < 200
}

// IsLinkBox is true of a box that is mostly links, together with its title.
func (o *Outline) IsLinkBox(i int) bool {
	e := &o.Elements[i]
	if e.Blocks.Size() < 2 || e.Blocks.Size() > 50 || e.Links.Size() == 0 {
		return false
	}
	size, linked := 0, 0
	for _, b := range o.Blocks[e.Blocks.From:e.Blocks.To] {
		if b.Kind == TableRow || b.Quoted {
			return false
		}
		size, linked = size+b.Size, linked+b.Linked
	}
	return linked*10 > size*6
}
