package extract

import "golang.org/x/net/html/atom"

// misnomers are the hints that one word in a class often gives by chance, as in "toc-section" or "newsletter-body".
const misnomers = hintNavigation | hintCaption | hintClutter

// leastProseBox is the prose weight from which a box's content counts for more than its name.
const leastProseBox = 300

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
		case e.hints&notBody != 0 && e.hints&hintBody == 0 && p.isMisnamed(i):
			factor = 0.7
		case e.hints&notBody != 0 && e.hints&hintBody == 0:
			factor = 0.25
		case p.isTeaser(i):
			factor = 0.15
		}
		boosted[i] = boosted[e.parent]
		if !boosted[i] && e.hints&hintBody != 0 {
			boosted[i], factor = true, factor*1.5
		}
		trust[i] = trust[e.parent] * factor
	}
	return trust
}

// isMisnamed is true of a box below the headline that only its name speaks against, and that is paragraphs of prose.
func (p *page) isMisnamed(i int) bool {
	e := &p.elements[i]
	if e.hints&(notBody|hintDialog)&^misnomers != 0 || e.blocks.size() < 2 || e.blocks.from < p.headlineBlock {
		return false
	}
	if tag := p.tag(i); tag != atom.Div && tag != atom.Section && tag != atom.Article {
		return false
	}
	prose := p.proseIn(e.blocks)
	return prose >= leastProseBox && prose > 0.7*float64(e.text.size())
}

// isTeaser is true of a small box that leads with a linked heading, or ends in a bare link after one.
func (p *page) isTeaser(i int) bool {
	e := &p.elements[i]
	if e.blocks.size() < 2 || e.blocks.size() > 7 || e.links.size() == 0 || e.text.size() > 800 {
		return false
	}
	if p.tag(i) == atom.P && p.proseIn(e.blocks) > leastStory {
		return false
	}
	if p.isRoundUpItem(i) {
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

// isRoundUpItem is true of a box that leads with a link to another site, and has something to say about it.
func (p *page) isRoundUpItem(i int) bool {
	e := &p.elements[i]
	first := e.blocks.from
	if p.blocks[first].linkShare() <= 0.9 || p.proseIn(e.blocks) < 60 {
		return false
	}
	return p.linksAway(first) && !containsAny(p.linkIn(first).rel, "sponsored")
}
