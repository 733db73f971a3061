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
	webAddress  = regexp.MustCompile(`(?i)^(?:(?:feed:)?https?|feed)://[^\s/]`)
	bareAddress = regexp.MustCompile(
		`^(?:[\pL\d][\pL\d_-]*\.)+(?:\p{Ll}{2,}|\p{Lu}{2,}|\p{Lo}{2,}|xn--[a-z\d-]+)\.?(?::\d+)?(?:[/?]\S*)?$|` +
			`^(?:localhost|\d+\.\d+\.\d+\.\d+)(?::\d+)?(?:/\S*)?$`)
	mistyped   = regexp.MustCompile(`(?i)^(?:\w+:/|https?[:/]|www\.)`)
	feedScheme = regexp.MustCompile(`(?i)^feed:(?:(?://)?(https?):?)?//`)
)

func isAddress(cell string) bool {
	return webAddress.MatchString(cell) || bareAddress.MatchString(cell)
}

// isAddressInAnyCase also takes "Farm.Test", which elsewhere than in an address's place is more often a name.
func isAddressInAnyCase(cell string) bool {
	return isAddress(strings.ToLower(cell))
}

// addressList gathers a file's addresses, and what its user should know of the rest.
type addressList struct {
	addresses []string
	// labels go by the index of their address. labelsCut is true if any were over a limit.
	labels    map[int]map[string]string
	labelsCut bool
	// skipped and slipped hold the numbers of lines: without an address, and with more cells than the heading.
	skipped, slipped []int
	warnings         []string
	err              error
}

func (l *addressList) add(address string) {
	if match := feedScheme.FindStringSubmatch(address); match != nil {
		address = cmp.Or(match[1], "http") + "://" + address[len(match[0]):]
	}
	l.addresses = append(l.addresses, address)
}

// take adds what was found in a row. Only a title may go without an address and without a word.
func (l *addressList) take(r row, found []string) {
	for _, address := range found {
		l.add(address)
	}
	text := strings.Join(r.cells, "")
	if len(found) > 0 || !strings.ContainsFunc(text, unicode.IsLetter) {
		return
	}
	wrong := slices.IndexFunc(r.cells, func(cell string) bool { return mistyped.MatchString(cell) && !isAddress(cell) })
	switch {
	case wrong >= 0:
		l.err = cmp.Or(l.err, fmt.Errorf("line %d: %.100q is no URL: write it like https://example.com/news",
			r.line, r.cells[wrong]))
	case len(l.addresses) > 0 || strings.Contains(text, "://") || slices.ContainsFunc(r.cells, isAddressInAnyCase):
		l.skipped = append(l.skipped, r.line)
	}
}

// readSection takes each row's address from the most plainly headed column that has one.
func (l *addressList) readSection(s section) {
	columns := s.columns()
	if len(columns) == 0 {
		for _, r := range s.rows {
			l.take(r, addressesIn(r.cells))
		}
		return
	}
	rivals := map[int]bool{}
	// A gap is filled from another column of addresses, but not from one of notes.
	usable := slices.DeleteFunc(slices.Clone(columns), func(i int) bool {
		return i != columns[0] && rankOf(s.heading.cells[i]) < plain
	})
	for _, r := range s.rows {
		held := slices.DeleteFunc(slices.Clone(columns), func(i int) bool {
			return i >= len(r.cells) || !isAddressInAnyCase(r.cells[i])
		})
		var found []string
		if len(held) > 0 && slices.Contains(usable, held[0]) {
			found = r.cells[held[0] : held[0]+1]
		}
		switch all := addressesIn(r.cells); {
		case r.filled() == 1, !s.fits(r) && len(all) == 1:
			found = all
		case !s.fits(r) && len(all) > 1:
			l.slipped = append(l.slipped, r.line)
		case len(held) > 1 && isAddress(r.cells[held[1]]):
			rivals[held[1]] = true
		}
		l.take(r, found)
		if s.fits(r) && len(found) > 0 {
			l.label(len(l.addresses)-len(found), s.heading.cells, without(r.cells, found))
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

func (l *addressList) allWarnings() []string {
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
