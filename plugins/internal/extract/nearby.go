package extract

import "slices"

// How many blocks from the headline and from the body's ends a byline or a date is looked for.
const (
	creditsAfterHeadline = 14
	creditsAfterBody     = 3
	// labelledReach holds for lines that say what they are, such as "Published: 10 March 2026".
	labelledReach = 24
)

// nearStory is the stretch of text in which the story's own byline and date are expected.
func (p *page) nearStory() span {
	near := span{0, 0}
	if len(p.body) > 0 {
		near = span{p.blocks[p.body[0]].text.from - 600, p.blocks[p.body[len(p.body)-1]].text.to + 200}
	}
	if p.headlineBlock >= 0 {
		headline := p.blocks[p.headlineBlock].text
		near = span{headline.from - 120, max(near.to, headline.to+400)}
	}
	return near
}

// isBesideStory is true of an element in a teaser, a comment or a caption, whose names and dates are somebody else's.
func (p *page) isBesideStory(element int) bool {
	for up := element; up != 0 && up != p.root; up = p.elements[up].parent {
		if p.elements[up].blocks.contains(p.headlineBlock) {
			break
		}
		if p.elements[up].hints&(hintComments|hintCaption|hintNavigation) != 0 || p.isTeaser(up) && !p.isMetaLine(up) {
			return true
		}
	}
	return false
}

// isMetaLine tells the row of links by a headline, to its author, date and comments, from a teaser.
func (p *page) isMetaLine(element int) bool {
	blocks := p.elements[element].blocks
	isByHeadline := p.headlineBlock >= 0 && blocks.to >= p.headlineBlock-1 && blocks.from <= p.headlineBlock+3
	if l := p.linkIn(blocks.from); isByHeadline && l != nil && leadsToAuthor(l) {
		return true
	}
	return p.headlineBlock >= 0 && blocks.from > p.headlineBlock && blocks.from <= p.headlineBlock+2 &&
		p.storyHead().contains(p.blocks[blocks.to-1].text.from) &&
		!slices.ContainsFunc(p.blocks[blocks.from:blocks.to], func(b block) bool { return b.kind == heading })
}

// storyHead is the part of nearStory up to the body's first line.
func (p *page) storyHead() span {
	head := p.nearStory()
	if len(p.body) > 0 {
		head.to = p.blocks[p.body[0]].text.from + 1
	}
	return head
}

// linesAroundStory lists the blocks after the headline, before it, and around the body's ends, in that order.
func (p *page) linesAroundStory() (lines []int) {
	if p.headlineBlock >= 0 {
		end := p.headlineBlock + 8
		if len(p.body) > 0 {
			end = max(end, min(p.body[0], p.headlineBlock+1+creditsAfterHeadline))
		}
		lines = p.addLines(lines, p.headlineBlock+1, end)
		lines = p.addLines(lines, p.headlineBlock-2, p.headlineBlock)
	}
	if len(p.body) > 0 {
		last := p.body[len(p.body)-1]
		lines = p.addLines(lines, p.body[0]-4, p.body[0]+1)
		lines = p.addLines(lines, last, last+1+creditsAfterBody)
	}
	return lines
}

// linesFurtherOut lists those that count only if they have a label: below the body, up to the comments, and above it.
func (p *page) linesFurtherOut() (lines []int) {
	if len(p.body) == 0 {
		return nil
	}
	last := p.body[len(p.body)-1]
	lines = p.addLines(lines, last-3, min(last+labelledReach, p.commentsStart()))
	if p.headlineBlock >= 0 {
		lines = p.addLines(lines, p.headlineBlock-labelledReach/2, p.headlineBlock)
	}
	return lines
}

func (p *page) addLines(lines []int, from, to int) []int {
	for i := max(from, 0); i < min(to, len(p.blocks)); i++ {
		if i != p.headlineBlock && p.blocks[i].text.size() <= maxCredit {
			lines = append(lines, i)
		}
	}
	return lines
}

// firstElementAt gives the first element that starts at or after a place in the text.
func (p *page) firstElementAt(place int) int {
	byStart := func(e element, place int) int { return e.text.from - place }
	first, _ := slices.BinarySearchFunc(p.elements, place, byStart)
	return first
}
