package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/sdk"
)

// titleReach is how many blocks above a post's text its title may stand.
const titleReach = 10

// teasersInContent counts and measures the lines of the main content that announce other pages.
func (p *page) teasersInContent() (count, size int) {
	last := -1
	for _, l := range p.links {
		if l.place != sdk.PlaceContent || l.block <= last || l.block >= len(p.blocks) || l.block < p.headlineBlock {
			continue
		}
		last = l.block
		switch b := &p.blocks[l.block]; {
		case b.linkShare() < 0.7:
		case b.size >= 20 || b.kind == heading:
			count, size = count+1, size+b.size
		case l.block > 0 && isMute(p.blockText(l.block)):
			count, size = count+1, size+p.blocks[l.block-1].size
		}
	}
	return count, size
}

// bodyIsTeasers is true if the supposed body keeps being broken by linked headings, as a blog's front page is.
func (p *page) bodyIsTeasers() bool {
	titles := 0
	for i := max(p.body[0]-1, 0); i <= min(p.body[len(p.body)-1]+1, len(p.blocks)-1); i++ {
		if b := &p.blocks[i]; b.linkShare() > 0.9 && (b.kind == heading && !p.linksAway(i) || isMute(p.blockText(i))) {
			titles++
		}
	}
	return titles >= 3 && titles*4 >= len(p.body)
}

// bodyIsPosts is true if most of the supposed body stands under the linked titles of other posts,
// each with its byline or date.
func (p *page) bodyIsPosts() bool {
	posts, borrowed := 0, 0
	for n := 1; n < len(p.body); n++ {
		for i := max(p.body[n-1], p.body[n]-titleReach); i+1 < p.body[n]; i++ {
			isTitle := p.blocks[i].kind == heading && p.linksToOtherPost(i) && (p.isCredit(i+1) || p.isCredit(i+2))
			// After a teaser that merely interrupts it, a story goes on in the same box.
			if isTitle && p.homeOf(p.body[n]) != p.homeOf(p.body[n-1]) {
				posts++
			}
		}
		borrowed += weigh(p.blocks[p.body[n]].size, posts > 0)
	}
	return posts >= 2 && 2*borrowed > p.bodySize()
}

// linksToOtherPost is true of a line that is wholly a link to another page of this site,
// unless that is the front page or an archive, as the links of bylines and labels are.
func (p *page) linksToOtherPost(block int) bool {
	l := p.linkIn(block)
	if l == nil || p.blocks[block].linkShare() < 0.8 || containsAny(l.rel, "author", "tag", "category") {
		return false
	}
	target, ok := p.locate(l.href)
	return ok && target.host == p.location.host && !p.isOwn(target) && !target.isFrontPage() && !target.isArchive()
}

// linksAway is true if a block's first link is to another site.
func (p *page) linksAway(block int) bool {
	l := p.linkIn(block)
	if l == nil || p.location.host == "" {
		return false
	}
	if !hasAnyPrefix(l.href, "http", "//") || strings.Contains(l.href, p.location.host) {
		return false
	}
	target, ok := p.locate(l.href)
	return ok && !strings.HasSuffix(p.location.host, target.host)
}

// hasPostTitles is true if a heading in the main content links to another post.
func (p *page) hasPostTitles() bool {
	tried := 0
	for i := range p.links {
		l := &p.links[i]
		if l.place != sdk.PlaceContent || l.block < 0 || l.block >= len(p.blocks) || p.blocks[l.block].kind != heading {
			continue
		}
		if p.linksToOtherPost(l.block) {
			return true
		}
		tried++
		if tried == maxHeadings {
			break
		}
	}
	return false
}

// hasBorrowedHeadline is true if the supposed headline is the title of another page, to which it links.
func (p *page) hasBorrowedHeadline() bool {
	return p.headlineBlock >= 0 && p.linksToOtherPost(p.headlineBlock) && !p.isNamedAfterHeadline()
}

// isNamedAfterHeadline is true if the window's title is the h1. A listing is not named after one of its posts,
// so a link in such a heading is to another URL of this same story.
func (p *page) isNamedAfterHeadline() bool {
	if p.location.isFrontPage() || p.location.isArchive() || p.tag(p.blocks[p.headlineBlock].holder) != atom.H1 {
		return false
	}
	return strings.HasPrefix(p.title, p.headline) && len(wordsOf(p.headline)) >= maxLabelWords
}

// hasBorrowedBody is true if the supposed body stands under the linked title of another page.
func (p *page) hasBorrowedBody() bool {
	for i := p.body[0]; i >= max(p.body[0]-titleReach, 0) && i != p.headlineBlock; i-- {
		b := &p.blocks[i]
		if b.kind != heading || b.linked == 0 {
			continue
		}
		isLabel := p.hintsAround(b.owner, p.body[0])&(notBody&^hintHead) != 0
		if !isLabel && p.linksToOtherPost(i) {
			return true
		}
	}
	return false
}

// hintsAround gathers the hints of an element and of those around it, short of the one that also holds a block.
func (p *page) hintsAround(element, block int) (h hints) {
	for up := element; up != 0 && !p.elements[up].blocks.contains(block); up = p.elements[up].parent {
		h |= p.elements[up].hints
	}
	return h
}
