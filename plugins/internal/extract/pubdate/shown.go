package pubdate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/dates"
	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/credit"
	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// maxStamps bounds the elements that are read as marked dates.
const maxStamps = 12

// openingDate matches the date with which press releases begin: "Leeds, 10 March 2026 – The mill...".
var openingDate = regexp.MustCompile(`^\(?(?:[^\d.:]{2,40}(?:[,(] ?(?:den )?| vom ))?` +
	`(?:\pL{3,10}\.? )?\d[^–—:()]{3,24}20\d\d(?: ?\)|[.:] | ?[-–—|] )`)

// shownDates are those that a reader sees.
type shownDates struct {
	published, modified dates.Date
	// isAtHead says that the date of publishing stands by the headline, before the body.
	isAtHead bool
}

// stamp is a text that may give the story's date.
type stamp struct {
	// original is what it says of publishing, and update what it says of a later change.
	original, update string
	// at is its place in the outline's text.
	at int
	// element is the innermost one around it.
	element int
	doubt   int
}

// shownDates takes the first date of each kind that the stamps give.
func (f *finder) shownDates() (shown shownDates) {
	stamps := stamps(f.doc, f.story)
	for _, parse := range []func(text, locale string) dates.Date{dates.Parse, dates.ParseShort} {
		for _, s := range stamps {
			if s.update != "" && shown.modified.IsZero() {
				shown.modified = f.past(parse(s.update, f.locale))
			}
			if s.original != "" && shown.published.IsZero() {
				shown.published = f.past(parse(s.original, f.locale))
				shown.isAtHead = len(f.story.Body) > 0 && s.at < f.doc.Blocks[f.story.Body[0]].Text.From
			}
		}
		if !shown.published.IsZero() {
			return shown
		}
	}
	opening := func(block int) string { return openingDate.FindString(textutil.Clip(f.doc.BlockText(block), 80)) }
	if len(f.story.Body) > 0 {
		standfirst := min(f.story.HeadlineBlock+1, f.story.Body[0])
		shown.published, shown.isAtHead = f.first(opening(f.story.Body[0]), opening(standfirst)), false
	}
	return shown
}

// dateByAge counts back from the fetch by the first stamp that says how old the story is.
func (f *finder) dateByAge() dates.Date {
	for _, s := range stamps(f.doc, f.story) {
		if age, found := credit.AgeIn(s.original, f.locale); found {
			return dates.Before(f.fetched, age)
		}
	}
	return dates.Date{}
}

// stamps lists the least doubtful first. Among equals the order is: time elements, the short lines around the story,
// elements that are marked as dates, and labelled lines further out.
func stamps(doc *outline.Outline, story *body.Story) (all []stamp) {
	times, marked := markedStamps(doc, story)
	all = times
	if story.HeadlineBlock >= 0 { // a date may share the heading with the headline
		at := doc.Blocks[story.HeadlineBlock].Text.From
		before, after, found := strings.Cut(doc.BlockText(story.HeadlineBlock), story.Headline)
		if found && before+after != "" {
			all = append(all, stamp{original: before + " " + after, at: at,
				element: doc.Blocks[story.HeadlineBlock].Owner})
		}
	}
	for _, i := range story.LinesAround() {
		text := doc.BlockText(i)
		isSentence := len(text) > 60 && textutil.EndsLikeSentence(text) && !credit.StartsWithPosted(text)
		if !isSentence && !credit.DatesSomethingElse(text) && !story.IsBeside(doc.Blocks[i].Owner) {
			all = append(all, lineStamp(doc, i))
		}
	}
	all = append(all, marked...)
	for _, i := range story.LinesFurtherOut() {
		if credit.IsLabelledDate(doc.BlockText(i)) && !story.IsBeside(doc.Blocks[i].Owner) {
			all = append(all, lineStamp(doc, i))
		}
	}
	for i := range all {
		all[i].doubt = doubtOf(doc, story, all[i])
	}
	slices.SortStableFunc(all, func(a, b stamp) int { return a.doubt - b.doubt })
	return all
}

// doubtOf is 0 for a stamp in the byline above the story, 2 for one that may be an event's, and otherwise 1.
func doubtOf(doc *outline.Outline, story *body.Story, s stamp) int {
	block := doc.BlockAt(s.at + 1)
	if block == len(doc.Blocks) {
		return 1
	}
	line := doc.BlockText(block)
	isCredit := len(line) <= credit.MaxLine && (credit.StartsWithPosted(line) || credit.SpelledByline(line) != "")
	if isCredit && story.Head().Contains(s.at) {
		return 0
	}
	if !isCredit && (credit.DatesSomethingElse(line) || story.Has(block)) {
		return 2
	}
	for up := s.element; up != 0 && !story.IsIn(up); up = doc.Elements[up].Parent {
		e := &doc.Elements[up]
		names := e.Class + " " + outline.Attr(e.Node, "itemprop") + " " + outline.Attr(e.Node, "itemtype")
		if !isCredit && namesEvent(names) {
			return 2
		}
	}
	return 1
}

