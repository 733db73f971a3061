package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

const (
	maxCaption = 1000
	// captionReach is how many elements after an image its caption may start.
	captionReach = 40
)

// caption gives the words shown with an image, and where they end in the outline's text.
// Those that follow several images belong to the last.
func (p *page) caption(tag imageTag, later []imageTag) (caption string, end int) {
	box := p.boxAround(tag.element)
	reach := span{tag.at, tag.at + 2}
	if box >= 0 {
		reach.to = p.elements[box].text.to
	}
	isOther := func(other imageTag) bool {
		return !other.isFallback && !isTiny(other.node) && imageSource(other.node) != "" &&
			imageSource(other.node) != imageSource(tag.node)
	}
	if next := slices.IndexFunc(later[:min(len(later), 4)], isOther); next >= 0 {
		reach.to = min(reach.to, later[next].at)
	}
	for i := tag.element + 1; i < min(tag.element+captionReach, len(p.elements)); i++ {
		e := &p.elements[i]
		if e.hints&hintCaption != 0 && e.text.size() > 0 && reach.contains(e.text.from) && !p.holdsStory(i) {
			return p.shownText(i, maxCaption), e.text.to
		}
	}
	if box < 0 || reach.to < p.elements[box].text.to {
		return "", 0
	}
	// A figure's caption may stand above the image, and that in a plain box has no mark at all.
	e := &p.elements[box]
	isMarked := p.tag(box) == atom.Figure || e.hints&hintCaption != 0
	if e.blocks.size() <= 4 && (isMarked || p.isFigure(box) && e.links.size() <= 1 && e.text.from == tag.at) {
		return p.shownText(box, maxCaption), e.text.to
	}
	return "", 0
}

// boxAround gives the innermost element around an image that has any text, or -1 if that text is the story's.
func (p *page) boxAround(image int) int {
	for up := image; up != 0 && !p.holdsStory(up); up = p.elements[up].parent {
		if p.elements[up].text.size() > 0 {
			return up
		}
	}
	return -1
}

// shownText is an element's text on one line, without its buttons and the labels that are for screen readers.
func (p *page) shownText(element, limit int) string {
	var parts []string
	rest := p.elements[element].text
	rest.to = rest.from + len(clip(p.textOf(rest), limit))
	for i := element + 1; i < min(element+captionReach, len(p.elements)) && p.elements[i].parent >= element; i++ {
		if e := &p.elements[i]; e.hints&(hintHidden|hintClutter) != 0 && rest.contains(e.text.from) {
			parts = append(parts, p.text[rest.from:e.text.from])
			rest.from = min(e.text.to, rest.to)
		}
	}
	parts = append(parts, p.textOf(rest))
	return strings.Trim(strings.Join(strings.Fields(strings.Join(parts, " ")), " "), cellMarks)
}
