// Package links describes a page's links for the crawl's scorer: their anchors, their places and the text around them.
package links

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/location"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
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

// Describe gives every link that a crawl could follow. The dates are those of teasers, by href.
func Describe(doc *outline.Outline, story *body.Story, kind sdk.PageKind, dated map[string]time.Time) []sdk.Link {
	links := make([]sdk.Link, 0, len(doc.Links))
	boxes := boxHeadings(doc, story)
	for i := range doc.Links {
		l := &doc.Links[i]
		href := strings.TrimSpace(l.Href)
		if textutil.HasAnyPrefix(href, "#", "javascript:", "mailto:", "tel:", "data:", "about:") {
			continue
		}
		out := sdk.Link{URL: href, Place: l.Place,
			NoFollow: textutil.ContainsAny(l.Rel, "nofollow", "ugc", "sponsored")}
		out.Published = dated[location.WithoutFragment(l.Href)]
		if l.Block >= 0 {
			out.Anchor = doc.ElementText(l.Element, maxAnchor)
			if story.Has(l.Block) && kind == sdk.KindArticle && out.Anchor != "" {
				out.Place = sdk.PlaceBody
			}
			if out.Place == sdk.PlaceContent || out.Place == sdk.PlaceAside {
				out.Heading = headingOf(doc, i, boxes)
			}
			if out.Place != sdk.PlaceNavigation && out.Place != sdk.PlaceFooter || outline.IsGenericAnchor(out.Anchor) {
				out.Context = contextOf(doc, l, out.Anchor)
			}
		}
		out.Anchor = cmp.Or(out.Anchor, textutil.Clip(textutil.Tidy(l.Label), maxAnchor))
		links = append(links, out)
	}
	return links
}

// boxHeadings lists the blocks that are short headings without links.
func boxHeadings(doc *outline.Outline, story *body.Story) (headings []int) {
	for i := range doc.Blocks {
		b := &doc.Blocks[i]
		isPlainHeading := b.Kind == outline.Heading && b.Linked == 0 && i != story.HeadlineBlock
		if isPlainHeading && b.Size <= 30 && strings.Count(doc.BlockText(i), " ") < 4 {
			headings = append(headings, i)
		}
	}
	return headings
}

// headingOf gives the nearest heading above a link that heads a box of several links with that one in it.
func headingOf(doc *outline.Outline, index int, headings []int) string {
	above, _ := slices.BinarySearch(headings, doc.Links[index].Block)
	for _, i := range slices.Backward(headings[max(above-3, 0):above]) {
		box := doc.Elements[doc.Blocks[i].Holder].Parent
		for box != 0 && doc.Elements[box].Blocks.Size() == 1 {
			box = doc.Elements[box].Parent
		}
		if links := doc.Elements[box].Links; links.Size() > 1 && links.Contains(index) {
			return doc.BlockText(i)
		}
	}
	return ""
}

// contextOf gives the text beside a link in its own line, or else that of its card.
func contextOf(doc *outline.Outline, l *outline.Link, anchor string) string {
	own := doc.Elements[l.Element].Text
	if l.Block < len(doc.Blocks) {
		b := &doc.Blocks[l.Block]
		if b.Size-b.Linked > 15 && own.Size() > 0 && own.From >= b.Text.From && own.To <= b.Text.To {
			before, after := doc.Text[b.Text.From:own.From], doc.Text[own.To:b.Text.To]
			return strings.TrimSpace(textutil.ClipStart(before, contextReach) + textutil.Clip(after, contextReach))
		}
	}
	for card := doc.Elements[l.Element].Parent; card != 0 && isCardOf(doc, card, l); card = doc.Elements[card].Parent {
		var parts []string
		for i := doc.Elements[card].Blocks.From; i < doc.Elements[card].Blocks.To; i++ {
			b := &doc.Blocks[i]
			isOutsideLink := b.Text.To <= own.From || b.Text.From >= own.To
			if isOutsideLink && (b.LinkShare() < 0.5 || b.Kind == outline.Heading) {
				parts = append(parts, doc.BlockText(i))
			}
		}
		if len(parts) > 0 {
			return textutil.Clip(strings.Join(parts, " "), 2*contextReach)
		}
	}
	if outline.IsGenericAnchor(anchor) { // a flat list of headings, each followed by its text and its link
		for i := min(l.Block, len(doc.Blocks)) - 1; i >= max(l.Block-3, 0); i-- {
			if doc.IsHeading(i) {
				return textutil.Clip(doc.BlockText(i), 2*contextReach)
			}
		}
	}
	return ""
}

// isCardOf is true of a small element whose other links are to the same page, or are mere labels.
func isCardOf(doc *outline.Outline, element int, l *outline.Link) bool {
	e := &doc.Elements[element]
	if e.Links.Size() > maxCardLinks || e.Text.Size() > maxCardText {
		return false
	}
	own := doc.Elements[l.Element].Text.Size()
	return !slices.ContainsFunc(doc.Links[e.Links.From:e.Links.To], func(other outline.Link) bool {
		if other.Href == l.Href {
			return false
		}
		size := doc.Elements[other.Element].Text.Size()
		return size > 25 || size == own || own > 0 && own <= 25 &&
			!outline.IsGenericAnchor(doc.ElementText(l.Element, maxAnchor))
	})
}
