package headline

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/credit"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

const (
	// leadReach is how many blocks above the first paragraph a story's title may stand.
	leadReach = 6
	// openingBytes is how much of the story is searched for a title's words.
	openingBytes = 3000
)

// AboveBody gives the line that stands out above a story's first paragraph if it is a better headline, or else -1.
// Hand-built sites need it, since their title and h1 often name the site or the section on every page.
func AboveBody(doc *outline.Outline, meta *metadata.Metadata, story *body.Story) int {
	if story.IsBare || meta.Article != nil || len(story.Body) == 0 {
		return -1
	}
	if story.HeadlineBlock >= 0 && meta.Tag("og:type") == "article" &&
		textutil.Tidy(story.Headline) == meta.Tag("og:title") {
		return -1
	}
	opening := story.Body[max(slices.IndexFunc(story.Body, func(i int) bool { return doc.Blocks[i].Size > 100 }), 0)]
	lead := leadTitle(doc, meta, story, opening)
	if lead < 0 || !isBetterHeadline(doc, meta, story, lead, opening) {
		return -1
	}
	return lead
}

// leadTitle gives the most prominent line between the opening paragraph and the headline so far, or -1.
func leadTitle(doc *outline.Outline, meta *metadata.Metadata, story *body.Story, opening int) int {
	found, best := -1, 0
	for i := opening - 1; i >= max(opening-leadReach, 0) && i != story.HeadlineBlock; i-- {
		b, text := &doc.Blocks[i], doc.BlockText(i)
		if b.Size > 200 || strings.HasSuffix(text, ".") && b.Size > 100 {
			break
		}
		readsAsTitle := b.Size >= 8 && !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, ":")
		rank := prominence(doc, i)
		if rank > best && readsAsTitle && !meta.Site.IsName(text) && !credit.IsLine(doc, meta.Locale, i) &&
			!doc.IsHiddenOrMenu(b.Owner) {
			found, best = i, rank
		}
	}
	return found
}

// prominence is 0 for plain text, 1 for a line that is styled as a whole, and more for a heading.
func prominence(doc *outline.Outline, block int) int {
	b := &doc.Blocks[block]
	if b.Kind == outline.Heading {
		return 8 - max(outline.HeadingLevel(doc.Tag(b.Holder)), 1)
	}
	for up := b.Owner; up != 0 && b.Linked == 0 && b.Kind == outline.Paragraph; up = doc.Elements[up].Parent {
		e := &doc.Elements[up]
		if e.Text.Size() > b.Text.Size()+2 {
			break
		}
		tag := doc.Tag(up)
		isBold := tag == atom.B || tag == atom.Strong
		isBig := tag == atom.Big || tag == atom.Font && outline.Attr(e.Node, "size") > "3"
		isStyled := textutil.ContainsAny(outline.Attr(e.Node, "style"), "font-size", "bold")
		if isBold || isBig || isStyled || textutil.ContainsAny(strings.ToLower(e.Class), "title", "head") {
			return 1
		}
	}
	return 0
}

// isBetterHeadline is true if the headline so far looks like the name of a site or a section. Otherwise the lead title
// may be a mere subheading.
func isBetterHeadline(doc *outline.Outline, meta *metadata.Metadata, story *body.Story, lead, opening int) bool {
	whole := outline.Span{From: doc.Blocks[opening].Text.From, To: doc.Blocks[story.Last()].Text.To}
	text := strings.ToLower(textutil.Clip(doc.TextOf(whole), openingBytes))
	old, fresh := termsIn(text, story.Headline), termsIn(text, doc.BlockText(lead))
	oldWords := len(textutil.Words(story.Headline))
	isLabel := oldWords <= textutil.MaxLabelWords && oldWords < len(textutil.Words(doc.BlockText(lead)))
	if story.HeadlineBlock < 0 {
		return fresh > old && (isLabel || old == 0 || doc.IsHeading(lead)) || isLabel && old == 0
	}
	isDated, isPastMenu := false, false
	for i := lead + 1; i < opening; i++ {
		isDated = isDated || credit.IsLine(doc, meta.Locale, i)
	}
	if story.HeadlineBlock < lead {
		isPastMenu = doc.LinksBetween(story.HeadlineBlock, lead) >= 3
	}
	return isLabel && (old == 0 && isDated || isPastMenu && (fresh > old || isDated))
}

// termsIn counts the key terms of a title that a text has.
func termsIn(text, title string) (found int) {
	for _, term := range textutil.KeyTerms(title) {
		if strings.Contains(text, term) {
			found++
		}
	}
	return found
}
