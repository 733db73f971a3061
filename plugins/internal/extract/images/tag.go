package images

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// minImageSide is the smallest declared width or height of a real picture, in pixels.
const minImageSide = 100

// imageSource gives an image's URL as written. It looks first where lazy loaders keep the real one.
func imageSource(img *html.Node) string {
	for _, name := range []string{
		"data-src", "data-lazy-src", "data-original", "data-original-src", "data-lazy",
		"data-srcset", "data-lazy-srcset",
	} {
		if source := sourceIn(img, name); source != "" {
			return source
		}
	}
	plain := sourceIn(img, "src")
	if isPlaceholder(plain) {
		plain = ""
	}
	if plain != "" && !strings.HasSuffix(plain, ".gif") { // stand-ins are mostly GIFs, under any name
		return plain
	}
	return cmp.Or(sourceIn(img, "srcset"), pictureSource(img), otherLazySource(img), plain)
}

// otherLazySource reads the attributes that lesser lazy loaders make up, such as "data-big-src".
func otherLazySource(img *html.Node) string {
	for _, a := range img.Attr {
		if strings.HasPrefix(a.Key, "data-") && strings.Contains(a.Key, "src") && strings.Contains(a.Val, "/") {
			return sourceIn(img, a.Key)
		}
	}
	return ""
}

// isPlaceholder is true of the file that a lazy loader shows until it has the picture.
func isPlaceholder(source string) bool {
	file, _, _ := strings.Cut(source, "?")
	file = strings.ToLower(path.Base(file))
	return strings.Contains(file, "placeholder") ||
		textutil.HasAnyPrefix(file, "blank.", "spacer.", "pixel.", "transparent.", "1x1.") ||
		textutil.HasAnyPrefix(file, "spinner", "loading.", "lazy.", "lazyload")
}

func sourceIn(n *html.Node, attribute string) string {
	source := strings.TrimSpace(outline.Attr(n, attribute))
	switch {
	case strings.HasPrefix(source, "data:"):
		return ""
	case strings.HasSuffix(attribute, "srcset"):
		return widestIn(source)
	}
	return source
}

// pictureSource reads the source element before an image, which by custom has the most widely known format.
func pictureSource(img *html.Node) string {
	n := img.PrevSibling
	if n != nil && n.Type == html.TextNode {
		n = n.PrevSibling
	}
	if n == nil || n.DataAtom != atom.Source {
		return ""
	}
	return cmp.Or(sourceIn(n, "data-srcset"), sourceIn(n, "srcset"))
}

// widestIn gives the URL of the largest picture in a srcset.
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

// imageSide gives the declared "width" or "height" in pixels, or -1.
func imageSide(img *html.Node, name string) int {
	value := outline.Attr(img, name)
	if style := outline.Attr(img, "style"); strings.Contains(style, name) {
		_, styled, _ := strings.Cut(";"+strings.ReplaceAll(style, " ", ""), ";"+name+":")
		styled, _, _ = strings.Cut(styled, ";")
		if strings.HasSuffix(styled, "px") || styled == "0" {
			value = styled
		}
	}
	if value == "" {
		return -1
	}
	side, err := strconv.Atoi(strings.TrimSuffix(value, "px"))
	if err != nil {
		return -1
	}
	return side
}

func isTiny(img *html.Node) bool {
	width, height := imageSide(img, "width"), imageSide(img, "height")
	return width >= 0 && width < minImageSide || height >= 0 && height < minImageSide
}

// hasAdvertSize knows the advertising trade's standard units.
func hasAdvertSize(img *html.Node) bool {
	switch [2]int{imageSide(img, "width"), imageSide(img, "height")} {
	case [2]int{300, 250}, [2]int{336, 280}, [2]int{300, 600}, [2]int{160, 600}, [2]int{120, 600},
		[2]int{970, 250}, [2]int{320, 100}, [2]int{125, 125}:
		return true
	}
	return false
}

// isAdvert goes by the words with which adverts are labelled and the folders in which they are kept.
func isAdvert(img *html.Node, source string) bool {
	switch strings.ToLower(strings.TrimSpace(outline.Attr(img, "alt"))) {
	case "ad", "advert", "advertisement", "sponsored", "anzeige", "werbung", "publicité", "publicidad":
		return true
	}
	return textutil.ContainsAny(source, "/ads/", "//ads.", "/adverts/", "/adserver", "/banners/")
}

// isTracker is true of an image that nothing describes, and whose URL names a script rather than a picture.
func isTracker(tag imageTag, source string) bool {
	img := tag.node
	isDescribed := outline.Attr(img, "alt") != "" || outline.Attr(img, "srcset") != "" || imageSide(img, "width") > 0
	if isDescribed || source != outline.Attr(img, "src") {
		return false
	}
	file, query, _ := strings.Cut(strings.ToLower(source), "?")
	if path.Ext(file) == ".gif" {
		return query != "" || tag.isFallback
	}
	return !textutil.ContainsAny(file+query, ".jpg", ".jpeg", ".png", ".webp", ".avif")
}

// namesLogoOrIcon goes by the words of a file name, a class or an alt text.
func namesLogoOrIcon(name string) bool {
	name, _, _ = strings.Cut(name, "?")
	return slices.ContainsFunc(textutil.Words(name[strings.LastIndexByte(name, '/')+1:]), func(word string) bool {
		switch strings.TrimRight(word, "0123456789") {
		case "icon", "favicon", "avatar", "emoji", "smiley", "sprite", "spacer", "pixel", "blank", "placeholder",
			"tracking", "beacon", "spinner", "svg":
			return true
		}
		return word == "1x1" || strings.HasPrefix(word, "logo") || strings.HasSuffix(word, "logo")
	})
}
