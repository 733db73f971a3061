package extract

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// leastImageSide is the smallest declared width or height of a real picture, in pixels.
const leastImageSide = 100

// thumbnail is the picture that the page offers for sharing, or else the first one of the story.
func (p *page) thumbnail() string {
	m := p.meta
	publisher, _ := m.article["publisher"].(object)
	logos := m.values(publisher, "logo", "url")
	for _, offered := range []string{m.tag("og:image", "og:image:url", "og:image:secure_url"), m.value(m.article, "image", "url"), m.tag("twitter:image", "twitter:image:src")} {
		if url := p.absolute(offered); url != "" && !isFurniture(url) && !slices.Contains(logos, offered) {
			return url
		}
	}
	near := p.nearStory()
	for _, i := range p.images {
		e := &p.elements[i]
		if !near.contains(e.text.from) || isTiny(e.node) || isFurniture(e.class+" "+attr(e.node, "alt")) || p.isDecoration(i) {
			continue
		}
		if url := p.absolute(imageSource(e.node)); url != "" && !isFurniture(url) {
			return url
		}
	}
	return ""
}

// imageSource looks first where lazy loaders keep the real address.
func imageSource(img *html.Node) string {
	for _, name := range []string{"data-src", "data-lazy-src", "data-original", "data-lazy", "data-srcset", "src", "srcset"} {
		source := strings.TrimSpace(attr(img, name))
		if source == "" || strings.HasPrefix(source, "data:") || name == "src" && isFurniture(source) {
			continue
		}
		if strings.HasSuffix(name, "srcset") { // the largest usually comes last
			entries := strings.Split(source, ", ")
			source, _, _ = strings.Cut(strings.TrimSpace(entries[len(entries)-1]), " ")
		}
		return source
	}
	return ""
}

func isTiny(img *html.Node) bool {
	return slices.ContainsFunc([]string{"width", "height"}, func(name string) bool {
		side, err := strconv.Atoi(strings.TrimSuffix(attr(img, name), "px"))
		return err == nil && side < leastImageSide
	})
}

// isFurniture goes by the words of a file name, a class or an alt text.
func isFurniture(name string) bool {
	name, _, _ = strings.Cut(name, "?")
	return slices.ContainsFunc(wordsOf(name[strings.LastIndexByte(name, '/')+1:]), func(word string) bool {
		switch strings.TrimRight(word, "0123456789") {
		case "icon", "favicon", "avatar", "sprite", "spacer", "pixel", "blank", "placeholder", "tracking", "beacon", "spinner", "svg":
			return true
		}
		return word == "1x1" || strings.HasPrefix(word, "logo") || strings.HasSuffix(word, "logo")
	})
}

// isDecoration is true of an image in a menu, an advert, a byline or a teaser.
func (p *page) isDecoration(image int) bool {
	for up := image; up != 0 && up != p.root && !p.elements[up].blocks.contains(p.headlineBlock); up = p.elements[up].parent {
		if p.elements[up].hints&(notBody&^hintCaption&^hintHead) != 0 || p.isTeaser(up) {
			return true
		}
	}
	return false
}
