// Package images finds an article's pictures, their captions and its thumbnail.
package images

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/internal/htmltree"
	"github.com/furrow/furrow/plugins/sdk"
)

const (
	maxImages = 100
	// maxImageTags bounds those that are looked at, most of which may be icons.
	maxImageTags = 4 * maxImages
	maxImageURL  = 2048
	// leadImageReach is how many bytes of text may stand between a lead image and the headline below it.
	leadImageReach = 300
)

// Picture is an image of the story, and its place in the outline's text.
type Picture struct {
	sdk.Image
	At int
}

// imageTag is an img element, or one inside a noscript. The element is then the noscript's parent.
type imageTag struct {
	node        *html.Node
	element, at int
	isFallback  bool
}

// Plain gives the pictures without their places.
func Plain(pictures []Picture) (images []sdk.Image) {
	for _, shown := range pictures {
		images = append(images, shown.Image)
	}
	return images
}

// Find lists the images from the headline to the end of the body, each once.
func Find(doc *outline.Outline, story *body.Story) (found []Picture) {
	if len(story.Body) == 0 {
		return nil
	}
	start, end := doc.Blocks[story.Body[0]].Text.From, doc.Blocks[story.Last()].Text.To+1
	if story.HeadlineBlock >= 0 && story.HeadlineBlock < story.Body[0] {
		start = doc.Blocks[story.HeadlineBlock].Text.From
	}
	tags := imageTags(doc, outline.Span{From: start - leadImageReach,
		To: max(end, doc.Elements[story.Root].Text.To) + 1})
	for n, tag := range tags {
		if tag.at > end || len(found) == maxImages {
			break
		}
		isRepeat := tag.isFallback && len(found) > 0 && found[len(found)-1].At == tag.at && !tags[n-1].isFallback &&
			doc.Absolute(imageSource(tags[n-1].node)) == found[len(found)-1].URL
		if isRepeat || isTiny(tag.node) || !standsInStory(doc, story, tag, start, end) ||
			isDecoration(doc, story, tag.element) {
			continue
		}
		caption, captionEnd := caption(doc, story, tag, tags[n+1:])
		url := pictureURL(doc, tag, caption != "")
		if url == "" || slices.ContainsFunc(found, func(had Picture) bool { return had.URL == url }) {
			continue
		}
		alt := textutil.Tidy(textutil.Clip(outline.Attr(tag.node, "alt"), maxCaption))
		found = append(found, Picture{sdk.Image{URL: url, Caption: caption, Alt: alt}, tag.at})
		end = max(end, captionEnd+1) // more pictures may follow the last paragraph
	}
	return found
}

// imageTags lists those in a stretch of the text, in order. Some lazy loaders name a picture only in a noscript.
func imageTags(doc *outline.Outline, within outline.Span) (tags []imageTag) {
	for _, i := range doc.Images {
		if e := &doc.Elements[i]; within.Contains(e.Text.From) && len(tags) < maxImageTags {
			tags = append(tags, imageTag{node: e.Node, element: i, at: e.Text.From})
		}
	}
	for _, n := range doc.Noscripts {
		if !within.Contains(n.At) || len(tags) >= maxImageTags {
			continue
		}
		if _, rest, found := strings.Cut(n.Markup, "<img"); found {
			node := &html.Node{Attr: htmltree.ParseAttributes(rest)}
			tags = append(tags, imageTag{node: node, element: n.Parent, at: n.At, isFallback: true})
		}
	}
	slices.SortStableFunc(tags, func(a, b imageTag) int { return a.at - b.at })
	return tags
}

// standsInStory is stricter with an image at the story's edges, which may belong to the page's header or footer.
func standsInStory(doc *outline.Outline, story *body.Story, tag imageTag, start, end int) bool {
	switch {
	case tag.at > start && tag.at < end:
		return true
	case story.Root != 0 && doc.CommonAncestor(story.Root, tag.element) == story.Root:
		return tag.at >= start || doc.Tag(story.Root) != atom.Body
	case tag.at > start:
		return false
	}
	for up := doc.CommonAncestor(story.Root, tag.element); up != 0; up = doc.Elements[up].Parent {
		if doc.Tag(up) == atom.Article || doc.Tag(up) == atom.Main {
			return true
		}
	}
	return false
}

// pictureURL gives an image's absolute URL, unless it is a logo, an icon, a counter or an advert.
// A caption outweighs the words of a file's name: a story may be about a logo.
func pictureURL(doc *outline.Outline, tag imageTag, isCaptioned bool) string {
	source := imageSource(tag.node)
	if len(source) > maxImageURL || isTiny(tag.node) || isAdvert(tag.node, source) || linksToAdvertiser(doc, tag) {
		return ""
	}
	if !isCaptioned {
		alt := outline.Attr(tag.node, "alt")
		isLabelled := namesLogoOrIcon(outline.Attr(tag.node, "class")) ||
			strings.Count(alt, " ") < 3 && namesLogoOrIcon(alt)
		isIcon := namesLogoOrIcon(source) || textutil.ContainsAny(source, "/icons/", "/emoji/", "/smilies/")
		if isLabelled || isIcon || isTracker(tag, source) {
			return ""
		}
	}
	return doc.Absolute(source)
}

