// Package labels finds a page's site name, section and tags.
package labels

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/sdk"
)

const maxTags = 30

// SiteName is the declared one, or else what the window's title has beside the headline.
func SiteName(doc *outline.Outline, meta *metadata.Metadata, story *body.Story) string {
	if declared := meta.SiteName(); declared != "" || story.Headline == "" {
		return textutil.Clip(declared, textutil.MaxLabel)
	}
	before, after, found := strings.Cut(textutil.Clip(doc.Title, 2*textutil.MaxHeadline), story.Headline)
	name := ""
	if ends := metadata.TitleSeparator.Split(after, -1); found && len(ends) > 1 {
		name = ends[len(ends)-1]
	} else if starts := metadata.TitleSeparator.Split(before, -1); found && len(starts) > 1 {
		name = starts[0]
	}
	if strings.Count(name, " ") >= textutil.MaxLabelWords {
		return ""
	}
	return textutil.Clip(name, textutil.MaxLabel)
}

// tagLinks gives the texts of the links that are marked as tags. Block themes mark categories in the same way.
func tagLinks(doc *outline.Outline) (anchors []string) {
	for i := range doc.Links {
		if l := &doc.Links[i]; l.Rel == "tag" && len(anchors) < maxTags && !isMarkedCategory(doc, l) {
			anchors = append(anchors, doc.ElementText(l.Element, textutil.MaxLabel))
		}
	}
	return anchors
}

// Tags takes the tags from the first source that has any.
func Tags(doc *outline.Outline, meta *metadata.Metadata) (tags []string) {
	isSeparator := func(r rune) bool { return r == ',' || r == ';' || r == '，' }
	for _, source := range [][]string{
		meta.Tags["article:tag"],
		meta.Values(meta.Article, "keywords", "name"),
		meta.Tags["news_keywords"],
		tagLinks(doc),
		meta.Tags["keywords"],
	} {
		for tag := range strings.FieldsFuncSeq(textutil.Tidy(strings.Join(source, ",")), isSeparator) {
			tag = strings.TrimSpace(tag)
			isSame := func(had string) bool { return strings.EqualFold(had, tag) }
			if tag != "" && len(tag) <= textutil.MaxLabel && len(tags) < maxTags && !slices.ContainsFunc(tags, isSame) {
				tags = append(tags, tag)
			}
		}
		if len(tags) > 0 {
			break
		}
	}
	return tags
}

// maxCategoryLinks bounds the links that are weighed as the story's category.
const maxCategoryLinks = 30

// Section is the declared one, or else the post's category as blogs show it, or else the end of the breadcrumb trail.
func Section(doc *outline.Outline, meta *metadata.Metadata, story *body.Story) string {
	declared := cmp.Or(
		meta.Tag("article:section"),
		meta.Value(meta.Article, "articleSection", "name"),
		meta.Tag("articlesection", "parsely-section", "section"),
	)
	if declared != "" {
		return textutil.Clip(firstSection(doc, declared), textutil.MaxLabel)
	}
	slugs := categorySlugs(doc, story)
	if name := linkedCategory(doc, story, slugs); name != "" {
		return name
	}
	if len(slugs) > 0 {
		return categoryName(doc, story, slugs[0])
	}
	return lastBreadcrumb(doc, story)
}

// firstSection undoes the joining of all a post's categories, and often its tags, by WordPress's SEO plugins.
// A name with a comma of its own, such as "Food, Drink & Travel", stays whole.
func firstSection(doc *outline.Outline, declared string) string {
	first, rest, isList := strings.Cut(declared, ",")
	if !isList || first == "" {
		return declared
	}
	isLinked := func(name string) bool {
		return slices.ContainsFunc(doc.Links, func(l outline.Link) bool {
			return doc.TextOf(doc.Elements[l.Element].Text) == name
		})
	}
	isPhrase := !strings.Contains(rest, ",") && textutil.ContainsAny(rest, " & ", " and ", " und ", " et ", " y ")
	if isLinked(declared) || isPhrase && !isLinked(first) {
		return declared
	}
	return strings.TrimSpace(first)
}

// categorySlugs reads the classes that WordPress gives the element around a post: "hentry category-farm-news".
// Some themes give them to the page's body instead.
func categorySlugs(doc *outline.Outline, story *body.Story) []string {
	inner := story.Root
	if len(story.Body) > 0 {
		inner = doc.Blocks[story.Body[len(story.Body)/2]].Holder
	}
	for up := inner; up != 0; up = doc.Elements[up].Parent {
		class := outline.Attr(doc.Elements[up].Node, "class")
		if strings.Contains(class, "category-") &&
			textutil.ContainsAny(class, "hentry", "type-post", "status-publish") {
			return slugsIn(class)
		}
	}
	if textutil.ContainsAny(doc.BodyClass, "single-post", "postid-") {
		return slugsIn(doc.BodyClass)
	}
	return nil
}

