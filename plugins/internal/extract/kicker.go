package extract

import (
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"
)

// maxHeadingParts bounds the elements inside a heading that are looked at.
const maxHeadingParts = 20

var leadingDate = regexp.MustCompile(`^(?:\d\d?[./]\d\d?[./]20\d\d|20\d\d-\d\d-\d\d) ?[-–—|:] `)

// withoutKicker gives a heading's text without the kicker, date or site's name that shares the heading with it.
func (p *page) withoutKicker(block int, t *titles) title {
	whole := p.blocks[block].text
	parts := p.headingParts(block)
	headline := newTitle(p.textOf(whole))
	// The publisher may count all of it as the headline.
	if headline.says(t.structured) || headline.says(t.shared) && headline.says(t.window) {
		return headline
	}
	bare := p.withoutMarkedEnds(whole, parts)
	if bare != whole {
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
		if part.to <= bare.from { // a marked kicker, which some sites declare as the title
			continue
		}
		consider(p.titleOf(part))
		if part.from == whole.from {
			consider(p.titleOf(span{part.to, whole.to}))
		} else if part.to == whole.to && part.from > bare.from {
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
	end := min(b.holder+maxHeadingParts, len(p.elements))
	for i := b.holder + 1; i < end && p.elements[i].text.from < b.text.to; i++ {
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
			"overline", "topline", "roofline", "pretitle", "suptitle", "supertitle",
			"surtitre", "antetitulo", "dachzeile")
		isHeadline := containsAny(e.class, "headline", "title") && !strings.Contains(e.class, "sub")
		switch {
		case (isMarked || isKicker) && e.text.from == text.from && e.text.to < text.to:
			text.from = e.text.to
		case isMarked && e.text.to == text.to && e.text.from > text.from:
			text.to = e.text.from
		case isHeadline && e.text.to == text.to && e.text.from > text.from:
			text.from = e.text.from
		}
	}
	if text != whole && len(p.titleOf(text).words) < 2 {
		return whole
	}
	return text
}

// withoutDate drops the date with which lists of news start their titles: "10.03.2026 - Oats are in".
func withoutDate(shown title) title {
	if date := leadingDate.FindString(shown.text); date != "" && len(shown.words) > 5 {
		return newTitle(shown.text[len(date):])
	}
	return shown
}

// titleOf reads a part of a heading, without the marks that set it off from the rest.
func (p *page) titleOf(part span) title {
	return newTitle(strings.Trim(p.textOf(part), " :|-–—·•/"))
}
