package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// maxHeadingParts bounds the elements inside a heading that are looked at.
const maxHeadingParts = 20

// withoutKicker gives a heading's text without the kicker, date or site's name that shares the heading with it.
func (p *page) withoutKicker(block int, t *titles) title {
	whole := p.blocks[block].text
	parts := p.headingParts(block)
	headline := newTitle(p.textOf(whole))
	if headline.says(t.structured) || headline.says(t.shared) && headline.says(t.window) { // the publisher counts all of it
		return headline
	}
	if bare := p.withoutMarkedEnds(whole, parts); bare != whole {
		headline = p.titleOf(bare)
	}
	best := t.agreement(headline.words)
	consider := func(part title) {
		if agreement := t.agreement(part.words); agreement > max(best, 0.9) {
			headline, best = part, agreement
		}
	}
	for _, i := range parts {
		if best == 1 {
			return headline
		}
		part := p.elements[i].text
		consider(p.titleOf(part))
		if part.from == whole.from {
			consider(p.titleOf(span{part.to, whole.to}))
		} else if part.to == whole.to {
			consider(p.titleOf(span{whole.from, part.from}))
		}
	}
	if bar := strings.LastIndex(headline.text, " | "); bar > 0 {
		consider(newTitle(headline.text[:bar]))
	}
	return headline
}

// headingParts lists the elements that hold some of a block's text, but for those that stress a word.
func (p *page) headingParts(block int) (parts []int) {
	b := &p.blocks[block]
	for i := b.holder + 1; i < min(b.holder+maxHeadingParts, len(p.elements)) && p.elements[i].text.from < b.text.to; i++ {
		text := p.elements[i].text
		isPart := text.size() > 0 && text != b.text && text.from >= b.text.from && text.to <= b.text.to
		if isPart && p.tag(i) != atom.Em && p.tag(i) != atom.I {
			parts = append(parts, i)
		}
	}
	return parts
}

// withoutMarkedEnds cuts off the parts at either end whose markup says that they are not the headline.
func (p *page) withoutMarkedEnds(text span, parts []int) span {
	whole := text
	for _, i := range parts {
		e := &p.elements[i]
		isMarked := e.hints&(hintHead|hintDate|hintHidden|hintByline) != 0 || p.tag(i) == atom.Small
		isKicker := containsAny(strings.ToLower(e.class),
			"overline", "topline", "pretitle", "suptitle", "surtitre", "dachzeile")
		switch {
		case (isMarked || isKicker) && e.text.from == text.from && e.text.to < text.to:
			text.from = e.text.to
		case isMarked && e.text.to == text.to && e.text.from > text.from:
			text.to = e.text.from
		}
	}
	if text != whole && len(p.titleOf(text).words) < 2 {
		return whole
	}
	return text
}

// titleOf reads a part of a heading, without the marks that set it off from the rest.
func (p *page) titleOf(part span) title {
	return newTitle(strings.Trim(p.textOf(part), " :|-–—·•/"))
}
