package extract

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/furrow/furrow/plugins/internal/dates"
	"github.com/furrow/furrow/plugins/sdk"
)

const (
	// maxTeaserDates bounds the texts of one listing that are parsed as dates.
	maxTeaserDates = 1000
	// maxDateLine is the most bytes of a teaser's line with its date, author and section.
	maxDateLine = 100
	// leastTitle is the fewest bytes of a story's title that is not set as a heading.
	leastTitle = 20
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

// teaserDates gives the dates that a listing shows for its stories, by their links' hrefs without fragments.
func (p *page) teaserDates(fetched time.Time) map[string]teaserDate {
	shown := p.datesInListing(fetched)
	if len(shown) == 0 {
		return nil
	}
	titles := p.teaserTitles()
	byHref := map[string]teaserDate{}
	for _, date := range shown {
		title := p.titleBeside(date, shown, titles)
		if title == nil {
			continue
		}
		href := withoutFragment(title.href)
		earlier, isDated := byHref[href]
		if isDated && earlier.isUpdate && !date.isUpdate || !isDated && !p.isFrontPageLink(href) {
			byHref[href] = date
		}
	}
	return byHref
}

// isFrontPageLink is true of the link in a masthead, beside which today's date may stand.
func (p *page) isFrontPageLink(href string) bool {
	target, ok := p.locate(href)
	return ok && target.isFrontPage()
}

func withoutFragment(href string) string {
	href, _, _ = strings.Cut(href, "#")
	return href
}

// datesInListing reads the time elements, and the short lines that have none, in the page's order.
func (p *page) datesInListing(fetched time.Time) (shown []teaserDate) {
	add := func(date dates.Date, element, at int, isUpdate bool) {
		isEvent := !fetched.IsZero() && date.Time.Sub(fetched) > 24*time.Hour
		if !date.IsZero() && !isEvent {
			shown = append(shown, teaserDate{date.Time, element, at, isUpdate})
		}
	}
	timed := map[int]bool{}
	for _, i := range p.times[:min(len(p.times), maxTeaserDates)] {
		e := &p.elements[i]
		date := p.firstDate(attr(e.node, "datetime"))
		if !date.IsZero() && e.text.size() > 0 {
			timed[p.blockAt(e.text.from)] = true
		}
		add(date, i, e.text.from, p.isUpdate(i))
	}
	for i := 0; i < len(p.blocks) && len(shown) < 2*maxTeaserDates; i++ {
		if text := p.besideTitle(i); text != "" && !timed[i] {
			add(p.dateInLine(text, fetched), p.blocks[i].owner, p.blocks[i].text.from, false)
		}
	}
	slices.SortStableFunc(shown, func(a, b teaserDate) int { return a.at - b.at })
	return shown
}

// besideTitle gives a line without the title in it, whose dates are what the story is about, or "" for a long line.
func (p *page) besideTitle(block int) string {
	b, text := &p.blocks[block], p.blockText(block)
	if b.size-b.linked > maxDateLine {
		return ""
	}
	if l := p.linkIn(block); l != nil && p.isTitle(l) {
		title := &p.elements[l.element]
		isWholeTeaser := title.blocks.size() > 1
		if !isWholeTeaser || b.kind == heading {
			before := span{b.text.from, max(title.text.from, b.text.from)}
			after := span{min(title.text.to, b.text.to), b.text.to}
			text = p.textOf(before) + p.textOf(after)
		}
	}
	if len(text) > maxDateLine {
		return ""
	}
	return text
}

func (p *page) dateInLine(line string, fetched time.Time) dates.Date {
	if len(line) > 30 && endsLikeSentence(line) && !speaksOfPosting(line) || datesSomethingElse(line) {
		return dates.Date{}
	}
	line, _ = cutUpdate(line)
	date := p.firstDate(line)
	if date.IsZero() && !fetched.IsZero() {
		if age, found := ageIn(line, p.locale); found {
			return dates.Before(fetched, age)
		}
	}
	return date
}

// teaserTitles lists each title once, even if its teaser links to the story several times.
func (p *page) teaserTitles() (titles teaserTitles) {
	for i := range p.links {
		l := &p.links[i]
		if !p.isTitle(l) {
			continue
		}
		list := &titles.plain
		if p.blocks[l.block].kind == heading {
			list = &titles.headings
		}
		if len(*list) == 0 || p.links[(*list)[len(*list)-1]].href != l.href {
			*list = append(*list, i)
		}
	}
	return titles
}

func (p *page) isTitle(l *link) bool {
	if l.block < 0 || l.block >= len(p.blocks) || l.place != sdk.PlaceContent && l.place != sdk.PlaceAside {
		return false
	}
	anchor := p.textOf(p.elements[l.element].text)
	if anchor == "" || len(anchor) < leastTitle && p.blocks[l.block].kind != heading {
		return false
	}
	isLabel := containsAny(l.rel, "author", "tag", "category") ||
		containsAny(l.href, "#comment", "#respond", "/author/", "/tag/", "/category/")
	isDate := len(anchor) < 32 && p.elements[l.element].blocks.size() < 2 && !p.firstDate(anchor).IsZero()
	return !isLabel && !isDate && !strings.HasPrefix(l.href, "#")
}

// titleBeside gives the title in the smallest box around a date that has one, or nil.
func (p *page) titleBeside(date teaserDate, shown []teaserDate, titles teaserTitles) *link {
	for box := date.element; box != 0; box = p.elements[box].parent {
		links := p.elements[box].links
		inBox := within(titles.headings, links)
		if len(inBox) == 0 {
			inBox = within(titles.plain, links)
		}
		switch {
		case len(inBox) == 1:
			return &p.links[inBox[0]]
		case len(inBox) > 1:
			return p.titleInFlatList(date, shown, box, inBox)
		}
	}
	return nil
}

// titleInFlatList gives the title next to a date in a box with several. The first of them shows on which side.
func (p *page) titleInFlatList(date teaserDate, shown []teaserDate, box int, titles []int) *link {
	first, _ := slices.BinarySearchFunc(shown, p.elements[box].text.from, func(d teaserDate, at int) int {
		return cmp.Compare(d.at, at)
	})
	line := p.blockAt(date.at)
	n, isInLine := slices.BinarySearchFunc(titles, line, func(l, line int) int { return p.links[l].block - line })
	if !isInLine && shown[first].at > p.links[titles[0]].at {
		n--
	}
	if n < 0 || n == len(titles) {
		return nil
	}
	title := &p.links[titles[n]]
	hasOwnBox := p.elements[p.elements[p.blocks[title.block].holder].parent].depth > p.elements[box].depth
	if hasOwnBox || max(title.block-line, line-title.block) > flatReach {
		return nil
	}
	return title
}

// within gives the part of a sorted list that lies in a span.
func within(sorted []int, s span) []int {
	from, _ := slices.BinarySearch(sorted, s.from)
	to, _ := slices.BinarySearch(sorted, s.to)
	return sorted[from:to]
}
