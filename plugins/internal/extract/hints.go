package extract

import (
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// hints are what an element's tag, role, class and id suggest that it is.
type hints uint16

const (
	hintNavigation hints = 1 << iota
	hintAside
	hintFooter
	hintComments
	// hintClutter covers adverts, sharing, sign-ups, controls and the like.
	hintClutter
	hintCaption
	hintHidden
	hintByline
	hintDate
	// hintHead covers the headline's companions, such as a standfirst or a kicker.
	hintHead
	hintPaywall
	hintBody
	// hintDialog marks the clutter that lies over a page, such as a notice about cookies, which may well be prose.
	hintDialog
	// hintLocked marks what a paid story hides, and all inside it.
	hintLocked

	// notBody are the hints that speak against an article's text.
	notBody = hintNavigation | hintAside | hintFooter | hintComments | hintClutter |
		hintCaption | hintHidden | hintByline | hintDate | hintHead
)

// maxClassBytes bounds the class that is kept, since it is compared for each container inside the element.
const maxClassBytes = 500

func (w *walker) readHints(n *html.Node) (class string, h hints) {
	switch n.DataAtom {
	case atom.Html, atom.Body:
		return "", 0 // their classes describe the whole page
	case atom.Nav, atom.Menu:
		h = hintNavigation
	case atom.Aside:
		h = hintAside
	case atom.Footer:
		h = hintFooter
	case atom.Header, atom.Hgroup:
		h = hintHead
	case atom.Figcaption:
		h = hintCaption
	case atom.Dialog:
		h = hintClutter | hintDialog
	case atom.Button, atom.Label, atom.Form:
		h = hintClutter
	case atom.Time:
		h = hintDate
	case atom.Address:
		h = hintByline
	}
	for _, a := range n.Attr {
		switch a.Key {
		case "class":
			class = a.Val[:min(len(a.Val), maxClassBytes)]
			h |= w.hintsInNames(a.Val)
		case "id":
			isMadeOfText := headingLevel(n.DataAtom) > 0 || strings.Count(a.Val, "-") >= 4
			if !isMadeOfText {
				h |= w.hintsInNames(a.Val)
			}
		case "itemprop", "role", "data-testid", "data-component":
			h |= w.hintsInNames(a.Val)
		case "itemtype":
			w.itemTypes = append(w.itemTypes, a.Val[strings.LastIndexByte(a.Val, '/')+1:])
		case "rel":
			h |= hintsInWord(a.Val) & hintByline
		case "hidden":
			h |= hintHidden
		case "style":
			if containsAny(a.Val, "display:none", "display: none", "visibility:hidden", "visibility: hidden") {
				h |= hintHidden
			}
		}
	}
	return class, h
}

func (w *walker) hintsInNames(names string) hints {
	key := xxhash.Sum64String(names)
	h, known := w.classHints[key]
	if !known {
		for name := range strings.FieldsSeq(names) {
			h |= hintsInName(name)
		}
		w.classHints[key] = h
	}
	return h
}

// hintsInName reads one class name, such as "article__share-bar" or "relatedLinks".
func hintsInName(name string) (h hints) {
	switch name {
	case "hidden", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "is-hidden":
		return hintHidden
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
					h |= hintBody
				}
			default:
				h |= hintsInWord(word)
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

func hintsInWord(word string) hints {
	switch word {
	case "nav", "navbar", "navigation", "menu", "submenu", "breadcrumb", "breadcrumbs", "masthead", "toc":
		return hintNavigation
	case "sidebar", "aside", "complementary", "related", "recommended", "recommendation",
		"recommendations", "popular", "trending", "recirc", "recirculation", "outbrain",
		"taboola", "readmore", "seealso", "relatedposts", "rail":
		return hintAside
	case "footer", "contentinfo", "copyright", "colophon":
		return hintFooter
	case "comment", "comments", "commentlist", "disqus", "replies", "respond",
		"kommentare", "commentaires", "comentarios":
		return hintComments
	case "ad", "ads", "advert", "adverts", "advertisement", "advertising", "sponsor", "sponsored",
		"promo", "promotion", "banner", "share", "sharing", "sharedaddy", "social", "newsletter",
		"subscribe", "subscription", "signup", "login", "cta", "donate", "donation", "toolbar",
		"tools", "button", "btn", "pagination", "pager", "tags", "taglist", "keywords", "categories",
		"teaser", "teasers", "player", "rating", "ratings", "poll", "feedback", "pullquote":
		return hintClutter
	case "cookie", "cookies", "consent", "gdpr", "modal", "popup", "dialog", "disclaimer", "disclosure":
		return hintClutter | hintDialog
	case "caption", "captions", "credit", "credits", "gallery", "slideshow", "carousel", "slider", "figcaption":
		return hintCaption
	case "byline", "bylines", "author", "authors", "autor", "auteur", "autore", "writer", "contributor", "bio":
		return hintByline
	case "date", "time", "timestamp", "published", "pubdate", "posted", "updated",
		"datetime", "datum", "fecha", "meta", "metadata", "postmeta", "postmetadata":
		return hintDate
	case "standfirst", "dek", "subtitle", "subheadline", "kicker", "excerpt", "eyebrow":
		return hintHead
	case "paywall", "regwall", "paywalled":
		return hintPaywall
	case "articlebody", "storybody", "storytext", "articletext", "bodytext":
		return hintBody
	}
	return 0
}
