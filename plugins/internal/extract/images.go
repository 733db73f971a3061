package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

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

// picture is an image of the story, and its place in the outline's text.
type picture struct {
	sdk.Image
	at int
}

// imageTag is an img element, or one inside a noscript. The element is then the noscript's parent.
type imageTag struct {
	node        *html.Node
	element, at int
	isFallback  bool
}

func imagesOf(pictures []picture) (images []sdk.Image) {
	for _, shown := range pictures {
		images = append(images, shown.Image)
	}
	return images
}

// pictures lists the images from the headline to the end of the body, each once.
func (p *page) pictures() (found []picture) {
	if len(p.body) == 0 {
		return nil
	}
	start, end := p.blocks[p.body[0]].text.from, p.blocks[p.body[len(p.body)-1]].text.to+1
	if p.headlineBlock >= 0 && p.headlineBlock < p.body[0] {
		start = p.blocks[p.headlineBlock].text.from
	}
	tags := p.imageTags(span{start - leadImageReach, max(end, p.elements[p.root].text.to) + 1})
	for n, tag := range tags {
		if tag.at > end || len(found) == maxImages {
			break
		}
		isTwin := tag.isFallback && len(found) > 0 && found[len(found)-1].at == tag.at && !tags[n-1].isFallback &&
			p.absolute(imageSource(tags[n-1].node)) == found[len(found)-1].URL
		if isTwin || isTiny(tag.node) || !p.standsInStory(tag, start, end) || p.isDecoration(tag.element) {
			continue
		}
		caption, captionEnd := p.caption(tag, tags[n+1:])
		url := p.pictureURL(tag, caption != "")
		if url == "" || slices.ContainsFunc(found, func(had picture) bool { return had.URL == url }) {
			continue
		}
		alt := tidy(clip(attr(tag.node, "alt"), maxCaption))
		found = append(found, picture{sdk.Image{URL: url, Caption: caption, Alt: alt}, tag.at})
		end = max(end, captionEnd+1) // more pictures may follow the last paragraph
	}
	return found
}

// imageTags lists those in a stretch of the text, in order. Some lazy loaders name a picture only in a noscript.
func (p *page) imageTags(within span) (tags []imageTag) {
	for _, i := range p.images {
		if e := &p.elements[i]; within.contains(e.text.from) && len(tags) < maxImageTags {
			tags = append(tags, imageTag{node: e.node, element: i, at: e.text.from})
		}
	}
	for _, n := range p.noscripts {
		if !within.contains(n.at) || len(tags) >= maxImageTags {
			continue
		}
		if _, rest, found := strings.Cut(n.markup, "<img"); found {
			node := &html.Node{Attr: htmltree.ParseAttributes(rest)}
			tags = append(tags, imageTag{node: node, element: n.parent, at: n.at, isFallback: true})
		}
	}
	slices.SortStableFunc(tags, func(a, b imageTag) int { return a.at - b.at })
	return tags
}

// standsInStory asks more of an image at the story's edges, where the page's own header and footer adjoin.
func (p *page) standsInStory(tag imageTag, start, end int) bool {
	switch {
	case tag.at > start && tag.at < end:
		return true
	case p.root != 0 && p.commonAncestor(p.root, tag.element) == p.root:
		return tag.at >= start || p.tag(p.root) != atom.Body
	case tag.at > start:
		return false
	}
	for up := p.commonAncestor(p.root, tag.element); up != 0; up = p.elements[up].parent {
		if p.tag(up) == atom.Article || p.tag(up) == atom.Main {
			return true
		}
	}
	return false
}

// pictureURL gives an image's absolute address, unless it is a logo, an icon, a counter or an advert.
// A caption outweighs the words of a file's name: a story may be about a logo.
func (p *page) pictureURL(tag imageTag, isCaptioned bool) string {
	source := imageSource(tag.node)
	if len(source) > maxImageURL || isTiny(tag.node) || isAdvert(tag.node, source) || p.linksToAdvertiser(tag) {
		return ""
	}
	if !isCaptioned {
		alt := attr(tag.node, "alt")
		isLabelled := isFurniture(attr(tag.node, "class")) || strings.Count(alt, " ") < 3 && isFurniture(alt)
		isIcon := isFurniture(source) || containsAny(source, "/icons/", "/emoji/", "/smilies/")
		if isLabelled || isIcon || isCounter(tag, source) {
			return ""
		}
	}
	return p.absolute(source)
}

func (p *page) linksToAdvertiser(tag imageTag) bool {
	up := tag.element
	for range 3 {
		if e := &p.elements[up]; p.tag(up) == atom.A {
			isEnlargement := containsAny(attr(e.node, "href"), ".jpg", ".jpeg", ".png", ".webp")
			return strings.Contains(attr(e.node, "rel"), "sponsored") || hasAdvertSize(tag.node) && !isEnlargement
		}
		up = p.elements[up].parent
	}
	return false
}

// isDecoration is true of an image in a menu, an advert, a byline or a teaser.
func (p *page) isDecoration(image int) bool {
	for up := image; up != 0 && !p.holdsStory(up); up = p.elements[up].parent {
		if p.elements[up].hints&(notBody&^hintCaption&^hintHead) != 0 {
			return true
		}
		if p.tag(up) != atom.Figure && (p.isTeaser(up) || p.isLinkBox(up)) || p.isCard(up) {
			return true
		}
	}
	return false
}

// isCard is true of a link around both a picture and a title.
func (p *page) isCard(element int) bool {
	return p.tag(element) == atom.A && p.elements[element].text.size() > 25 &&
		!containsAny(attr(p.elements[element].node, "href"), ".jpg", ".jpeg", ".png", ".webp")
}

// holdsStory is true of an element around the headline or any of the body.
func (p *page) holdsStory(element int) bool {
	blocks := p.elements[element].blocks
	next, _ := slices.BinarySearch(p.body, blocks.from)
	return blocks.contains(p.headlineBlock) || next < len(p.body) && p.body[next] < blocks.to
}
