package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// maxBylineTries bounds the elements that are read as bylines.
const maxBylineTries = 20

// authors takes the names from the first source that has any.
func (p *page) authors() []string {
	m := p.meta
	for _, source := range []func() []string{
		func() []string { return p.chosen.authors },
		func() []string { return m.values(m.article, "author", "name") },
		func() []string {
			return p.withoutPublisher(slices.Concat(m.tags["author"], m.tags["article:author"], m.tags["parsely-author"], m.tags["dc.creator"], m.tags["byl"]))
		},
		p.markedBylines,
		p.spelledBylines,
		p.nameBesideDate,
	} {
		bylines := source()
		if names := namesIn(bylines); len(names) > 0 {
			// The site's name after a person's, in one byline, is an affiliation.
			first := names[0]
			return slices.DeleteFunc(names, func(name string) bool { return name != first && p.isSiteName(name) && !slices.Contains(bylines, name) })
		}
	}
	return nil
}

func (p *page) withoutPublisher(bylines []string) []string {
	return slices.DeleteFunc(bylines, p.isSiteName)
}

// nearStory is the stretch of text in which the story's own byline and date are expected.
func (p *page) nearStory() span {
	near := span{0, 0}
	if len(p.body) > 0 {
		near = span{p.blocks[p.body[0]].text.from - 600, p.blocks[p.body[len(p.body)-1]].text.to + 200}
	}
	if p.headlineBlock >= 0 {
		headline := p.blocks[p.headlineBlock].text
		near = span{headline.from - 120, max(near.to, headline.to+400)}
	}
	return near
}

// isBesideStory is true of an element in a teaser, a comment or a caption, whose names and dates are somebody else's.
func (p *page) isBesideStory(element int) bool {
	for up := element; up != 0 && !p.elements[up].blocks.contains(p.headlineBlock) && up != p.root; up = p.elements[up].parent {
		if p.elements[up].hints&(hintComments|hintCaption|hintNavigation) != 0 || p.isTeaser(up) {
			return true
		}
	}
	return false
}

// markedBylines reads the first element near the story that is marked as a byline, preferring the links in it.
func (p *page) markedBylines() (bylines []string) {
	near, tries := p.nearStory(), 0
	for i := range p.elements {
		e := &p.elements[i]
		if e.hints&hintByline == 0 || !near.contains(e.text.from) || e.text.size() < 3 || e.text.size() > 200 || p.isBesideStory(i) {
			continue
		}
		if tries++; tries > maxBylineTries {
			break
		}
		if p.tag(i) == atom.A {
			e = &p.elements[e.parent]
		}
		for _, l := range p.links[e.links.from:e.links.to] {
			if p.elements[l.element].hints&hintByline != 0 || containsAny(l.href, "author", "autor", "auteur", "profile", "people", "staff", "/by/") {
				bylines = append(bylines, p.elementText(l.element, 200))
			}
		}
		if len(namesIn(bylines)) == 0 {
			first, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(p.textOf(p.elements[i].text)), "By\n"), "\n")
			if bylines = p.partsOf(i); bylines == nil {
				bylines = []string{first}
			}
		}
		if len(namesIn(bylines)) > 0 {
			return bylines
		}
	}
	return nil
}

// partsOf gives the names in an element that sets each in a tag of its own, with only spaces between them.
func (p *page) partsOf(element int) (parts []string) {
	for i := element + 1; i < len(p.elements) && i < element+4*maxAuthors && p.elements[i].parent >= element; i++ {
		isLeaf := i+1 == len(p.elements) || p.elements[i+1].parent != i
		if text := p.elementText(i, maxCredit); isLeaf && looksPersonal(text) {
			parts = append(parts, text)
		}
	}
	if len(parts) < 2 || p.elements[element].blocks.size() > 1 || strings.Join(parts, " ") != withoutBy(p.elementText(element, maxCredit)) {
		return nil
	}
	return parts
}

// spelledBylines looks for a short line like "By Ann Lee" around the start and the end of the story.
func (p *page) spelledBylines() []string {
	for _, i := range p.linesAroundStory() {
		if text := p.blockText(i); len(text) <= maxCredit {
			if byline := spelledByline(text); byline != "" && !p.isBesideStory(p.blocks[i].owner) {
				return []string{byline}
			}
		}
	}
	return nil
}

// nameBesideDate finds a bare name under the headline, on the line before the date or set off from it by a dot or a bar.
// A comma does not count, since places stand before dates in that way.
func (p *page) nameBesideDate() []string {
	if p.headlineBlock < 0 || len(p.body) == 0 {
		return nil
	}
	for i := p.headlineBlock + 1; i < min(p.headlineBlock+4, p.body[0]+2, len(p.blocks)); i++ {
		if !p.isCredit(i) {
			continue
		}
		parts := strings.FieldsFunc(p.blockText(i), func(r rune) bool { return strings.ContainsRune("·•|", r) })
		if before := &p.blocks[i-1]; i-1 > p.headlineBlock && before.kind == paragraph && before.linked == 0 {
			parts = append(parts, p.blockText(i-1))
		}
		for _, part := range parts {
			if part = strings.TrimSpace(part); looksPersonal(part) && !strings.Contains(part, ",") && !p.isSiteName(part) {
				return []string{part}
			}
		}
	}
	return nil
}
