package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// nextStoryStart gives the headline of a story that is loaded below this one, or else the number of blocks.
func (p *page) nextStoryStart() int {
	if p.headlineBlock < 0 || p.blocks[p.headlineBlock].kind != heading {
		return len(p.blocks)
	}
	ownArticle := p.articleAround(p.blocks[p.headlineBlock].holder)
	for i := p.headlineBlock + 1; i < len(p.blocks); i++ {
		isOtherHeading := p.blocks[i].kind == heading && p.blockText(i) != p.headline
		if !isOtherHeading || p.proseIn(span{p.headlineBlock, i}) < leastClaimedStory {
			continue
		}
		if p.isMadeLikeHeadline(i) && !p.isInText(i) || p.opensOtherArticle(i, ownArticle) {
			return i
		}
	}
	return len(p.blocks)
}

// isMadeLikeHeadline is true of a second h1 that links to another post, or has the class of a headline.
// Any other may be a subheading.
func (p *page) isMadeLikeHeadline(block int) bool {
	own, other := &p.elements[p.blocks[p.headlineBlock].holder], &p.elements[p.blocks[block].holder]
	if own.node.DataAtom != atom.H1 || other.node.DataAtom != atom.H1 {
		return false
	}
	isAlike := other.class == own.class && other.depth >= own.depth
	return isAlike && containsAny(strings.ToLower(own.class), "title", "headline") || p.linksToOtherPost(block)
}

// isInText is true of a heading that stands in a story's box of text, below some of its prose.
func (p *page) isInText(block int) bool {
	holder := p.blocks[block].holder
	return p.isPartOfText(holder) && p.proseIn(span{p.elements[p.elements[holder].parent].blocks.from, block}) > 0
}

// opensOtherArticle is true of the title of an article element that follows the one with the whole of this story.
func (p *page) opensOtherArticle(block, ownArticle int) bool {
	own, holder := p.elements[ownArticle].blocks, p.blocks[block].holder
	if ownArticle == 0 || own.contains(block) || p.proseIn(span{p.headlineBlock, own.to}) < leastStory {
		return false
	}
	article := p.articleAround(holder)
	if article == 0 {
		return false
	}
	other := p.elements[article].blocks
	return p.tag(holder) == p.tag(p.blocks[p.headlineBlock].holder) ||
		block <= other.from+2 && p.proseIn(other) > maxNotice/2 && p.linksToOtherPost(block)
}

// articleAround gives the innermost article element around another, or 0.
func (p *page) articleAround(element int) int {
	for element != 0 && p.tag(element) != atom.Article {
		element = p.elements[element].parent
	}
	return element
}