// namesEvent reads classes and microdata. Style sheets have "pointer-events", so the plural does not count.
func namesEvent(names string) bool {
	names = strings.ToLower(names)
	return textutil.ContainsAny(names, "startdate", "dtstart") ||
		strings.Count(names, "event") > strings.Count(names, "events")+strings.Count(names, "prevent")
}

func lineStamp(doc *outline.Outline, block int) stamp {
	original, update := credit.CutUpdate(doc.BlockText(block))
	return stamp{original: original, update: update, at: doc.Blocks[block].Text.From, element: doc.Blocks[block].Owner}
}

// markedStamps reads the elements near the story that hold a date for machines, and those that a class marks as one.
func markedStamps(doc *outline.Outline, story *body.Story) (times, marked []stamp) {
	near := story.Near()
	for i := doc.FirstElementAt(near.From); i < len(doc.Elements) && doc.Elements[i].Text.From < near.To; i++ {
		e := &doc.Elements[i]
		if e.Hints&hint.Date == 0 || e.Text.Size() > credit.MaxLine {
			continue
		}
		machine := cmp.Or(outline.Attr(e.Node, "datetime"), outline.Attr(e.Node, "content"))
		if title := outline.Attr(e.Node, "title"); machine == "" && textutil.ContainsAny(title, "19", "20") {
			machine = title
		}
		list := &marked
		if machine != "" || doc.Tag(i) == atom.Time {
			list = &times
		}
		if len(*list) >= 2*maxStamps || story.IsBeside(i) {
			continue
		}
		for _, text := range []string{machine, doc.ElementText(i, credit.MaxLine)} {
			s := stamp{at: e.Text.From, element: i}
			s.original, s.update = credit.CutUpdate(text)
			if isUpdate(doc, i) {
				s.original, s.update = "", text
			}
			*list = append(*list, s)
		}
	}
	return times, marked
}

// isUpdate goes by the words before an element and by its names.
func isUpdate(doc *outline.Outline, element int) bool {
	e := &doc.Elements[element]
	label := doc.Text[max(e.Text.From-20, 0):e.Text.From]
	label = label[strings.LastIndexAny(label, "0123456789")+1:] + outline.Attr(e.Node, "itemprop")
	if !strings.Contains(e.Class, "published") {
		label += e.Class
	}
	return credit.UpdateLabel(label).Size() > 0
}

const (
	// maxDatedLines bounds the lines with a year that are read far from the story.
	maxDatedLines = 100
	// datelineReach is how many blocks above the headline a date without a label may stand.
	datelineReach = 5
)

// distantDates searches the whole page, for a story that has no date near it. A date counts only if it is in the URL's
// month, stands just above the headline, or is the page's only labelled day.
func (f *finder) distantDates() (published, modified dates.Date) {
	var posted, changed []dates.Date
	tries := 0
	for i := 0; i < len(f.doc.Blocks) && tries < maxDatedLines; i++ {
		text, owner := f.doc.BlockText(i), f.doc.Blocks[i].Owner
		if len(text) > credit.MaxLine || !dates.HasYear(text) {
			continue
		}
		tries++
		date := f.first(text)
		switch {
		case date.IsZero() || f.story.Has(i) || credit.DatesSomethingElse(text) || f.story.IsBeside(owner):
		case credit.UpdateLabel(text).Size() > 0:
			changed = append(changed, date)
		case strings.Contains(f.doc.Location.Path, date.Time.Format("/2006/01/")),
			isAboveHeadline(f.doc, f.story, i) && credit.IsLine(f.doc, f.locale, i):
			return date, dates.Date{}
		case credit.StartsWithPosted(text) || f.doc.Tag(owner) == atom.Time && i > f.story.HeadlineBlock:
			posted = append(posted, date)
		}
	}
	return onlyDay(posted), onlyDay(changed)
}

// isAboveHeadline is true of a line just above the headline and below the menu. A line above the menu is the
// masthead's, and shows today's date.
func isAboveHeadline(doc *outline.Outline, story *body.Story, block int) bool {
	const menuLinks = 3
	return block < story.HeadlineBlock && block >= story.HeadlineBlock-datelineReach &&
		doc.LinksBetween(block, story.HeadlineBlock) < menuLinks && doc.LinksBetween(-1, block) >= menuLinks
}

// onlyDay gives no date for several days, since some are then those of other stories.
func onlyDay(all []dates.Date) dates.Date {
	if len(all) == 0 || slices.ContainsFunc(all, func(date dates.Date) bool { return !isSameDay(date, all[0]) }) {
		return dates.Date{}
	}
	return all[0]
}
