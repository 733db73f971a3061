package byline

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/credit"
	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// maxBylineTries bounds the elements that are read as bylines.
const maxBylineTries = 20

// shownAuthors takes the names from the first kind of byline that has any. With headOnly it must be above the body.
func (f *finder) shownAuthors(headOnly bool) []string {
	within := f.story.Near()
	if headOnly {
		within = f.story.Head()
	}
	if names := authorsIn(f.meta, markedBylines(f.doc, f.story, within)); len(names) > 0 {
		return names
	}
	lines := slices.DeleteFunc(f.story.LinesAround(), func(i int) bool {
		return headOnly && !within.Contains(f.doc.Blocks[i].Text.From) || f.story.IsBeside(f.doc.Blocks[i].Owner)
	})
	for _, bylines := range []func(lines []int) []string{f.spelledBylines, f.authorLinks} {
		if names := authorsIn(f.meta, bylines(lines)); len(names) > 0 {
			return names
		}
	}
	if headOnly {
		return nil
	}
	return authorsIn(f.meta, f.labelledBylines())
}

// markedBylines reads the first element near the story that is marked as a byline, preferring the links in it.
func markedBylines(doc *outline.Outline, story *body.Story, near outline.Span) []string {
	tries := 0
	for i := doc.FirstElementAt(near.From); i < len(doc.Elements) && doc.Elements[i].Text.From < near.To; i++ {
		e := &doc.Elements[i]
		if e.Text.Size() < 3 || e.Text.Size() > credit.MaxLine || !isMarkedByline(doc, i) || story.IsBeside(i) {
			continue
		}
		if bylines := bylinesIn(doc, i); len(namesIn(bylines)) > 0 {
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
func isMarkedByline(doc *outline.Outline, element int) bool {
	e := &doc.Elements[element]
	if doc.Tag(element) == atom.Address && e.Blocks.Size() > 2 { // a postal one
		return false
	}
	return e.Hints&hint.Byline != 0 || strings.Contains(e.Class, "author") && !strings.Contains(e.Class, "authori")
}

func bylinesIn(doc *outline.Outline, element int) (bylines []string) {
	around := &doc.Elements[element]
	if doc.Tag(element) == atom.A {
		around = &doc.Elements[around.Parent]
	}
	for _, l := range doc.Links[around.Links.From:around.Links.To] {
		if len(bylines) > 0 && strings.Contains(l.Href, "contact") {
			continue
		}
		isMarked := doc.Elements[l.Element].Hints&hint.Byline != 0
		if isMarked || textutil.ContainsAny(l.Href, "author", "autor", "auteur", "profile", "people", "staff", "/by/") {
			bylines = append(bylines, doc.ElementText(l.Element, credit.MaxLine))
		}
	}
	if len(namesIn(bylines)) > 0 {
		return bylines
	}
	if parts := partsOf(doc, element); parts != nil {
		return parts
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(beforeControls(doc, element)), "\n")
	if credit.IsByLabel(first) {
		first, _, _ = strings.Cut(rest, "\n")
	}
	if spelled := credit.SpelledByline(first); spelled != "" {
		return []string{spelled}
	}
	rest = credit.WithoutBy(first)
	if credit.StartsWithPosted(rest) || textutil.HasAnyPrefix(rest, "Date:", "Datum:", "Stand:") {
		return nil
	}
	return []string{first}
}

// beforeControls gives a byline's text up to the first button, time, or link to write or follow that comes after a
// name. A link that goes on with the list, after "and" or a comma, is the next author.
func beforeControls(doc *outline.Outline, byline int) string {
	text := doc.Elements[byline].Text
	for i := byline + 1; i < min(byline+4*MaxAuthors, len(doc.Elements)) && doc.Elements[i].Parent >= byline; i++ {
		e := &doc.Elements[i]
		isContact := textutil.ContainsAny(outline.Attr(e.Node, "href"), "mailto:", "tel:", "contact", "#",
			"twitter.com/", "/x.com/", "facebook.com/", "linkedin.com/", "instagram.com/", "bsky.app/")
		if !isContact && e.Hints&(hint.Clutter|hint.Date) == 0 || e.Hints&hint.Byline != 0 {
			continue
		}
		before := doc.Text[text.From:e.Text.From]
		lastWord := strings.TrimSpace(before[strings.LastIndexByte(strings.TrimSpace(before), ' ')+1:])
		goesOn := strings.HasSuffix(lastWord, ",") || !textutil.StartsUpper(lastWord) || credit.IsByLabel(lastWord)
		if !goesOn && slices.ContainsFunc(namesIn([]string{before}), credit.LooksPersonal) {
			return before
		}
	}
	return doc.TextOf(text)
}

// partsOf gives the names in an element that sets each in a tag of its own, with only spaces between them.
func partsOf(doc *outline.Outline, element int) (parts []string) {
	for i := element + 1; i < len(doc.Elements) && i < element+4*MaxAuthors && doc.Elements[i].Parent >= element; i++ {
		isLeaf := i+1 == len(doc.Elements) || doc.Elements[i+1].Parent != i
		if text := doc.ElementText(i, credit.MaxLine); isLeaf && credit.LooksPersonal(text) {
			parts = append(parts, text)
		}
	}
	if len(parts) < 2 || doc.Elements[element].Blocks.Size() > 1 ||
		strings.Join(parts, " ") != credit.WithoutBy(doc.ElementText(element, credit.MaxLine)) {
		return nil
	}
	return parts
}

// spelledBylines looks for a short line like "By Ann Lee" around the start and the end of the story.
func (f *finder) spelledBylines(lines []int) []string {
	for _, i := range lines {
		if byline := spelledAt(f.doc, f.locale, i); byline != "" {
			return []string{byline}
		}
	}
	return nil
}

// spelledAt also reads a name on the line after a bare "Author:".
func spelledAt(doc *outline.Outline, locale string, block int) string {
	text := doc.BlockText(block)
	if credit.IsByLabel(text) && block+1 < len(doc.Blocks) && doc.Blocks[block+1].Text.Size() <= credit.MaxLine {
		text += " " + doc.BlockText(block+1)
	}
	if byline := credit.SpelledByline(text); byline != "" {
		return byline
	}
	// The byline may follow a date or a section on its line.
	if textutil.ContainsAny(text, " - ", " – ", " / ") && credit.IsLine(doc, locale, block) {
		text = strings.NewReplacer(" - ", "|", " – ", "|", " / ", "|").Replace(text)
	}
	if strings.ContainsFunc(text, isCreditSeparator) && !textutil.EndsLikeSentence(text) {
		for part := range strings.FieldsFuncSeq(text, isCreditSeparator) {
			if byline := credit.SpelledByline(strings.TrimSpace(part)); byline != "" {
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
func (f *finder) labelledBylines() []string {
	for _, i := range f.story.LinesFurtherOut() {
		text := f.doc.BlockText(i)
		label, _, hasColon := strings.Cut(text, ":")
		isLabelled := credit.StartsWithPosted(text) || hasColon && credit.IsByLabel(label)
		if isLabelled && spelledAt(f.doc, f.locale, i) != "" && !f.story.IsBeside(f.doc.Blocks[i].Owner) {
			return []string{spelledAt(f.doc, f.locale, i)}
		}
	}
	return nil
}

// authorLinks reads the links to authors' pages in the first line around the story that has any.
func (f *finder) authorLinks(lines []int) (bylines []string) {
	for _, i := range lines {
		b := &f.doc.Blocks[i]
		links := f.doc.Elements[b.Holder].Links
		if b.Linked == 0 || links.Size() > MaxAuthors {
			continue
		}
		for _, l := range f.doc.Links[links.From:links.To] {
			if l.Block == i && outline.LeadsToAuthor(&l) {
				bylines = append(bylines, f.doc.ElementText(l.Element, credit.MaxLine))
			}
		}
		if len(bylines) > 0 {
			break
		}
	}
	return bylines
}

// nameBesideDate finds a bare name under the headline: on the line before the date, or set off by a dot or a bar.
// A comma does not count, since places stand before dates in that way.
func (f *finder) nameBesideDate() []string {
	if f.story.HeadlineBlock < 0 || len(f.story.Body) == 0 {
		return nil
	}
	for i := f.story.HeadlineBlock + 1; i < min(f.story.HeadlineBlock+4, f.story.Body[0]+2, len(f.doc.Blocks)); i++ {
		if !credit.IsLine(f.doc, f.locale, i) {
			continue
		}
		parts := strings.FieldsFunc(f.doc.BlockText(i), isCreditSeparator)
		before := &f.doc.Blocks[i-1]
		if i-1 > f.story.HeadlineBlock && before.Kind == outline.Paragraph && before.Linked == 0 {
			parts = append(parts, f.doc.BlockText(i-1))
		}
		for _, part := range parts {
			part = strings.TrimSpace(part)
			if credit.LooksPersonal(part) && !strings.Contains(part, ",") && !f.meta.Site.IsName(part) {
				return []string{part}
			}
		}
	}
	return nil
}
