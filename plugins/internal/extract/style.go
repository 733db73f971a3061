package extract

import "golang.org/x/net/html/atom"

// styleReach is how many boxes outwards paragraphs of the body's style are looked for.
const styleReach = 3

// paragraphStyle is how a template makes a paragraph: its tag and its class.
type paragraphStyle struct {
	tag   atom.Atom
	class string
}

func (p *page) styleOf(block int) paragraphStyle {
	holder := &p.elements[p.blocks[block].holder]
	return paragraphStyle{holder.node.DataAtom, holder.class}
}

// bodyStyle gives the style of most of the root's prose.
func (p *page) bodyStyle(end int) (most paragraphStyle) {
	weights := map[paragraphStyle]float64{}
	blocks := p.elements[p.root].blocks
	for i := blocks.from; i < min(blocks.to, end); i++ {
		if p.proseWeight(i) < maxControl {
			continue
		}
		style := p.styleOf(i)
		weights[style] += p.proseWeight(i)
		if weights[style] > weights[most] {
			most = style
		}
	}
	return most
}

// widenToStyle moves the root outwards over more paragraphs in the body's style, such as those that stand before
// the box which a "Read more" button opens.
func (p *page) widenToStyle(style paragraphStyle, trust []float64, end int) {
	if style.class == "" || p.headlineBlock < 0 {
		return
	}
	least := trust[p.root] * 0.6
	for up, steps := p.root, 0; up != 0 && steps < styleReach && p.tag(up) != atom.Article && p.tag(up) != atom.Main; {
		inner := p.elements[up].blocks
		up = p.elements[up].parent
		outer := p.elements[up].blocks
		if outer == inner {
			continue
		}
		steps++
		for i := max(outer.from, p.headlineBlock); i < min(outer.to, end); i++ {
			isOutsideProse := !inner.contains(i) && p.proseWeight(i) > 80
			if isOutsideProse && trust[p.blocks[i].owner] >= least && p.styleOf(i) == style {
				p.root = up
				break
			}
		}
	}
}
