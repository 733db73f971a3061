package extract

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

const (
	maxHeadlineBytes = 400
	// maxHeadings bounds the headings that are held against the titles.
	maxHeadings = 60
	// displayReach is how many blocks after an h1 the headline that readers see may stand.
	displayReach = 12
)

// findHeadline takes the heading that agrees best with the titles in the metadata, or else the best of those.
func (p *page) findHeadline() {
	t := p.readTitles()
	p.headlineBlock = p.bestHeading(&t)
	if p.headlineBlock < 0 {
		p.headline = cmp.Or(p.chosen.headline, t.shared.text, t.structured.text, t.tweeted.text, t.window.text)
		return
	}
	shown := p.withoutKicker(p.headlineBlock, &t)
	if block, displayed := p.displayedAfter(shown, &t); block >= 0 {
		p.headlineBlock, shown = block, displayed
	} else if agreed := t.agreed(); !shown.says(t.shared) && outvotes(agreed, shown) {
		shown = agreed
	}
	p.headline = cmp.Or(p.chosen.headline, withoutDate(shown).text)
}

// bestHeading gives the block that is most likely the headline, or -1.
func (p *page) bestHeading(t *titles) int {
	found, best, headings := -1, 0.0, 0
	for i := range p.blocks {
		b := &p.blocks[i]
		isH1 := b.kind == heading && p.inside(b.holder, atom.H1)
		mayBeTitle := isH1 || best < 1 && (b.kind == heading && headings < maxHeadings || t.include(p.blockText(i)))
		if !mayBeTitle || b.text.size() > maxHeadlineBytes {
			continue
		}
		headings++
		if headings > 2*maxHeadings {
			break
		}
		words := wordsOf(p.blockText(i))
		score := t.agreement(words)
		switch {
		case isH1 && !p.isSiteName(p.blockText(i)) && (b.linked == 0 || score > 0.5):
			score += 0.6 + 0.01*float64(min(len(words), 6))
		case score < 0.7:
			continue
		case b.kind != heading || b.linked > 0:
			score -= 0.15
		}
		if score > best && !p.leadsHome(i) {
			found, best = i, score
		}
	}
	return found
}

// leadsHome is true of a block that is a link to the front page, as a site's name is.
func (p *page) leadsHome(block int) bool {
	l := p.linkIn(block)
	if l == nil || p.blocks[block].linkShare() < 0.9 || p.location.isFrontPage() {
		return false
	}
	target, _ := p.locate(l.href)
	return l.rel == "home" || target.isFrontPage()
}

// displayedAfter deals with an h1 that is there for search engines, often as the end of a breadcrumb trail.
// The headline that readers see then follows it before any prose, and is word for word a declared title.
func (p *page) displayedAfter(first title, t *titles) (block int, displayed title) {
	tucked := p.isTuckedAway(p.blocks[p.headlineBlock].owner)
	for i := p.headlineBlock + 1; i < min(p.headlineBlock+displayReach, len(p.blocks)); i++ {
		b := &p.blocks[i]
		if b.linked == 0 && b.text.size() <= maxHeadlineBytes && (b.kind == heading || tucked) {
			if line := p.withoutKicker(i, t); !line.says(first) && (line.says(t.structured) || line.says(t.shared)) {
				return i, line
			}
		}
		if b.kind == paragraph && b.size > 100 && endsLikeSentence(p.blockText(i)) {
			break
		}
	}
	return -1, title{}
}

// isTuckedAway is true of an element that is hidden or a part of a menu.
func (p *page) isTuckedAway(element int) bool {
	for range 5 {
		if p.elements[element].hints&(hintNavigation|hintHidden) != 0 {
			return true
		}
		element = p.elements[element].parent
	}
	return false
}

// agreed is the JSON-LD's headline if another title bears it out. The others are often written for search engines.
func (t *titles) agreed() title {
	if t.structured.says(t.shared) || t.structured.says(t.window) {
		return t.structured
	}
	return title{}
}

// outvotes is true if a declared title is another wording of the heading.
// It is not if it is the heading cut short, differs only by labels, or is about something else.
func outvotes(declared, shown title) bool {
	d, s := declared.words, shown.words
	if len(d) == 0 || strings.HasSuffix(declared.text, "...") || strings.HasSuffix(declared.text, "…") {
		return false
	}
	isCutShort := len(d) <= len(s) && slices.Equal(d[:len(d)-1], s[:len(d)-1])
	joinedD, joinedS := strings.Join(d, " "), strings.Join(s, " ")
	isLabelled := strings.Contains(joinedD, joinedS) || strings.HasSuffix(joinedS, joinedD)
	return !isCutShort && !isLabelled && likeness(d, s) >= 0.25
}
