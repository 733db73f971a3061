package seedlist

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	bullet = regexp.MustCompile(`^(?:[-*+•]|\d+[.)])\s+`)
	// cellEnd parts the domains of a line from each other, and from a label or a note.
	cellEnd    = regexp.MustCompile(`[,;|\t]|:\s`)
	dottedName = regexp.MustCompile(`\pL\.\pL\pL`)
)

// readBlocklist reads domains on lines or in a table's column, or a hosts file.
func (l *reader) readBlocklist(lines []string, path string) {
	sections := headedSections(lines, path)
	for _, s := range sections {
		l.readSection(s)
	}
	if sections != nil {
		return
	}
	for i, line := range lines {
		if !isComment(line) {
			l.readBlockLine(i+1, line)
		}
	}
}

// headedSections gives nil unless the lines are a table with a heading for its domains.
func headedSections(lines []string, path string) []section {
	delimiter := delimiterOf(lines, path)
	if delimiter == 0 {
		return nil
	}
	rows := tableOf(lines, delimiter)
	for _, r := range rows {
		for i, cell := range r.cells {
			r.cells[i] = withoutWildcard(cell)
		}
	}
	sections := sectionsOf(rows)
	isHeaded := func(s section) bool { return s.heading.filled() > 1 && s.heading.namesURLs() }
	if !slices.ContainsFunc(sections, isHeaded) {
		return nil
	}
	return sections
}

func withoutWildcard(word string) string {
	return strings.TrimSuffix(strings.TrimLeft(clean(word), "*.|"), "^")
}

func (l *reader) readBlockLine(number int, line string) {
	line, _, _ = strings.Cut(line, "#")
	line = bullet.ReplaceAllString(clean(line), "")
	words := strings.Fields(line)
	if len(words) == 0 || line[0] == '!' || line[0] == ';' {
		return
	}
	if isHostsLine(words) {
		for _, name := range slices.DeleteFunc(words[1:], isLocalName) {
			name = withoutWildcard(name)
			if !isURLInAnyCase(name) {
				break
			}
			l.add(name)
		}
		return
	}
	found, unsure := domainsBeforeNote(line)
	if unsure {
		l.warnings = append(l.warnings, fmt.Sprintf(
			"line %d: took %.100s for a domain to block, not for a part of the note: start a note with #",
			number, found[len(found)-1]))
	}
	if len(found) == 0 && len(words) == 1 && len(l.sites) > 0 && strings.ContainsFunc(line, unicode.IsLetter) {
		l.err = cmp.Or(l.err, fmt.Errorf("line %d: %.100q is no domain: write it like example.com", number, line))
	}
	if len(found) == 0 && len(l.sites) == 0 && dottedName.MatchString(line) {
		l.skipped = append(l.skipped, number)
		return
	}
	l.take(row{line: number, cells: words}, found)
}

// isLocalName is true of a hosts file's own entries.
func isLocalName(name string) bool {
	return name == "localhost" || name == "localhost.localdomain" || name == "0.0.0.0"
}

// isHostsLine is false of an address that is itself to be blocked, with a note after it.
func isHostsLine(words []string) bool {
	address, err := netip.ParseAddr(words[0])
	return err == nil && len(words) > 1 &&
		(!address.IsGlobalUnicast() || address.IsPrivate() || isURLInAnyCase(words[1]))
}

// domainsBeforeNote takes the domains that a line starts with, or that stand alone after a label.
// unsure means that the last of them may be the first word of the note.
func domainsBeforeNote(line string) (domains []string, unsure bool) {
	for i, cell := range cellEnd.Split(strings.TrimPrefix(line, "||"), -1) {
		words := strings.Fields(cell)
		for j := range words {
			words[j] = withoutWildcard(words[j])
		}
		note := slices.IndexFunc(words, func(word string) bool { return !isURLInAnyCase(word) })
		switch {
		case note < 0:
			domains = append(domains, words...)
		case i == 0 && note > 0:
			return words[:note], note > 1
		case len(domains) > 0:
			return domains, false
		}
	}
	return domains, false
}
