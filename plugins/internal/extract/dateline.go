package extract

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/dates"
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
}

// shownDates takes the first date of each kind that the stamps give.
func (p *page) shownDates() (shown shownDates) {
	stamps := p.stamps()
	for _, parse := range []func(text, locale string) dates.Date{dates.Parse, dates.ParseShort} {
		for _, s := range stamps {
			if s.update != "" && shown.modified.IsZero() {
				shown.modified = parse(s.update, p.locale)
			}
			if s.original != "" && shown.published.IsZero() {
				shown.published = parse(s.original, p.locale)
				shown.isAtHead = len(p.body) > 0 && s.at < p.blocks[p.body[0]].text.from
			}
		}
		if !shown.published.IsZero() {
			return shown
		}
	}
	opening := func(block int) string { return openingDate.FindString(clip(p.blockText(block), 80)) }
	if len(p.body) > 0 {
		standfirst := min(p.headlineBlock+1, p.body[0])
		shown.published, shown.isAtHead = p.firstDate(opening(p.body[0]), opening(standfirst)), false
	}
	return shown
}

// dateByAge counts back from the fetch by the first stamp that says how old the story is.
func (p *page) dateByAge(fetched time.Time) dates.Date {
	for _, s := range p.stamps() {
		if age, found := ageIn(s.original, p.locale); found {
			return dates.Before(fetched, age)
		}
	}
	return dates.Date{}
}

// ageIn passes over sentences, in which something else was three days ago.
func ageIn(line, locale string) (age time.Duration, found bool) {
	if endsLikeSentence(line) && !speaksOfPosting(line) && len(line) > 16 {
		return 0, false
	}
	if label := publishingLabel(line); label.size() > 0 {
		if labelled, isAge := dates.Age(strings.TrimLeft(line[label.to:], ": "), locale); isAge {
			return labelled, true
		}
	}
	return dates.Age(line, locale)
}

// stamps lists the likeliest first: time elements, the short lines around the story, elements that
// are marked as dates, and last labelled lines further out.
func (p *page) stamps() (all []stamp) {
	times, marked := p.markedStamps()
	all = times
	if p.headlineBlock >= 0 { // a date may share the heading with the headline
		at := p.blocks[p.headlineBlock].text.from
		if before, after, found := strings.Cut(p.blockText(p.headlineBlock), p.headline); found && before+after != "" {
			all = append(all, stamp{original: before + " " + after, at: at})
		}
	}
	for _, i := range p.linesAroundStory() {
		text := p.blockText(i)
		isSentence := len(text) > 60 && endsLikeSentence(text) && !speaksOfPosting(text)
		if !isSentence && !datesSomethingElse(text) && !p.isBesideStory(p.blocks[i].owner) {
			all = append(all, p.lineStamp(i))
		}
	}
	all = append(all, marked...)
	for _, i := range p.linesFurtherOut() {
		if isLabelledDate(p.blockText(i)) && !p.isBesideStory(p.blocks[i].owner) {
			all = append(all, p.lineStamp(i))
		}
	}
	return all
}

func (p *page) lineStamp(block int) stamp {
	original, update := cutUpdate(p.blockText(block))
	return stamp{original: original, update: update, at: p.blocks[block].text.from}
}

// markedStamps reads the elements near the story that hold a date for machines, and those that a class marks as one.
func (p *page) markedStamps() (times, marked []stamp) {
	near := p.nearStory()
	for i := p.firstElementAt(near.from); i < len(p.elements) && p.elements[i].text.from < near.to; i++ {
		e := &p.elements[i]
		if e.hints&hintDate == 0 || e.text.size() > maxCredit {
			continue
		}
		machine := cmp.Or(attr(e.node, "datetime"), attr(e.node, "content"))
		if title := attr(e.node, "title"); machine == "" && containsAny(title, "19", "20") {
			machine = title
		}
		list := &marked
		if machine != "" || p.tag(i) == atom.Time {
			list = &times
		}
		if len(*list) >= 2*maxStamps || p.isBesideStory(i) {
			continue
		}
		for _, text := range []string{machine, p.elementText(i, maxCredit)} {
			s := stamp{at: e.text.from}
			s.original, s.update = cutUpdate(text)
			if p.isUpdate(i) {
				s.original, s.update = "", text
			}
			*list = append(*list, s)
		}
	}
	return times, marked
}

// isUpdate goes by the words before an element and by its names.
func (p *page) isUpdate(element int) bool {
	e := &p.elements[element]
	label := p.text[max(e.text.from-20, 0):e.text.from]
	label = label[strings.LastIndexAny(label, "0123456789")+1:] + attr(e.node, "itemprop")
	if !strings.Contains(e.class, "published") {
		label += e.class
	}
	return updateLabel(label).size() > 0
}
