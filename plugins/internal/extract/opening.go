package extract

import "strings"

// addOpening puts before the body the paragraphs between it and the headline, which often have a box of their own.
// A standfirst that is the page's description stays out, since the summary gives it.
func (p *page) addOpening() {
	if !p.isNearHeadline() {
		return
	}
	var opening []int
	description := p.meta.tag("og:description", "description")
	for i := p.headlineBlock + 1; i < p.body[0]; i++ {
		if !p.isOpening(i) {
			continue
		}
		text := p.blockText(i)
		start := clip(text, 60)
		isRepeated := strings.Contains(clip(p.text[p.blocks[i].text.to:], 3*maxNotice), start)
		isDescription := strings.Contains(description, start) && len(description)+10 > len(text)
		if !isRepeated && !isDescription {
			opening = append(opening, i)
		}
	}
	p.body = append(opening, p.body...)
}

// isNearHeadline is true if the body starts below the headline, with no more than its usual companions between.
func (p *page) isNearHeadline() bool {
	if len(p.body) == 0 || p.headlineBlock < 0 {
		return false
	}
	return p.body[0] > p.headlineBlock && p.body[0] <= p.headlineBlock+2*titleReach
}

// isOpening is true of a full paragraph under the headline that is no caption.
func (p *page) isOpening(i int) bool {
	b := &p.blocks[i]
	owner := &p.elements[b.owner]
	against := notBody &^ hintHead
	if strings.Contains(owner.class+p.elements[owner.parent].class, "teaser") { // here it is this story's own
		against &^= hintClutter
	}
	return b.size >= 120 && p.isLeadProse(i, against) && !p.isFigure(p.elements[b.holder].parent)
}

// isLeadProse is true of a paragraph under the headline that is in no box with any of the hints.
func (p *page) isLeadProse(i int, against hints) bool {
	b := &p.blocks[i]
	return b.size > 80 && b.linkShare() < 0.5 && endsLikeSentence(p.blockText(i)) &&
		p.hintsAround(b.owner, p.headlineBlock)&against == 0 && !p.isCredit(i) && p.belongs(i, true)
}
