package extract

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// container is an element that holds prose directly.
type container struct {
	element int
	weight  float64
}

// findBody finds the containers that hold the article, and then judges their blocks one by one.
func (p *page) findBody() {
	if p.body = nil; p.takeChosenBody() {
		return
	}
	trust, end := p.trust(), p.commentsStart()
	homes := make([]int, len(p.blocks))
	weights := map[int]float64{}
	var order []int
	for i := range end {
		homes[i] = p.homeOf(i)
		if weight := p.proseWeight(i) * trust[p.blocks[i].owner]; weight > 0 {
			if weights[homes[i]] == 0 {
				order = append(order, homes[i])
			}
			weights[homes[i]] += weight
		}
	}
	containers := make([]container, len(order))
	for i, element := range order {
		containers[i] = container{element, weights[element]}
	}
	family := p.bestFamily(containers)
	if len(family) == 0 {
		return
	}
	p.root = family[0]
	for _, element := range family {
		p.root = p.commonAncestor(p.root, element)
	}
	p.widenRoot(trust, end)
	p.keepBlocks(end, family, func(block int) bool { _, found := slices.BinarySearch(family, homes[block]); return found })
}

// proseWeight says how much of an article a block looks like, in letters.
func (p *page) proseWeight(i int) float64 {
	b := &p.blocks[i]
	if b.kind == heading || i == p.headlineBlock || b.linkShare() > 0.6 {
		return 0
	}
	weight := float64(b.size - b.linked)
	switch {
	case endsLikeSentence(p.blockText(i)):
	case b.size > 120:
		weight *= 0.7
	case b.size > 30 || b.kind == tableRow:
		weight *= 0.3
	default:
		weight *= 0.05
	}
	return weight
}

// trust gives each element a factor by the hints on it and around it. The hints
// of an element that holds the headline describe the page's layout, and do not count.
func (p *page) trust() []float64 {
	trust := make([]float64, len(p.elements))
	boosted := make([]bool, len(p.elements))
	trust[0] = 1
	for i := 1; i < len(trust); i++ {
		e := &p.elements[i]
		factor := 1.0
		switch {
		case e.blocks.contains(p.headlineBlock):
		case e.hints&(hintComments|hintFooter) != 0:
			factor = 0.08
		case e.hints&notBody != 0 && e.hints&hintBody == 0:
			factor = 0.25
		case p.isTeaser(i):
			factor = 0.15
		}
		if boosted[i] = boosted[e.parent]; !boosted[i] && e.hints&hintBody != 0 {
			boosted[i], factor = true, factor*1.5
		}
		trust[i] = trust[e.parent] * factor
	}
	return trust
}

// isTeaser is true of a small box that leads with a linked heading, or ends in a bare link after one.
func (p *page) isTeaser(i int) bool {
	e := &p.elements[i]
	if e.blocks.size() < 2 || e.blocks.size() > 7 || e.links.size() == 0 || e.text.size() > 800 {
		return false
	}
	titled := false
	for _, b := range p.blocks[e.blocks.from:e.blocks.to] {
		if b.linkShare() > 0.9 && (b.kind == heading || titled && b.size < 25) {
			return true
		}
		titled = titled || b.kind == heading
	}
	first := &p.blocks[e.blocks.from]
	return first.linkShare() > 0.9 && first.size > 25 && e.blocks.size() <= 4
}

// homeOf gives the container that a block belongs to, looking through lists, quotations and single-block wrappers.
func (p *page) homeOf(block int) int {
	home := p.blocks[block].holder
	for home != 0 {
		switch p.tag(home) {
		case atom.P, atom.Li, atom.Ul, atom.Ol, atom.Dl, atom.Dd, atom.Dt, atom.Blockquote, atom.Pre, atom.Tr, atom.Tbody, atom.Thead, atom.Table:
		default:
			if p.elements[home].blocks.size() > 1 {
				return home
			}
		}
		home = p.elements[home].parent
	}
	return home
}

// kinship is what containers share when one text is split over them.
type kinship struct {
	tag            atom.Atom
	class          string
	depth, article int
}

func (p *page) kinshipOf(element int) kinship {
	e := &p.elements[element]
	k := kinship{tag: p.tag(element), class: e.class, depth: e.depth}
	for up := element; up != 0 && k.article == 0; up = p.elements[up].parent {
		if k.class == "" {
			k.class = p.elements[up].class
		}
		if p.tag(up) == atom.Article {
			k.article = up
		}
	}
	if k.class == "" && k.article == 0 { // nothing but a parent says that two bare containers belong together
		k.article = e.parent
	}
	return k
}

// bestFamily gives the sorted indexes of the kindred containers that together hold the most prose.
func (p *page) bestFamily(containers []container) []int {
	type family struct {
		members    []int
		sum, most  float64
		proseAhead float64
	}
	families := map[kinship]*family{}
	var all []*family
	ahead := 0.0
	for _, c := range containers {
		k := p.kinshipOf(c.element)
		if families[k] == nil {
			families[k] = &family{proseAhead: ahead}
			all = append(all, families[k])
		}
		weight := c.weight
		if p.elements[c.element].blocks.to <= p.headlineBlock {
			weight *= 0.3
		} else {
			ahead += weight
		}
		f := families[k]
		f.members, f.sum, f.most = append(f.members, c.element), f.sum+weight, max(f.most, weight)
	}
	var best []int
	bestScore := 0.0
	for _, f := range all {
		score := 0.4*f.most + 0.6*f.sum
		if p.headlineBlock >= 0 { // an article starts soon after its headline
			score /= 1 + f.proseAhead/1000
		}
		if score > bestScore {
			best, bestScore = f.members, score
		}
	}
	slices.Sort(best)
	return best
}

// widenRoot moves the root outwards while that takes in a good deal more prose of the same standing.
func (p *page) widenRoot(trust []float64, end int) {
	least := trust[p.root] * 0.6
	prose := func(blocks span) (total float64) {
		for i := max(blocks.from, p.headlineBlock); i < min(blocks.to, end); i++ {
			if b := &p.blocks[i]; trust[b.owner] >= least && b.size > 80 {
				total += p.proseWeight(i)
			}
		}
		return total
	}
	have := prose(p.elements[p.root].blocks)
	for up, steps := p.root, 0; up != 0 && steps < 2 && p.tag(up) != atom.Article && p.tag(up) != atom.Main; {
		inner := p.elements[up].blocks
		if up = p.elements[up].parent; p.elements[up].blocks == inner {
			continue
		}
		steps++
		if total := prose(p.elements[up].blocks); total > 1.35*have && total-have > 300 {
			p.root, have, steps = up, total, 0
		}
	}
}

func (p *page) bodySize() (size int) {
	for _, i := range p.body {
		size += p.blocks[i].size
	}
	return size
}
