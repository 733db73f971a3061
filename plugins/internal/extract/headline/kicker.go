package headline

import (
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// maxHeadingParts bounds the elements inside a heading that are looked at.
const maxHeadingParts = 20

var leadingDate = regexp.MustCompile(`^(?:\d\d?[./]\d\d?[./]20\d\d|20\d\d-\d\d-\d\d) ?[-–—|:] `)

// withoutKicker gives a heading's text without the kicker, date or site's name that shares the heading with it.
func withoutKicker(doc *outline.Outline, block int, t *titles) title {
	whole := doc.Blocks[block].Text
	parts := headingParts(doc, block)
	headline := newTitle(doc.TextOf(whole))
	// The publisher may count all of it as the headline.
	if headline.equals(t.structured) || headline.equals(t.openGraph) && headline.equals(t.window) {
		return headline
	}
	bare := withoutMarkedEnds(doc, whole, parts)
	if bare != whole {
		headline = titleOf(doc, bare)
	}
	best := t.agreement(headline.words)
	consider := func(part title) {
		if agreement := t.agreement(part.words); agreement > max(best, 0.9) {
			headline, best = part, agreement
		}
	}
	for _, i := range parts {
		if best == 1 {
			return headline
		}
		part := doc.Elements[i].Text
		if part.To <= bare.From { // a marked kicker, which some sites declare as the title
			continue
		}
		consider(titleOf(doc, part))
		if part.From == whole.From {
			consider(titleOf(doc, outline.Span{From: part.To, To: whole.To}))
		} else if part.To == whole.To && part.From > bare.From {
			consider(titleOf(doc, outline.Span{From: whole.From, To: part.From}))
		}
	}
	if bar := strings.LastIndex(headline.text, " | "); bar > 0 {
		consider(newTitle(headline.text[:bar]))
	}
	return headline
}

// headingParts lists the elements that hold some of a block's text, but for those that stress a word.
func headingParts(doc *outline.Outline, block int) (parts []int) {
	b := &doc.Blocks[block]
	end := min(b.Holder+maxHeadingParts, len(doc.Elements))
	for i := b.Holder + 1; i < end && doc.Elements[i].Text.From < b.Text.To; i++ {
		text := doc.Elements[i].Text
		isPart := text.Size() > 0 && text != b.Text && text.From >= b.Text.From && text.To <= b.Text.To
		if isPart && doc.Tag(i) != atom.Em && doc.Tag(i) != atom.I {
			parts = append(parts, i)
		}
	}
	return parts
}

// withoutMarkedEnds cuts off the parts at either end whose markup says that they are not the headline.
func withoutMarkedEnds(doc *outline.Outline, text outline.Span, parts []int) outline.Span {
	whole := text
	for _, i := range parts {
		e := &doc.Elements[i]
		isMarked := e.Hints&(hint.Head|hint.Date|hint.Hidden|hint.Byline) != 0 || doc.Tag(i) == atom.Small
		isKicker := textutil.ContainsAny(strings.ToLower(e.Class),
			"overline", "topline", "roofline", "pretitle", "suptitle", "supertitle",
			"surtitre", "antetitulo", "dachzeile")
		isHeadline := textutil.ContainsAny(e.Class, "headline", "title") && !strings.Contains(e.Class, "sub")
		switch {
		case (isMarked || isKicker) && e.Text.From == text.From && e.Text.To < text.To:
			text.From = e.Text.To
		case isMarked && e.Text.To == text.To && e.Text.From > text.From:
			text.To = e.Text.From
		case isHeadline && e.Text.To == text.To && e.Text.From > text.From:
			text.From = e.Text.From
		}
	}
	if text != whole && len(titleOf(doc, text).words) < 2 {
		return whole
	}
	return text
}

// withoutDate drops the date with which lists of news start their titles: "10.03.2026 - Oats are in".
func withoutDate(shown title) title {
	if date := leadingDate.FindString(shown.text); date != "" && len(shown.words) > 5 {
		return newTitle(shown.text[len(date):])
	}
	return shown
}

// titleOf reads a part of a heading, without the marks that set it off from the rest.
func titleOf(doc *outline.Outline, part outline.Span) title {
	return newTitle(strings.Trim(doc.TextOf(part), " :|-–—·•/"))
}
