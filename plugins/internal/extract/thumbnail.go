package extract

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/furrow/furrow/plugins/internal/htmltree"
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
		if near.contains(e.text.from) && !p.isDecoration(i) {
			if url := p.pictureIn(e.node); url != "" {
				return url
			}
		}
	}
	// Some lazy loaders name the picture only for browsers without scripts. So do counters, but by no picture's name.
	for _, n := range p.noscripts {
		if at := strings.Index(n.markup, "<img"); at >= 0 && near.contains(n.at) && !p.isDecoration(n.parent) {
			if url := p.pictureIn(&html.Node{Attr: htmltree.ParseAttributes(n.markup[at+len("<img"):])}); containsAny(strings.ToLower(url), ".jpg", ".jpeg", ".png", ".webp", ".avif") {
				return url
			}
		}
	}
	return ""
}

// pictureIn gives the address of an image, unless it is a logo, an icon or a tracking pixel.
func (p *page) pictureIn(img *html.Node) string {
	if isTiny(img) || isFurniture(attr(img, "class")+" "+attr(img, "alt")) {
		return ""
	}
	if url := p.absolute(imageSource(img)); !isFurniture(url) {
		return url
	}
	return ""
}

// widestIn gives the address of the largest picture in a srcset.
func widestIn(srcset string) (widest string) {
	most, fields := -1.0, strings.Fields(srcset)
	for i := 0; i < len(fields); i++ {
		source, size := fields[i], 1.0
		if !strings.HasSuffix(source, ",") && i+1 < len(fields) {
			descriptor, next, _ := strings.Cut(fields[i+1], ",")
			size, _ = strconv.ParseFloat(strings.TrimRight(descriptor, "wx"), 64)
			if fields[i+1] = next; next == "" {
				i++
			}
		}
		if size > most {
			widest, most = strings.TrimSuffix(source, ","), size
		}
	}
	return widest
}

// imageSource looks first where lazy loaders keep the real address.
func imageSource(img *html.Node) string {
	for _, name := range []string{"data-src", "data-lazy-src", "data-original", "data-lazy", "data-srcset", "src", "srcset"} {
		source := strings.TrimSpace(attr(img, name))
		if source == "" || strings.HasPrefix(source, "data:") || name == "src" && isFurniture(source) {
			continue
		}
		if strings.HasSuffix(name, "srcset") {
			return widestIn(source)
		}
		return source
	}
	return ""
}

func isTiny(img *html.Node) bool {
	return slices.ContainsFunc([]string{"width", "height"}, func(name string) bool {
		_, styled, _ := strings.Cut(";"+strings.ReplaceAll(attr(img, "style"), " ", ""), ";"+name+":")
		styled, _, _ = strings.Cut(styled, ";")
		side, err := strconv.Atoi(strings.TrimSuffix(cmp.Or(styled, attr(img, name)), "px"))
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