func linksToAdvertiser(doc *outline.Outline, tag imageTag) bool {
	up := tag.element
	for range 3 {
		if e := &doc.Elements[up]; doc.Tag(up) == atom.A {
			isEnlargement := textutil.ContainsAny(outline.Attr(e.Node, "href"), ".jpg", ".jpeg", ".png", ".webp")
			return strings.Contains(outline.Attr(e.Node, "rel"), "sponsored") ||
				hasAdvertSize(tag.node) && !isEnlargement
		}
		up = doc.Elements[up].Parent
	}
	return false
}

// isDecoration is true of an image in a menu, an advert, a byline or a teaser.
func isDecoration(doc *outline.Outline, story *body.Story, image int) bool {
	for up := image; up != 0 && !story.IsIn(up); up = doc.Elements[up].Parent {
		if doc.Elements[up].Hints&(hint.NotBody&^hint.Caption&^hint.Head) != 0 {
			return true
		}
		if doc.Tag(up) != atom.Figure && (story.IsTeaser(up) || doc.IsLinkBox(up)) || isCard(doc, up) {
			return true
		}
	}
	return false
}

// isCard is true of a link around both a picture and a title.
func isCard(doc *outline.Outline, element int) bool {
	return doc.Tag(element) == atom.A && doc.Elements[element].Text.Size() > 25 &&
		!textutil.ContainsAny(outline.Attr(doc.Elements[element].Node, "href"), ".jpg", ".jpeg", ".png", ".webp")
}

// Thumbnail is the picture that the page offers for sharing, or else the first one of the story.
func Thumbnail(doc *outline.Outline, meta *metadata.Metadata, story *body.Story, images []sdk.Image) string {
	publisher, _ := meta.Article["publisher"].(metadata.Object)
	logos := meta.Values(publisher, "logo", "url")
	for _, offered := range []string{
		meta.Tag("og:image", "og:image:url", "og:image:secure_url"),
		meta.Value(meta.Article, "image", "url"),
		meta.Tag("twitter:image", "twitter:image:src"),
	} {
		if url := doc.Absolute(offered); url != "" && !namesLogoOrIcon(url) && !slices.Contains(logos, offered) {
			return url
		}
	}
	if len(images) > 0 {
		return images[0].URL
	}
	for _, tag := range imageTags(doc, story.Near()) {
		if url := pictureURL(doc, tag, false); url != "" && !isDecoration(doc, story, tag.element) {
			return url
		}
	}
	return ""
}

const (
	maxCaption = 1000
	// captionReach is how many elements after an image its caption may start.
	captionReach = 40
)

// caption gives the words shown with an image, and where they end in the outline's text.
// Those that follow several images belong to the last.
func caption(doc *outline.Outline, story *body.Story, tag imageTag, later []imageTag) (caption string, end int) {
	box := boxAround(doc, story, tag.element)
	reach := outline.Span{From: tag.at, To: tag.at + 2}
	if box >= 0 {
		reach.To = doc.Elements[box].Text.To
	}
	isOther := func(other imageTag) bool {
		return !other.isFallback && !isTiny(other.node) && imageSource(other.node) != "" &&
			imageSource(other.node) != imageSource(tag.node)
	}
	if next := slices.IndexFunc(later[:min(len(later), 4)], isOther); next >= 0 {
		reach.To = min(reach.To, later[next].at)
	}
	for i := tag.element + 1; i < min(tag.element+captionReach, len(doc.Elements)); i++ {
		e := &doc.Elements[i]
		if e.Hints&hint.Caption != 0 && e.Text.Size() > 0 && reach.Contains(e.Text.From) && !story.IsIn(i) {
			return shownText(doc, i, maxCaption), e.Text.To
		}
	}
	if box < 0 || reach.To < doc.Elements[box].Text.To {
		return "", 0
	}
	// A figure's caption may stand above the image, and that in a plain box has no mark at all.
	e := &doc.Elements[box]
	isMarked := doc.Tag(box) == atom.Figure || e.Hints&hint.Caption != 0
	if e.Blocks.Size() <= 4 && (isMarked || doc.IsFigure(box) && e.Links.Size() <= 1 && e.Text.From == tag.at) {
		return shownText(doc, box, maxCaption), e.Text.To
	}
	return "", 0
}

// boxAround gives the innermost element around an image that has any text, or -1 if that text is the story's.
func boxAround(doc *outline.Outline, story *body.Story, image int) int {
	for up := image; up != 0 && !story.IsIn(up); up = doc.Elements[up].Parent {
		if doc.Elements[up].Text.Size() > 0 {
			return up
		}
	}
	return -1
}

// shownText is an element's text on one line, without its buttons and the labels that are for screen readers.
func shownText(doc *outline.Outline, element, limit int) string {
	var parts []string
	rest := doc.Elements[element].Text
	rest.To = rest.From + len(textutil.Clip(doc.TextOf(rest), limit))
	for i := element + 1; i < min(element+captionReach, len(doc.Elements)) && doc.Elements[i].Parent >= element; i++ {
		if e := &doc.Elements[i]; e.Hints&(hint.Hidden|hint.Clutter) != 0 && rest.Contains(e.Text.From) {
			parts = append(parts, doc.Text[rest.From:e.Text.From])
			rest.From = min(e.Text.To, rest.To)
		}
	}
	parts = append(parts, doc.TextOf(rest))
	return strings.Trim(strings.Join(strings.Fields(strings.Join(parts, " ")), " "), outline.CellMarks)
}
