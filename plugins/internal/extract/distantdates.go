package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/dates"
)

const (
	// maxDatedLines bounds the lines with a year that are read far from the story.
	maxDatedLines = 100
	// datelineReach is how many blocks above the headline a date without a label may stand.
	datelineReach = 5
)

// distantDates looks through the whole page, for a story that has no date near it. Something has to bear a date out:
// the month in the URL, its place above the headline, or a label that no other day on the page has.
func (p *page) distantDates() (published, modified dates.Date) {
	var posted, changed []dates.Date
	tries := 0
	for i := 0; i < len(p.blocks) && tries < maxDatedLines; i++ {
		text, owner := p.blockText(i), p.blocks[i].owner
		if len(text) > maxCredit || !containsAny(text, "19", "20") {
			continue
		}
		tries++
		date := dates.Parse(text, p.locale)
		_, isInBody := slices.BinarySearch(p.body, i)
		switch {
		case date.IsZero() || isInBody || datesSomethingElse(text) || p.isBesideStory(owner):
		case updateLabel(text).size() > 0:
			changed = append(changed, date)
		case strings.Contains(p.location.path, date.Time.Format("/2006/01/")), p.isAboveHeadline(i) && p.isCredit(i):
			return date, dates.Date{}
		case speaksOfPosting(text) || p.tag(owner) == atom.Time && i > p.headlineBlock:
			posted = append(posted, date)
		}
	}
	return onlyDay(posted), onlyDay(changed)
}

// isAboveHeadline is false of a masthead's line, which shows today's date: a menu stands after that, and none before.
func (p *page) isAboveHeadline(block int) bool {
	const menuLinks = 3
	return block < p.headlineBlock && block >= p.headlineBlock-datelineReach &&
		p.linksBetween(block, p.headlineBlock) < menuLinks && p.linksBetween(-1, block) >= menuLinks
}

// onlyDay gives no date for several days, since some are then those of other stories.
func onlyDay(all []dates.Date) dates.Date {
	if len(all) == 0 || slices.ContainsFunc(all, func(date dates.Date) bool { return !isSameDay(date, all[0]) }) {
		return dates.Date{}
	}
	return all[0]
}
