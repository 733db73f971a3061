package extract

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxTags = 30
	// maxLabel is the most bytes of a site's name, a section or a tag.
	maxLabel = 100
)

// siteName is the declared one, or else what the window's title has beside the headline.
func (p *page) siteName() string {
	if declared := p.meta.siteName(); declared != "" || p.headline == "" {
		return clip(declared, maxLabel)
	}
	before, after, found := strings.Cut(clip(p.title, 2*maxHeadlineBytes), p.headline)
	name := ""
	if parts := titleSeparator.Split(after, -1); found && len(parts) > 1 {
		name = parts[len(parts)-1]
	} else if parts = titleSeparator.Split(before, -1); found && len(parts) > 1 {
		name = parts[0]
	}
	if strings.Count(name, " ") >= maxLabelWords {
		return ""
	}
	return clip(name, maxLabel)
}

func (p *page) section() string {
	m := p.meta
	if declared := cmp.Or(m.tag("article:section"), m.value(m.article, "articleSection", "name"), m.tag("articlesection", "parsely-section", "section")); declared != "" {
		return clip(declared, maxLabel)
	}
	return cmp.Or(cmp.Or(p.anchorsRelated("category tag")...), p.lastBreadcrumb())
}

// lastBreadcrumb gives the last link of the trail that is neither the front page nor this one.
func (p *page) lastBreadcrumb() string {
	for i := range p.elements {
		e := &p.elements[i]
		if e.hints&hintNavigation == 0 || e.links.size() < 2 || e.links.size() > 8 || !containsAny(e.class+attr(e.node, "id"), "readcrumb") {
			continue
		}
		for _, l := range slices.Backward(p.links[e.links.from+1 : e.links.to]) {
			if name := p.elementText(l.element, maxLabel); name != "" && name != p.headline && strings.Count(name, " ") < maxLabelWords-1 {
				return name
			}
		}
		break
	}
	return ""
}

// anchorsRelated gives the texts of the links that have a rel.
func (p *page) anchorsRelated(rel string) (anchors []string) {
	for _, l := range p.links {
		if l.rel == rel && len(anchors) < maxTags {
			anchors = append(anchors, p.elementText(l.element, maxLabel))
		}
	}
	return anchors
}

func (p *page) tags() (tags []string) {
	m := p.meta
	for _, source := range [][]string{m.tags["article:tag"], m.values(m.article, "keywords", "name"), m.tags["news_keywords"], p.anchorsRelated("tag"), m.tags["keywords"]} {
		for tag := range strings.FieldsFuncSeq(tidy(strings.Join(source, ",")), func(r rune) bool { return r == ',' || r == ';' || r == '，' }) {
			tag = strings.TrimSpace(tag)
			if tag != "" && len(tag) <= maxLabel && len(tags) < maxTags && !slices.ContainsFunc(tags, func(had string) bool { return strings.EqualFold(had, tag) }) {
				tags = append(tags, tag)
			}
		}
		if len(tags) > 0 {
			break
		}
	}
	return tags
}