// slugsIn passes over numbers, which WordPress writes for a slug that is not in ASCII.
func slugsIn(class string) (slugs []string) {
	for name := range strings.FieldsSeq(class) {
		slug, isCategory := strings.CutPrefix(name, "category-")
		if isCategory && len(slug) <= textutil.MaxLabel && len(slugs) < maxTags &&
			strings.ContainsFunc(slug, unicode.IsLetter) {
			slugs = append(slugs, slug)
		}
	}
	return slugs
}

// linkedCategory gives the first link to a category that is the story's own, and not a teaser's or a menu's.
func linkedCategory(doc *outline.Outline, story *body.Story, slugs []string) (name string) {
	near, tries := story.Near(), 0
	for i := range doc.Links {
		l := &doc.Links[i]
		isNear := near.Contains(doc.Elements[l.Element].Text.From)
		isMarked := isMarkedCategory(doc, l)
		if l.Block < 0 || !isMarked && (!isNear || !isCategoryInCredits(doc, story, l)) {
			continue
		}
		tries++
		if tries > maxCategoryLinks {
			break
		}
		text := labelOf(doc, l)
		isOwn := slices.Contains(slugs, slugOf(l.Href))
		isApart := l.Place == sdk.PlaceAside || story.IsBeside(l.Element)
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
func isMarkedCategory(doc *outline.Outline, l *outline.Link) bool {
	return strings.Contains(l.Rel, "category") ||
		l.Rel == "tag" && strings.Contains(doc.Elements[doc.Elements[l.Element].Parent].Class, "taxonomy-category")
}

// isCategoryInCredits is true of a bare link to a category's page, outside the body and the menus.
func isCategoryInCredits(doc *outline.Outline, story *body.Story, l *outline.Link) bool {
	if l.Place != sdk.PlaceContent || !textutil.ContainsAny(l.Href, "/categor", "/kategor", "?cat=") {
		return false
	}
	class := doc.Elements[l.Element].Class + doc.Elements[doc.Elements[l.Element].Parent].Class
	isByHeadline := l.Block >= story.HeadlineBlock-1 && l.Block <= story.HeadlineBlock+2
	isInWidget := strings.Contains(class, "cat-item") // which lists them all
	return !story.Has(l.Block) && !isInWidget && (isByHeadline || textutil.ContainsAny(class, "cat", "meta", "terms"))
}

// categoryName finds how any link spells a category, and otherwise makes a name of its slug.
func categoryName(doc *outline.Outline, story *body.Story, slug string) string {
	for i := range doc.Links {
		l := &doc.Links[i]
		if l.Block < 0 || !strings.Contains(l.Href, slug) || slugOf(l.Href) != slug {
			continue
		}
		if name := labelOf(doc, l); name != "" && name != story.Headline {
			return name
		}
	}
	first, size := utf8.DecodeRuneInString(slug)
	return string(unicode.ToUpper(first)) + strings.ReplaceAll(slug[size:], "-", " ")
}

// labelOf gives a link's text without the marks that part it from its neighbours.
func labelOf(doc *outline.Outline, l *outline.Link) string {
	return strings.Trim(doc.ElementText(l.Element, textutil.MaxLabel), " ,/|>›»·•")
}

// slugOf gives the last part of a link's path.
func slugOf(href string) string {
	href = strings.TrimSuffix(href, "/")
	slug, _ := url.PathUnescape(href[strings.LastIndexByte(href, '/')+1:])
	return slug
}

// lastBreadcrumb gives the last link of the trail that is neither the front page nor this one.
func lastBreadcrumb(doc *outline.Outline, story *body.Story) string {
	for i := range doc.Elements {
		e := &doc.Elements[i]
		if e.Hints&hint.Navigation == 0 || e.Links.Size() < 2 || e.Links.Size() > 8 ||
			!textutil.ContainsAny(e.Class+outline.Attr(e.Node, "id"), "readcrumb") {
			continue
		}
		for _, l := range slices.Backward(doc.Links[e.Links.From+1 : e.Links.To]) {
			name := labelOf(doc, &l)
			if name != "" && name != story.Headline && strings.Count(name, " ") < textutil.MaxLabelWords-1 {
				return name
			}
		}
		break
	}
	return ""
}
