package extract

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/furrow/furrow/plugins/sdk"
)

// maxCategoryLinks bounds the links that are weighed as the story's category.
const maxCategoryLinks = 30

// section is the declared one, or else the post's category as blogs show it, or else the end of the breadcrumb trail.
func (p *page) section() string {
	m := p.meta
	declared := cmp.Or(
		m.tag("article:section"),
		m.value(m.article, "articleSection", "name"),
		m.tag("articlesection", "parsely-section", "section"),
	)
	if declared != "" {
		return clip(p.firstSection(declared), maxLabel)
	}
	slugs := p.categorySlugs()
	if name := p.linkedCategory(slugs); name != "" {
		return name
	}
	if len(slugs) > 0 {
		return p.categoryName(slugs[0])
	}
	return p.lastBreadcrumb()
}

// firstSection undoes the joining of all a post's categories, and often its tags, by WordPress's SEO plugins.
// A name with a comma of its own, such as "Food, Drink & Travel", stays whole.
func (p *page) firstSection(declared string) string {
	first, rest, isList := strings.Cut(declared, ",")
	if !isList || first == "" {
		return declared
	}
	isLinked := func(name string) bool {
		return slices.ContainsFunc(p.links, func(l link) bool { return p.textOf(p.elements[l.element].text) == name })
	}
	isPhrase := !strings.Contains(rest, ",") && containsAny(rest, " & ", " and ", " und ", " et ", " y ")
	if isLinked(declared) || isPhrase && !isLinked(first) {
		return declared
	}
	return strings.TrimSpace(first)
}

// categorySlugs reads the classes that WordPress gives the element around a post: "hentry category-farm-news".
// Some themes give them to the page's body instead.
func (p *page) categorySlugs() []string {
	inner := p.root
	if len(p.body) > 0 {
		inner = p.blocks[p.body[len(p.body)/2]].holder
	}
	for up := inner; up != 0; up = p.elements[up].parent {
		class := attr(p.elements[up].node, "class")
		if strings.Contains(class, "category-") && containsAny(class, "hentry", "type-post", "status-publish") {
			return slugsIn(class)
		}
	}
	if containsAny(p.bodyClass, "single-post", "postid-") {
		return slugsIn(p.bodyClass)
	}
	return nil
}

// slugsIn passes over numbers, which WordPress writes for a slug that is not in ASCII.
func slugsIn(class string) (slugs []string) {
	for name := range strings.FieldsSeq(class) {
		slug, isCategory := strings.CutPrefix(name, "category-")
		if isCategory && len(slug) <= maxLabel && len(slugs) < maxTags && strings.ContainsFunc(slug, unicode.IsLetter) {
			slugs = append(slugs, slug)
		}
	}
	return slugs
}

// linkedCategory gives the first link to a category that is the story's own, and not a teaser's or a menu's.
func (p *page) linkedCategory(slugs []string) (name string) {
	near, tries := p.nearStory(), 0
	for i := range p.links {
		l := &p.links[i]
		isNear := near.contains(p.elements[l.element].text.from)
		isMarked := p.isMarkedCategory(l)
		if l.block < 0 || !isMarked && (!isNear || !p.isCategoryInCredits(l)) {
			continue
		}
		tries++
		if tries > maxCategoryLinks {
			break
		}
		text := p.labelOf(l)
		isOwn := slices.Contains(slugs, slugOf(l.href))
		isApart := l.place == sdk.PlaceAside || p.isBesideStory(l.element)
		switch {
		case text == "":
		case isOwn, isNear && !isApart && (isMarked || len(slugs) == 0):
			return text
		case name == "" && len(slugs) == 0 && isMarked && (isNear || !isApart):
			name = text
		}
	}
	return name
}

// isMarkedCategory knows the rel of WordPress's classic themes, and the box of its block themes.
func (p *page) isMarkedCategory(l *link) bool {
	return strings.Contains(l.rel, "category") ||
		l.rel == "tag" && strings.Contains(p.elements[p.elements[l.element].parent].class, "taxonomy-category")
}

// isCategoryInCredits is true of a bare link to a category's page, outside the body and the menus.
func (p *page) isCategoryInCredits(l *link) bool {
	if l.place != sdk.PlaceContent || !containsAny(l.href, "/categor", "/kategor", "?cat=") {
		return false
	}
	_, isInBody := slices.BinarySearch(p.body, l.block)
	class := p.elements[l.element].class + p.elements[p.elements[l.element].parent].class
	isByHeadline := l.block >= p.headlineBlock-1 && l.block <= p.headlineBlock+2
	isInWidget := strings.Contains(class, "cat-item") // which lists them all
	return !isInBody && !isInWidget && (isByHeadline || containsAny(class, "cat", "meta", "terms"))
}

// categoryName finds how any link spells a category, and otherwise makes a name of its slug.
func (p *page) categoryName(slug string) string {
	for i := range p.links {
		l := &p.links[i]
		if l.block < 0 || !strings.Contains(l.href, slug) || slugOf(l.href) != slug {
			continue
		}
		if name := p.labelOf(l); name != "" && name != p.headline {
			return name
		}
	}
	first, size := utf8.DecodeRuneInString(slug)
	return string(unicode.ToUpper(first)) + strings.ReplaceAll(slug[size:], "-", " ")
}

// labelOf gives a link's text without the marks that part it from its neighbours.
func (p *page) labelOf(l *link) string {
	return strings.Trim(p.elementText(l.element, maxLabel), " ,/|>›»·•")
}

// slugOf gives the last part of a link's path.
func slugOf(href string) string {
	href = strings.TrimSuffix(href, "/")
	slug, _ := url.PathUnescape(href[strings.LastIndexByte(href, '/')+1:])
	return slug
}

// lastBreadcrumb gives the last link of the trail that is neither the front page nor this one.
func (p *page) lastBreadcrumb() string {
	for i := range p.elements {
		e := &p.elements[i]
		if e.hints&hintNavigation == 0 || e.links.size() < 2 || e.links.size() > 8 ||
			!containsAny(e.class+attr(e.node, "id"), "readcrumb") {
			continue
		}
		for _, l := range slices.Backward(p.links[e.links.from+1 : e.links.to]) {
			name := p.labelOf(&l)
			if name != "" && name != p.headline && strings.Count(name, " ") < maxLabelWords-1 {
				return name
			}
		}
		break
	}
	return ""
}
