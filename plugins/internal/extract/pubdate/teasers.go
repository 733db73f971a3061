package pubdate

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/furrow/furrow/plugins/internal/dates"
	"github.com/furrow/furrow/plugins/internal/extract/credit"
	"github.com/furrow/furrow/plugins/internal/extract/location"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/sdk"
)

const (
	// maxTeaserDates bounds the texts of one listing that are parsed as dates.
	maxTeaserDates = 1000
	// maxDateLine is the most bytes of a teaser's line with its date, author and section.
	maxDateLine = 100
	// minTitle is the fewest bytes of a story's title that is not set as a heading.
	minTitle = 20
	// flatReach is how many lines may part a date from its title in a list that has no box for each story.
	flatReach = 2
)

// teaserDate is a date on a listing, with the element that shows it and its place in the text.
type teaserDate struct {
	time        time.Time
	element, at int
	// isUpdate marks the date of a change. Many themes mark their only date so.
	isUpdate bool
}

// teaserTitles holds the indexes of the links that look like the titles of stories.
type teaserTitles struct {
	headings, plain []int
}

// OfTeasers gives the dates that a listing shows for its stories, by their links' hrefs without fragments.
func OfTeasers(doc *outline.Outline, locale string, fetched time.Time) map[string]time.Time {
	shown := datesInListing(doc, locale, fetched)
	if len(shown) == 0 {
		return nil
	}
	titles := findTitles(doc, locale)
	byHref, isUpdate := map[string]time.Time{}, map[string]bool{}
	for _, date := range shown {
		title := titleBeside(doc, date, shown, titles)
		if title == nil {
			continue
		}
		href := location.WithoutFragment(title.Href)
		_, isDated := byHref[href]
		if isUpdate[href] && !date.isUpdate || !isDated && !isFrontPageLink(doc, href) {
			byHref[href], isUpdate[href] = date.time, date.isUpdate
		}
	}
	return byHref
}

// isFrontPageLink is true of the link in a masthead, beside which today's date may stand.
func isFrontPageLink(doc *outline.Outline, href string) bool {
	target, ok := doc.Locate(href)
	return ok && target.IsFrontPage()
}

// datesInListing reads the time elements, and the short lines that have none, in the page's order.
func datesInListing(doc *outline.Outline, locale string, fetched time.Time) (shown []teaserDate) {
	add := func(date dates.Date, element, at int, isUpdate bool) {
		if !(reader{locale, fetched}).past(date).IsZero() {
			shown = append(shown, teaserDate{date.Time, element, at, isUpdate})
		}
	}
	timed := map[int]bool{}
	for _, i := range doc.Times[:min(len(doc.Times), maxTeaserDates)] {
		e := &doc.Elements[i]
		date := reader{locale: locale}.first(outline.Attr(e.Node, "datetime"))
		if !date.IsZero() && e.Text.Size() > 0 {
			timed[doc.BlockAt(e.Text.From)] = true
		}
		add(date, i, e.Text.From, isUpdate(doc, i))
	}
	for i := 0; i < len(doc.Blocks) && len(shown) < 2*maxTeaserDates; i++ {
		if text := besideTitle(doc, locale, i); text != "" && !timed[i] {
			add(dateInLine(locale, text, fetched), doc.Blocks[i].Owner, doc.Blocks[i].Text.From, false)
		}
	}
	slices.SortStableFunc(shown, func(a, b teaserDate) int { return a.at - b.at })
	return shown
}

// besideTitle gives a line without the title in it, whose dates are what the story is about, or "" for a long line.
func besideTitle(doc *outline.Outline, locale string, block int) string {
	b, text := &doc.Blocks[block], doc.BlockText(block)
	if b.Size-b.Linked > maxDateLine {
		return ""
	}
	if l := doc.LinkIn(block); l != nil && isTitle(doc, locale, l) {
		title := &doc.Elements[l.Element]
		isWholeTeaser := title.Blocks.Size() > 1
		if !isWholeTeaser || b.Kind == outline.Heading {
			before := outline.Span{From: b.Text.From, To: max(title.Text.From, b.Text.From)}
			after := outline.Span{From: min(title.Text.To, b.Text.To), To: b.Text.To}
			text = doc.TextOf(before) + doc.TextOf(after)
		}
	}
	if len(text) > maxDateLine {
		return ""
	}
	return text
}

