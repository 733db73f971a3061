package extract

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// foreignElements marks the elements under the root, counted from it, that are no part of the article's text.
func (p *page) foreignElements(family []int) []bool {
	root := &p.elements[p.root]
	// A container that is marked as the article's text stays, whatever the layout around it is called.
	marked := map[int]bool{}
	for _, member := range family {
		if p.elements[member].hints&hintBody == 0 {
			continue
		}
		for up := member; up > p.root && !marked[up]; up = p.elements[up].parent {
			marked[up] = true
		}
	}
	excused := p.familyMisnomers(family)
	foreign := []bool{false}
	for i := p.root + 1; i < len(p.elements) && p.elements[i].parent >= p.root; i++ {
		e := &p.elements[i]
		minor := 2*e.text.size() < root.text.size() && !marked[i]
		isCaptioned := func() bool { return p.isFigure(i) && !p.isIllustratedPart(i, family) }
		foreign = append(foreign, foreign[e.parent-p.root] ||
			minor && (p.isNamedForeign(i, excused[i]) || isCaptioned() || p.isTeaser(i) || p.isLinkBox(i)))
	}
	return foreign
}

// isNamedForeign is true of an element under the root whose hints, but for the excused ones, keep it out of the body.
func (p *page) isNamedForeign(i int, excused hints) bool {
	e := &p.elements[i]
	against := e.hints & notBody &^ excused
	if against == hintClutter && p.isQuotation(i) { // a box named "social" may hold a post that the story cites
		return false
	}
	if against == hintHead && headingLevel(p.tag(i)) > 0 { // a "subtitle" far from the headline is a subheading
		return p.proseIn(span{p.elements[p.root].blocks.from, e.blocks.from}) <= leastStory
	}
	return against != 0 && (e.blocks.size() < 3 || p.proseIn(e.blocks) <= 2*leastProseBox || !p.isMisnamed(i))
}

// familyMisnomers gives, for the boxes around the body's containers, the hints that most of the body has.
// Those cannot mean what they seem to.
func (p *page) familyMisnomers(family []int) map[int]hints {
	around := func(member int) (h hints) {
		for up := member; up > p.root; up = p.elements[up].parent {
			h |= p.elements[up].hints
		}
		return h
	}
	shares, total := map[hints]float64{}, 0.0
	for _, member := range family {
		prose := p.proseIn(p.elements[member].blocks)
		shares[around(member)&(notBody|hintDialog)] += prose
		total += prose
	}
	excused := map[int]hints{}
	for _, member := range family {
		h := around(member) & (notBody | hintDialog)
		if h == 0 || h&^(misnomers|hintAside) != 0 || 2*shares[h] <= total {
			continue
		}
		for up := member; up > p.root; up = p.elements[up].parent {
			excused[up] = h
		}
	}
	return excused
}

// isFigure is true of a picture with its caption. A figure may also hold a table or a quotation.
func (p *page) isFigure(i int) bool {
	e := &p.elements[i]
	if e.blocks.size() == 0 || e.blocks.size() > 4 && p.tag(i) != atom.Figure {
		return false
	}
	blocks := p.blocks[e.blocks.from:e.blocks.to]
	if slices.ContainsFunc(blocks, func(b block) bool { return b.kind == tableRow || b.quoted }) {
		return false
	}
	if p.tag(i) == atom.Figure {
		return true
	}
	next, _ := slices.BinarySearch(p.images, i)
	hasImage := next < len(p.images) && p.commonAncestor(i, p.images[next]) == i
	return hasImage && p.tag(i) == atom.Div && e.text.size() < 200
}

// isLinkBox is true of a box that is mostly links, together with its title.
func (p *page) isLinkBox(i int) bool {
	e := &p.elements[i]
	if e.blocks.size() < 2 || e.blocks.size() > 50 || e.links.size() == 0 {
		return false
	}
	size, linked := 0, 0
	for _, b := range p.blocks[e.blocks.from:e.blocks.to] {
		if b.kind == tableRow || b.quoted {
			return false
		}
		size, linked = size+b.size, linked+b.linked
	}
	return linked*10 > size*6
}

// isQuotation is true of a box with nothing but an embedded post.
func (p *page) isQuotation(i int) bool {
	e := &p.elements[i]
	if e.blocks.size() == 0 || e.blocks.size() > titleReach || e.links.size() == 0 {
		return false
	}
	return !slices.ContainsFunc(p.blocks[e.blocks.from:e.blocks.to], func(b block) bool { return !b.quoted })
}

// isIllustratedPart is true of a box with a picture that is one of the many like boxes which the text is made of,
// as the steps of a guide are. Its words are then no caption.
func (p *page) isIllustratedPart(i int, family []int) bool {
	const leastParts = 4
	next, _ := slices.BinarySearch(family, i)
	holdsPart := next < len(family) && p.commonAncestor(i, family[next]) == i
	return holdsPart && len(family) >= leastParts && p.tag(i) != atom.Figure
}
