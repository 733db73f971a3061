package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// maxBylineTries bounds the elements that are read as bylines.
const maxBylineTries = 20

// shownAuthors takes the names from the first kind of byline that has any. With headOnly it must be above the body.
func (p *page) shownAuthors(headOnly bool) []string {
	within := p.nearStory()
	if headOnly {
		within = p.storyHead()
	}
	if names := p.authorsIn(p.markedBylines(within)); len(names) > 0 {
		return names
	}
	lines := slices.DeleteFunc(p.linesAroundStory(), func(i int) bool {
		return headOnly && !within.contains(p.blocks[i].text.from) || p.isBesideStory(p.blocks[i].owner)
	})
	for _, bylines := range []func(lines []int) []string{p.spelledBylines, p.authorLinks} {
		if names := p.authorsIn(bylines(lines)); len(names) > 0 {
			return names
		}
	}
	if headOnly {
		return nil
	}
	return p.authorsIn(p.labelledBylines())
}

// markedBylines reads the first element near the story that is marked as a byline, preferring the links in it.
func (p *page) markedBylines(near span) []string {
	tries := 0
	for i := p.firstElementAt(near.from); i < len(p.elements) && p.elements[i].text.from < near.to; i++ {
		e := &p.elements[i]
		if e.text.size() < 3 || e.text.size() > maxCredit || !p.isMarkedByline(i) || p.isBesideStory(i) {
			continue
		}
		if bylines := p.bylinesIn(i); len(namesIn(bylines)) > 0 {
			return bylines
		}
		tries++
		if tries == maxBylineTries {
			break
		}
	}
	return nil
}

// isMarkedByline also reads the class names that hints pass over, such as "authorname" and "field--name-author".
func (p *page) isMarkedByline(element int) bool {
	e := &p.elements[element]
	if p.tag(element) == atom.Address && e.blocks.size() > 2 { // a postal one
		return false
	}
	return e.hints&hintByline != 0 || strings.Contains(e.class, "author") && !strings.Contains(e.class, "authori")
}

func (p *page) bylinesIn(element int) (bylines []string) {
	around := &p.elements[element]
	if p.tag(element) == atom.A {
		around = &p.elements[around.parent]
	}
	for _, l := range p.links[around.links.from:around.links.to] {
		isMarked := p.elements[l.element].hints&hintByline != 0
		if isMarked || containsAny(l.href, "author", "autor", "auteur", "profile", "people", "staff", "/by/") {
			bylines = append(bylines, p.elementText(l.element, maxCredit))
		}
	}
	if len(namesIn(bylines)) > 0 {
		return bylines
	}
	if parts := p.partsOf(element); parts != nil {
		return parts
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(p.textOf(p.elements[element].text)), "\n")
	if isByLabel(first) {
		first, _, _ = strings.Cut(rest, "\n")
	}
	if spelled := spelledByline(first); spelled != "" {
		return []string{spelled}
	}
	if rest := withoutBy(first); speaksOfPosting(rest) || hasAnyPrefix(rest, "Date:", "Datum:", "Stand:") {
		return nil
	}
	return []string{first}
}

// partsOf gives the names in an element that sets each in a tag of its own, with only spaces between them.
func (p *page) partsOf(element int) (parts []string) {
	for i := element + 1; i < len(p.elements) && i < element+4*maxAuthors && p.elements[i].parent >= element; i++ {
		isLeaf := i+1 == len(p.elements) || p.elements[i+1].parent != i
		if text := p.elementText(i, maxCredit); isLeaf && looksPersonal(text) {
			parts = append(parts, text)
		}
	}
	if len(parts) < 2 || p.elements[element].blocks.size() > 1 ||
		strings.Join(parts, " ") != withoutBy(p.elementText(element, maxCredit)) {
		return nil
	}
	return parts
}

// spelledBylines looks for a short line like "By Ann Lee" around the start and the end of the story.
func (p *page) spelledBylines(lines []int) []string {
	for _, i := range lines {
		if byline := p.spelledAt(i); byline != "" {
			return []string{byline}
		}
	}
	return nil
}

// spelledAt also reads a name on the line after a bare "Author:".
func (p *page) spelledAt(block int) string {
	text := p.blockText(block)
	if isByLabel(text) && block+1 < len(p.blocks) && p.blocks[block+1].text.size() <= maxCredit {
		text += " " + p.blockText(block+1)
	}
	if byline := spelledByline(text); byline != "" {
		return byline
	}
	// The byline may follow a date or a section on its line.
	if containsAny(text, " - ", " – ", " / ") && p.isCredit(block) {
		text = strings.NewReplacer(" - ", "|", " – ", "|", " / ", "|").Replace(text)
	}
	if strings.ContainsFunc(text, isCreditSeparator) && !endsLikeSentence(text) {
		for part := range strings.FieldsFuncSeq(text, isCreditSeparator) {
			if byline := spelledByline(strings.TrimSpace(part)); byline != "" {
				return byline
			}
		}
	}
	return ""
}

func isCreditSeparator(r rune) bool {
	return strings.ContainsRune("·•⋅∙●|", r)
}

// labelledBylines looks further out, for a line like "Author: Ann Lee" or "Posted by Ann Lee".
func (p *page) labelledBylines() []string {
	for _, i := range p.linesFurtherOut() {
		text := p.blockText(i)
		label, _, hasColon := strings.Cut(text, ":")
		isLabelled := speaksOfPosting(text) || hasColon && isByLabel(label)
		if isLabelled && p.spelledAt(i) != "" && !p.isBesideStory(p.blocks[i].owner) {
			return []string{p.spelledAt(i)}
		}
	}
	return nil
}

// authorLinks reads the links to authors' pages in the first line around the story that has any.
func (p *page) authorLinks(lines []int) (bylines []string) {
	for _, i := range lines {
		b := &p.blocks[i]
		links := p.elements[b.holder].links
		if b.linked == 0 || links.size() > maxAuthors {
			continue
		}
		for _, l := range p.links[links.from:links.to] {
			if l.block == i && leadsToAuthor(&l) {
				bylines = append(bylines, p.elementText(l.element, maxCredit))
			}
		}
		if len(bylines) > 0 {
			break
		}
	}
	return bylines
}

func leadsToAuthor(l *link) bool {
	return containsAny(l.href, "/author/", "/authors/", "/autor/", "/autoren/", "/auteur/", "/autore/", "?author=")
}

// nameBesideDate finds a bare name under the headline: on the line before the date, or set off by a dot or a bar.
// A comma does not count, since places stand before dates in that way.
func (p *page) nameBesideDate() []string {
	if p.headlineBlock < 0 || len(p.body) == 0 {
		return nil
	}
	for i := p.headlineBlock + 1; i < min(p.headlineBlock+4, p.body[0]+2, len(p.blocks)); i++ {
		if !p.isCredit(i) {
			continue
		}
		parts := strings.FieldsFunc(p.blockText(i), isCreditSeparator)
		if before := &p.blocks[i-1]; i-1 > p.headlineBlock && before.kind == paragraph && before.linked == 0 {
			parts = append(parts, p.blockText(i-1))
		}
		for _, part := range parts {
			part = strings.TrimSpace(part)
			if looksPersonal(part) && !strings.Contains(part, ",") && !p.isSiteName(part) {
				return []string{part}
			}
		}
	}
	return nil
}
