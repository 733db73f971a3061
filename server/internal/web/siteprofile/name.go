package siteprofile

import (
	"regexp"
	"slices"
)

const (
	// keptTitles is how many distinct titles a name is learnt from. It must be in three quarters of them, and in at
	// least leastTitles, so that the label of a series is not taken for it.
	keptTitles  = 12
	leastTitles = 3
)

// separator leaves out the colon, which more often follows a label that belongs to the headline.
var separator = regexp.MustCompile(`\s(?:[-–—·•»«/~]|::)\s|\s?[|｜]\s?`)

// WantsTitles is true while the profile should learn from every page's title. After that a sample is enough.
func (p *Profile) WantsTitles() bool { return len(p.Titles) < keptTitles }

// LearnTitle takes in the text of a page's title element, and reports whether the profile has changed.
func (p *Profile) LearnTitle(title string) bool {
	if title == "" || slices.Contains(p.Titles, title) {
		return false
	}
	p.Titles = withLatest(p.Titles, title, keptTitles)
	counts, best := map[string]int{}, ""
	for _, title := range p.Titles {
		for _, part := range endsOf(title) {
			counts[part]++
			if counts[part] > counts[best] || counts[part] == counts[best] && len(part) > len(best) {
				best = part
			}
		}
	}
	switch {
	case counts[best] >= leastTitles && 4*counts[best] >= 3*len(p.Titles):
		p.Name = best
	case 2*counts[p.Name] < len(p.Titles):
		p.Name = ""
	}
	return true
}

// endsOf lists a title and all that stands before or after one of its separators. A name may contain one itself.
func endsOf(title string) []string {
	ends := []string{title}
	for _, at := range separator.FindAllStringIndex(title, -1) {
		ends = append(ends, title[:at[0]], title[at[1]:])
	}
	slices.Sort(ends)
	return slices.DeleteFunc(slices.Compact(ends), func(end string) bool { return end == "" })
}