func dateInLine(locale string, line string, fetched time.Time) dates.Date {
	if len(line) > 30 && textutil.EndsLikeSentence(line) && !credit.StartsWithPosted(line) ||
		credit.DatesSomethingElse(line) {
		return dates.Date{}
	}
	line, _ = credit.CutUpdate(line)
	date := reader{locale: locale}.first(line)
	if date.IsZero() && !fetched.IsZero() {
		if age, found := credit.AgeIn(line, locale); found {
			return dates.Before(fetched, age)
		}
	}
	return date
}

// findTitles lists each title once, even if its teaser links to the story several times.
func findTitles(doc *outline.Outline, locale string) (titles teaserTitles) {
	for i := range doc.Links {
		l := &doc.Links[i]
		if !isTitle(doc, locale, l) {
			continue
		}
		list := &titles.plain
		if doc.IsHeading(l.Block) {
			list = &titles.headings
		}
		if len(*list) == 0 || doc.Links[(*list)[len(*list)-1]].Href != l.Href {
			*list = append(*list, i)
		}
	}
	return titles
}

func isTitle(doc *outline.Outline, locale string, l *outline.Link) bool {
	if l.Block < 0 || l.Block >= len(doc.Blocks) || l.Place != sdk.PlaceContent && l.Place != sdk.PlaceAside {
		return false
	}
	anchor := doc.TextOf(doc.Elements[l.Element].Text)
	if anchor == "" || len(anchor) < minTitle && !doc.IsHeading(l.Block) {
		return false
	}
	isLabel := textutil.ContainsAny(l.Rel, "author", "tag", "category") ||
		textutil.ContainsAny(l.Href, "#comment", "#respond", "/author/", "/tag/", "/category/")
	isDate := len(anchor) < 32 && doc.Elements[l.Element].Blocks.Size() < 2 &&
		!reader{locale: locale}.first(anchor).IsZero()
	return !isLabel && !isDate && !strings.HasPrefix(l.Href, "#")
}

// titleBeside gives the title in the smallest box around a date that has one, or nil.
func titleBeside(doc *outline.Outline, date teaserDate, shown []teaserDate, titles teaserTitles) *outline.Link {
	for box := date.element; box != 0; box = doc.Elements[box].Parent {
		links := doc.Elements[box].Links
		inBox := within(titles.headings, links)
		if len(inBox) == 0 {
			inBox = within(titles.plain, links)
		}
		switch {
		case len(inBox) == 1:
			return &doc.Links[inBox[0]]
		case len(inBox) > 1:
			return titleInFlatList(doc, date, shown, box, inBox)
		}
	}
	return nil
}

// titleInFlatList gives the title next to a date in a box with several. The first of them shows on which side.
func titleInFlatList(doc *outline.Outline, date teaserDate, shown []teaserDate, box int, titles []int) *outline.Link {
	first, _ := slices.BinarySearchFunc(shown, doc.Elements[box].Text.From, func(d teaserDate, at int) int {
		return cmp.Compare(d.at, at)
	})
	line := doc.BlockAt(date.at)
	n, isInLine := slices.BinarySearchFunc(titles, line, func(l, line int) int { return doc.Links[l].Block - line })
	if !isInLine && shown[first].at > doc.Links[titles[0]].At {
		n--
	}
	if n < 0 || n == len(titles) {
		return nil
	}
	title := &doc.Links[titles[n]]
	hasOwnBox := doc.Elements[doc.Elements[doc.Blocks[title.Block].Holder].Parent].Depth > doc.Elements[box].Depth
	if hasOwnBox || max(title.Block-line, line-title.Block) > flatReach {
		return nil
	}
	return title
}

// within gives the part of a sorted list that lies in a span.
func within(sorted []int, s outline.Span) []int {
	from, _ := slices.BinarySearch(sorted, s.From)
	to, _ := slices.BinarySearch(sorted, s.To)
	return sorted[from:to]
}
