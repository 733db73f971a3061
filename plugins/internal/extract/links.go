package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/sdk"
)

const (
	maxAnchor = 200
	// contextReach is how much of a paragraph is taken on each side of a link.
	contextReach = 120
	// A card is the box around one story's links: its headline, picture, section and author.
	maxCardLinks = 6
	maxCardText  = 700
)

func (p *page) describeLinks(kind sdk.PageKind, dated map[string]teaserDate) []sdk.Link {
	links := make([]sdk.Link, 0, len(p.links))
	boxes := p.boxHeadings()
	for i := range p.links {
		l := &p.links[i]
		href := strings.TrimSpace(l.href)
		if hasAnyPrefix(href, "#", "javascript:", "mailto:", "tel:", "data:", "about:") {
			continue
		}
		out := sdk.Link{URL: href, Place: l.place, NoFollow: containsAny(l.rel, "nofollow", "ugc", "sponsored")}
		out.Published = dated[withoutFragment(l.href)].time
		if l.block >= 0 {
			out.Anchor = p.elementText(l.element, maxAnchor)
			_, inBody := slices.BinarySearch(p.body, l.block)
			if inBody && kind == sdk.KindArticle && out.Anchor != "" {
				out.Place = sdk.PlaceBody
			}
			if out.Place == sdk.PlaceContent || out.Place == sdk.PlaceAside {
				out.Heading = p.headingOf(i, boxes)
			}
			if out.Place != sdk.PlaceNavigation && out.Place != sdk.PlaceFooter || isMute(out.Anchor) {
				out.Context = p.contextOf(l, out.Anchor)
			}
		}
		out.Anchor = cmp.Or(out.Anchor, clip(tidy(l.label), maxAnchor))
		links = append(links, out)
	}
	return links
}

// boxHeadings lists the blocks that are short headings without links.
func (p *page) boxHeadings() (headings []int) {
	for i := range p.blocks {
		b := &p.blocks[i]
		isPlainHeading := b.kind == heading && b.linked == 0 && i != p.headlineBlock
		if isPlainHeading && b.size <= 30 && strings.Count(p.blockText(i), " ") < 4 {
			headings = append(headings, i)
		}
	}
	return headings
}

// headingOf gives the nearest heading above a link that heads a box of several links with that one in it.
func (p *page) headingOf(link int, headings []int) string {
	above, _ := slices.BinarySearch(headings, p.links[link].block)
	for _, i := range slices.Backward(headings[max(above-3, 0):above]) {
		box := p.elements[p.blocks[i].holder].parent
		for box != 0 && p.elements[box].blocks.size() == 1 {
			box = p.elements[box].parent
		}
		if links := p.elements[box].links; links.size() > 1 && links.contains(link) {
			return p.blockText(i)
		}
	}
	return ""
}

// isMute is true of an anchor that says nothing about its target.
func isMute(anchor string) bool {
	if len(anchor) > 30 {
		return false
	}
	words := strings.Trim(anchor, " .…»›>→[]()")
	switch string(appendLower(make([]byte, 0, 32), words)) {
	case "read more", "more", "continue", "continue reading", "read on", "full story",
		"read the full story", "read full article", "read article", "read story", "read", "details",
		"learn more", "find out more", "view", "here", "click here", "link", "weiterlesen", "mehr",
		"lire la suite", "leer más", "leggi tutto", "leia mais", "lees meer":
		return true
	}
	return false
}

// contextOf gives the text beside a link in its own line, or else that of its card.
func (p *page) contextOf(l *link, anchor string) string {
	own := p.elements[l.element].text
	if l.block < len(p.blocks) {
		b := &p.blocks[l.block]
		if b.size-b.linked > 15 && own.size() > 0 && own.from >= b.text.from && own.to <= b.text.to {
			before, after := p.text[b.text.from:own.from], p.text[own.to:b.text.to]
			return strings.TrimSpace(clipStart(before, contextReach) + clip(after, contextReach))
		}
	}
	for card := p.elements[l.element].parent; card != 0 && p.isCardOf(card, l); card = p.elements[card].parent {
		var parts []string
		for i := p.elements[card].blocks.from; i < p.elements[card].blocks.to; i++ {
			b := &p.blocks[i]
			isOutsideLink := b.text.to <= own.from || b.text.from >= own.to
			if isOutsideLink && (b.linkShare() < 0.5 || b.kind == heading) {
				parts = append(parts, p.blockText(i))
			}
		}
		if len(parts) > 0 {
			return clip(strings.Join(parts, " "), 2*contextReach)
		}
	}
	if isMute(anchor) { // a flat list of headings, each followed by its text and its link
		for i := min(l.block, len(p.blocks)) - 1; i >= max(l.block-3, 0); i-- {
			if p.blocks[i].kind == heading {
				return clip(p.blockText(i), 2*contextReach)
			}
		}
	}
	return ""
}

// isCardOf is true of a small element whose other links are to the same page, or are mere labels.
func (p *page) isCardOf(element int, l *link) bool {
	e := &p.elements[element]
	if e.links.size() > maxCardLinks || e.text.size() > maxCardText {
		return false
	}
	own := p.elements[l.element].text.size()
	return !slices.ContainsFunc(p.links[e.links.from:e.links.to], func(other link) bool {
		if other.href == l.href {
			return false
		}
		size := p.elements[other.element].text.size()
		return size > 25 || size == own || own > 0 && own <= 25 && !isMute(p.elementText(l.element, maxAnchor))
	})
}
