package extract

import (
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
	if ends := titleSeparator.Split(after, -1); found && len(ends) > 1 {
		name = ends[len(ends)-1]
	} else if starts := titleSeparator.Split(before, -1); found && len(starts) > 1 {
		name = starts[0]
	}
	if strings.Count(name, " ") >= maxLabelWords {
		return ""
	}
	return clip(name, maxLabel)
}

// tagLinks gives the texts of the links that are marked as tags. Block themes mark categories in the same way.
func (p *page) tagLinks() (anchors []string) {
	for i := range p.links {
		if l := &p.links[i]; l.rel == "tag" && len(anchors) < maxTags && !p.isMarkedCategory(l) {
			anchors = append(anchors, p.elementText(l.element, maxLabel))
		}
	}
	return anchors
}

func (p *page) tags() (tags []string) {
	isSeparator := func(r rune) bool { return r == ',' || r == ';' || r == '，' }
	m := p.meta
	for _, source := range [][]string{
		m.tags["article:tag"],
		m.values(m.article, "keywords", "name"),
		m.tags["news_keywords"],
		p.tagLinks(),
		m.tags["keywords"],
	} {
		for tag := range strings.FieldsFuncSeq(tidy(strings.Join(source, ",")), isSeparator) {
			tag = strings.TrimSpace(tag)
			isSame := func(had string) bool { return strings.EqualFold(had, tag) }
			if tag != "" && len(tag) <= maxLabel && len(tags) < maxTags && !slices.ContainsFunc(tags, isSame) {
				tags = append(tags, tag)
			}
		}
		if len(tags) > 0 {
			break
		}
	}
	return tags
}
