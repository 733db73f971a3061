package kind

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/credit"
	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/sdk"
)

// teasersInContent counts and measures the lines of the main content that announce other pages.
func teasersInContent(doc *outline.Outline, story *body.Story) (count, size int) {
	last := -1
	for _, l := range doc.Links {
		if l.Place != sdk.PlaceContent || l.Block <= last || l.Block >= len(doc.Blocks) ||
			l.Block < story.HeadlineBlock {
			continue
		}
		last = l.Block
		switch b := &doc.Blocks[l.Block]; {
		case b.LinkShare() < 0.7:
		case b.Size >= 20 || b.Kind == outline.Heading:
			count, size = count+1, size+b.Size
		case l.Block > 0 && outline.IsGenericAnchor(doc.BlockText(l.Block)):
			count, size = count+1, size+doc.Blocks[l.Block-1].Size
		}
	}
	return count, size
}

// bodyIsTeasers is true if the supposed body keeps being broken by linked headings, as a blog's front page is.
func bodyIsTeasers(doc *outline.Outline, story *body.Story) bool {
	titles := 0
	for i := max(story.Body[0]-1, 0); i <= min(story.Last()+1, len(doc.Blocks)-1); i++ {
		b := &doc.Blocks[i]
		if b.LinkShare() > 0.9 && (b.Kind == outline.Heading && !doc.LinksAway(i) ||
			outline.IsGenericAnchor(doc.BlockText(i))) {
			titles++
		}
	}
	return titles >= 3 && titles*4 >= len(story.Body)
}

// bodyIsPosts is true if most of the supposed body stands under the linked titles of other posts,
// each with its byline or date.
func bodyIsPosts(doc *outline.Outline, meta *metadata.Metadata, story *body.Story) bool {
	posts, borrowed := 0, 0
	for n := 1; n < len(story.Body); n++ {
		for i := max(story.Body[n-1], story.Body[n]-body.TitleReach); i+1 < story.Body[n]; i++ {
			isTitle := doc.IsHeading(i) && doc.LinksToOtherPost(i) &&
				(credit.IsLine(doc, meta.Locale, i+1) || credit.IsLine(doc, meta.Locale, i+2))
			// After a teaser that merely interrupts it, a story goes on in the same box.
			if isTitle && doc.ContainerOf(story.Body[n]) != doc.ContainerOf(story.Body[n-1]) {
				posts++
			}
		}
		borrowed += weigh(doc.Blocks[story.Body[n]].Size, posts > 0)
	}
	return posts >= 2 && 2*borrowed > story.Size()
}

// hasPostTitles is true if a heading in the main content links to another post.
func hasPostTitles(doc *outline.Outline) bool {
	const mostTries = 60
	tried := 0
	for i := range doc.Links {
		l := &doc.Links[i]
		if l.Place != sdk.PlaceContent || l.Block < 0 || l.Block >= len(doc.Blocks) || !doc.IsHeading(l.Block) {
			continue
		}
		if doc.LinksToOtherPost(l.Block) {
			return true
		}
		tried++
		if tried == mostTries {
			break
		}
	}
	return false
}

// headlineIsOtherPost is true if the supposed headline is the title of another page, to which it links.
func headlineIsOtherPost(doc *outline.Outline, story *body.Story) bool {
	return story.HeadlineBlock >= 0 && doc.LinksToOtherPost(story.HeadlineBlock) && !isNamedAfterHeadline(doc, story)
}

// isNamedAfterHeadline is true if the window's title is the h1. A listing is not named after one of its posts,
// so a link in such a heading is to another URL of this same story.
func isNamedAfterHeadline(doc *outline.Outline, story *body.Story) bool {
	if doc.Location.IsFrontPage() || doc.Location.IsArchive() ||
		doc.Tag(doc.Blocks[story.HeadlineBlock].Holder) != atom.H1 {
		return false
	}
	return strings.HasPrefix(doc.Title, story.Headline) && !hasShortHeadline(story)
}

// bodyIsOtherPost is true if the supposed body stands under the linked title of another page.
func bodyIsOtherPost(doc *outline.Outline, story *body.Story) bool {
	for i := story.Body[0]; i >= max(story.Body[0]-body.TitleReach, 0) && i != story.HeadlineBlock; i-- {
		b := &doc.Blocks[i]
		if b.Kind != outline.Heading || b.Linked == 0 {
			continue
		}
		isLabel := doc.HintsAround(b.Owner, story.Body[0])&(hint.NotBody&^hint.Head) != 0
		if !isLabel && doc.LinksToOtherPost(i) {
			return true
		}
	}
	return false
}
