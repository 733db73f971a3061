// Package hint reads what the names in an element's class or id suggest that it is.
package hint

import (
	"strings"

	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// Set holds what an element's tag, role, class and id suggest that it is.
type Set uint16

// The hints.
const (
	Navigation Set = 1 << iota
	Aside
	Footer
	Comments
	// Clutter covers adverts, sharing, sign-ups, controls and the like.
	Clutter
	Caption
	Hidden
	Byline
	Date
	// Head covers the headline's companions, such as a standfirst or a kicker.
	Head
	Paywall
	Body
	// Dialog marks the clutter that lies over a page, such as a notice about cookies, which may well be prose.
	Dialog
	// ForScreenReaders marks what is read aloud but not shown, and the names of icons that a font turns into pictures.
	ForScreenReaders
	// Raised marks what a style sets as a superscript.
	Raised

	// NotBody are the hints that speak against an article's text.
	NotBody = Navigation | Aside | Footer | Comments | Clutter |
		Caption | Hidden | Byline | Date | Head
)

// inName reads one class name, such as "article__share-bar" or "relatedLinks".
func inName(name string) (h Set) {
	switch {
	case name == "hidden" || name == "is-hidden":
		return Hidden
	case name == "is-sr-only":
		return Hidden | ForScreenReaders
	case textutil.HasAnyPrefix(name, "material-icons", "material-symbols", "accessible-text"), name == "hide",
		name == "offscreen":
		return ForScreenReaders // too unsure to condemn a whole box
	case name == "sup" || name == "superscript":
		return Raised
	}
	// These say what an element is about, what it has or how it is styled, and not what it is.
	switch prefix, _, found := strings.Cut(name, "-"); prefix {
	case "tag", "category", "has", "no", "with", "is", "format", "topic":
		if found {
			return 0
		}
	}
	if strings.IndexByte(name, ':') >= 0 || strings.IndexByte(name, '[') >= 0 {
		return 0
	}
	name, _, _ = strings.Cut(name, "--")
	var lower [24]byte
	size, story := 0, false
	for i := 0; i <= len(name); i++ {
		c := byte(0)
		if i < len(name) {
			c = name[i]
		}
		isLower, isUpper := c >= 'a' && c <= 'z', c >= 'A' && c <= 'Z'
		if size > 0 && !isLower && (!isUpper || name[i-1] >= 'a') {
			switch word := string(lower[:size]); word {
			case "article", "story", "entry", "post", "rich", "blog", "news":
				story = true
			case "body", "content", "text":
				if story {
					h |= Body
				}
			case "hidden", "visuallyhidden", "sr", "sronly", "reader", "screenreader", "invisible", "assistive":
				h |= inHidingName(name)
			default:
				h |= InWord(word)
			}
			size = 0
		}
		if (isLower || isUpper) && size < len(lower) {
			lower[size] = c | 0x20
			size++
		}
	}
	return h
}

// InWord reads one lower-case word of a name.
func InWord(word string) Set {
	switch word {
	case "nav", "navbar", "navigation", "menu", "submenu", "breadcrumb", "breadcrumbs", "masthead", "toc":
		return Navigation
	case "sidebar", "aside", "complementary", "related", "recommended", "recommendation",
		"recommendations", "popular", "trending", "recirc", "recirculation", "outbrain",
		"taboola", "readmore", "seealso", "relatedposts", "rail":
		return Aside
	case "footer", "contentinfo", "copyright", "colophon":
		return Footer
	case "comment", "comments", "commentlist", "disqus", "replies", "respond",
		"kommentare", "commentaires", "comentarios":
		return Comments
	case "ad", "ads", "advert", "adverts", "advertisement", "advertising", "sponsor", "sponsored",
		"promo", "promotion", "banner", "share", "sharing", "sharedaddy", "social", "newsletter",
		"subscribe", "subscription", "signup", "login", "cta", "donate", "donation", "toolbar",
		"tools", "button", "btn", "pagination", "pager", "tags", "taglist", "keywords", "categories",
		"teaser", "teasers", "player", "rating", "ratings", "poll", "feedback", "pullquote":
		return Clutter
	case "cookie", "cookies", "consent", "gdpr", "modal", "popup", "dialog", "disclaimer", "disclosure":
		return Clutter | Dialog
	case "caption", "captions", "credit", "credits", "gallery", "slideshow", "carousel", "slider", "figcaption":
		return Caption
	case "byline", "bylines", "author", "authors", "autor", "auteur", "autore", "writer", "contributor", "bio":
		return Byline
	case "date", "time", "timestamp", "published", "pubdate", "posted", "updated",
		"datetime", "datum", "fecha", "meta", "metadata", "postmeta", "postmetadata":
		return Date
	case "standfirst", "dek", "subtitle", "subheadline", "kicker", "excerpt", "eyebrow":
		return Head
	case "paywall", "regwall", "paywalled":
		return Paywall
	case "articlebody", "storybody", "storytext", "articletext", "bodytext":
		return Body
	}
	return 0
}

// inHidingName knows the names by which style sheets hide a text from sight, with any prefix and in any case.
func inHidingName(name string) Set {
	bare := textutil.NameKey(name)
	switch {
	case textutil.HasAnyPrefix(bare, "not", "overflow"):
		return 0
	case textutil.ContainsAny(bare, "visuallyhidden", "hiddenvisually", "sronly", "screenreader", "showforsr",
		"elementinvisible", "assistivetext"):
		return Hidden | ForScreenReaders
	case strings.HasSuffix(name, "-hidden"):
		return ForScreenReaders
	}
	return 0
}

// InStyle reads a style attribute.
func InStyle(style string) (h Set) {
	for declaration := range strings.SplitSeq(style, ";") {
		property, value, _ := strings.Cut(declaration, ":")
		switch property, value = strings.TrimSpace(property), strings.TrimSpace(value); {
		case property == "display" && strings.HasPrefix(value, "none"),
			property == "visibility" && strings.HasPrefix(value, "hidden"):
			h |= Hidden
		case property == "clip", property == "left" && textutil.HasAnyPrefix(value, "-999", "-1000"):
			h |= ForScreenReaders
		case property == "vertical-align" && value == "super":
			h |= Raised
		}
	}
	return h
}
