package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// container is an element that holds prose directly.
type container struct {
	element int
	weight  float64
}

// findBody chooses the blocks of the article.
func (p *page) findBody() {
	p.body = nil
	p.markLocked()
	p.weighProse()
	if p.takeChosenBody() || p.takeGraftedBody() || p.takeBareArticle() || p.takeLiveBlog() {
		return
	}
	end := min(p.commentsStart(), p.nextStoryStart())
	p.takeProse(end)
	p.cutAtPaywallNotice()
	p.takeShortPost(end)
}

// takeProse finds the containers before end that hold the article, and then judges their blocks one by one.
func (p *page) takeProse(end int) {
	trust := p.trust()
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
	style := p.bodyStyle(end)
	p.widenToStyle(style, trust, end)
	p.keepBlocks(end, family, func(block int) bool {
		_, found := slices.BinarySearch(family, homes[block])
		return found || style.class != "" && p.styleOf(block) == style
	})
	p.addOpening()
}

func (p *page) weighProse() {
	p.prose = make([]float64, len(p.blocks)+1)
	for i := range p.blocks {
		p.prose[i+1] = p.prose[i] + p.weighBlock(i)
	}
}

// proseIn sums the prose weight of some blocks.
func (p *page) proseIn(blocks span) float64 {
	return p.prose[blocks.to] - p.prose[blocks.from]
}

// proseWeight says how much of an article a block looks like, in letters.
func (p *page) proseWeight(i int) float64 {
	return p.proseIn(span{i, i + 1})
}

func (p *page) weighBlock(i int) float64 {
	b := &p.blocks[i]
	isData := strings.HasPrefix(p.blockText(i), `{"`)
	isLocked := p.elements[b.owner].hints&hintLocked != 0
	if b.kind == heading || i == p.headlineBlock || b.linkShare() > 0.6 || isData || isLocked {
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

// homeOf gives the container that a block belongs to, looking through lists, quotations and single-block wrappers.
func (p *page) homeOf(block int) int {
	home := p.blocks[block].holder
	for home != 0 {
		switch p.tag(home) {
		case atom.P, atom.Li, atom.Ul, atom.Ol, atom.Dl, atom.Dd, atom.Dt, atom.Blockquote, atom.Pre,
			atom.Tr, atom.Tbody, atom.Thead, atom.Table:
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
		if p.tag(up) == atom.Article && !p.isPartOfText(up) {
			k.article = up
		}
	}
	if k.class == "" && k.article == 0 { // nothing but a parent says that two bare containers belong together
		k.article = e.parent
	}
	return k
}

// isPartOfText is true of an element directly in a box that is marked as one story's text.
func (p *page) isPartOfText(element int) bool {
	around := &p.elements[p.elements[element].parent]
	return around.hints&hintBody != 0 && !around.blocks.contains(p.headlineBlock)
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
		up = p.elements[up].parent
		if p.elements[up].blocks == inner {
			continue
		}
		steps++
		total := prose(p.elements[up].blocks)
		if total > 1.35*have && (total-have > 300 || p.isStoryBox(up)) {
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

// isStoryBox is true of an element that is marked as holding one story and nothing else.
func (p *page) isStoryBox(i int) bool {
	e := &p.elements[i]
	if e.blocks.contains(p.headlineBlock) {
		return p.tag(i) == atom.Article
	}
	return e.hints&hintBody != 0
}
