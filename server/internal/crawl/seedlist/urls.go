package seedlist

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	webURL  = regexp.MustCompile(`(?i)^(?:(?:feed:)?https?|feed)://[^\s/]`)
	bareURL = regexp.MustCompile(
		`^(?:[\pL\d][\pL\d_-]*\.)+(?:\p{Ll}{2,}|\p{Lu}{2,}|\p{Lo}{2,}|xn--[a-z\d-]+)\.?(?::\d+)?(?:[/?]\S*)?$|` +
			`^(?:localhost|\d+\.\d+\.\d+\.\d+)(?::\d+)?(?:/\S*)?$`)
	mistyped   = regexp.MustCompile(`(?i)^(?:\w+:/|https?[:/]|www\.)`)
	feedScheme = regexp.MustCompile(`(?i)^feed:(?:(?://)?(https?):?)?//`)
)

func isURL(cell string) bool {
	return webURL.MatchString(cell) || bareURL.MatchString(cell)
}

// isURLInAnyCase also takes "Farm.Test", which elsewhere than in a URL's place is more often a name.
func isURLInAnyCase(cell string) bool {
	return isURL(strings.ToLower(cell))
}

// reader gathers a file's URLs, and what its user should know of the rest.
type reader struct {
	sites    []Site
	labeller *labeller
	// skipped and slipped hold the numbers of lines: without a URL, and with more cells than the heading.
	skipped, slipped []int
	warnings         []string
	err              error
}

func (l *reader) add(url string) {
	if match := feedScheme.FindStringSubmatch(url); match != nil {
		url = cmp.Or(match[1], "http") + "://" + url[len(match[0]):]
	}
	l.sites = append(l.sites, Site{URL: url})
}

// label gives the last few sites the labels that a row makes.
func (l *reader) label(last int, headings, values []string) {
	labels := l.labeller.labels(headings, values)
	for i := len(l.sites) - last; i < len(l.sites); i++ {
		l.sites[i].Labels = labels
	}
}

// take adds what was found in a row. Only a title may go without a URL and without a word.
func (l *reader) take(r row, found []string) {
	for _, url := range found {
		l.add(url)
	}
	text := strings.Join(r.cells, "")
	if len(found) > 0 || !strings.ContainsFunc(text, unicode.IsLetter) {
		return
	}
	wrong := slices.IndexFunc(r.cells, func(cell string) bool { return mistyped.MatchString(cell) && !isURL(cell) })
	switch {
	case wrong >= 0:
		l.err = cmp.Or(l.err, fmt.Errorf("line %d: %.100q is no URL: write it like https://example.com/news",
			r.line, r.cells[wrong]))
	case len(l.sites) > 0 || strings.Contains(text, "://") || slices.ContainsFunc(r.cells, isURLInAnyCase):
		l.skipped = append(l.skipped, r.line)
	}
}

// readSection takes each row's URL from the most plainly headed column that has one.
func (l *reader) readSection(s section) {
	columns := s.columns()
	if len(columns) == 0 {
		for _, r := range s.rows {
			l.take(r, urlsIn(r.cells))
		}
		return
	}
	rivals := map[int]bool{}
	// A gap is filled from another column of URLs, but not from one of notes.
	usable := slices.DeleteFunc(slices.Clone(columns), func(i int) bool {
		return i != columns[0] && rankOf(s.heading.cells[i]) < plain
	})
	for _, r := range s.rows {
		held := slices.DeleteFunc(slices.Clone(columns), func(i int) bool {
			return i >= len(r.cells) || !isURLInAnyCase(r.cells[i])
		})
		var found []string
		if len(held) > 0 && slices.Contains(usable, held[0]) {
			found = r.cells[held[0] : held[0]+1]
		}
		switch all := urlsIn(r.cells); {
		case r.filled() == 1, !s.fits(r) && len(all) == 1:
			found = all
		case !s.fits(r) && len(all) > 1:
			l.slipped = append(l.slipped, r.line)
		case len(held) > 1 && isURL(r.cells[held[1]]):
			rivals[held[1]] = true
		}
		l.take(r, found)
		if s.fits(r) && len(found) > 0 {
			l.label(len(found), s.heading.cells, r.valuesBeside(found))
		}
	}
	rival := slices.IndexFunc(columns, func(i int) bool { return rivals[i] })
	if rival < 0 {
		return
	}
	taken, other := s.heading.cells[columns[0]], s.heading.cells[columns[rival]]
	if rankOf(taken) < explicit || rankOf(other) == explicit {
		l.warnings = append(l.warnings, fmt.Sprintf(
			"took the URLs in the column %.40q, not those in %.40q: to choose, head one column URL", taken, other))
	}
}

func (l *reader) allWarnings() []string {
	const most = 5
	warnings := slices.Compact(l.warnings)
	warnings = warnings[:min(len(warnings), most)]
	if len(l.slipped) > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"line %d has more cells than the heading, so the wrong one may be taken: quote any cell with a comma",
			l.slipped[0]))
	}
	if len(l.skipped) > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"skipped %d of its lines for holding no URL, the first being line %d",
			len(l.skipped), l.skipped[0]))
	}
	return warnings
}
