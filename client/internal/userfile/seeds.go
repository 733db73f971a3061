package userfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	opmlRoot = regexp.MustCompile(`(?i)<opml[\s>]`)
	// nextAddress finds where one address runs into the next on a line.
	nextAddress = regexp.MustCompile(`(?i)[,;](https?://)`)
	nextCell    = regexp.MustCompile(`[,;]`)
)

// Seeds reads a list of addresses as text, Markdown, CSV or OPML.
// The warnings say what it passed over or had to choose.
func Seeds(path string) (seeds, warnings []string, err error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, nil, err
	}
	var list addressList
	if opmlRoot.MatchString(text) {
		list.readOPML(text)
	} else {
		list.readLines(linesOf(text), path)
	}
	if list.err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, list.err)
	}
	if len(list.addresses) == 0 {
		return nil, nil, fmt.Errorf(
			"%s holds no address: give one on each line, a CSV file with a column headed URL, or an OPML file", path)
	}
	return list.addresses, list.allWarnings(), nil
}

// readOPML uses the HTML tokenizer, because exported feed lists are often not well-formed XML.
func (l *addressList) readOPML(text string) {
	line := 1
	for tokens := html.NewTokenizer(strings.NewReader(text)); tokens.Next() != html.ErrorToken; {
		tokens.NextIsNotRawText()
		start := line
		line += strings.Count(string(tokens.Raw()), "\n")
		found := map[string]string{}
		for _, attribute := range tokens.Token().Attr {
			found[attribute.Key] = clean(attribute.Val)
		}
		switch seed := cmp.Or(found["xmlurl"], found["htmlurl"], found["url"]); {
		case isAddressInAnyCase(seed):
			l.add(seed)
		case seed != "":
			l.skipped = append(l.skipped, start)
		}
	}
}

func (l *addressList) readLines(lines []string, path string) {
	if delimiter := delimiterOf(lines, path); delimiter != 0 {
		for _, s := range sectionsOf(tableOf(lines, delimiter)) {
			l.readSection(s)
		}
		return
	}
	for i, line := range lines {
		line, _, _ = strings.Cut(strings.ReplaceAll(line, "\t", " "), " #")
		r := row{line: i + 1}
		for _, word := range strings.Fields(nextAddress.ReplaceAllString(line, " $1")) {
			if !isAddress(clean(word)) && !mistyped.MatchString(clean(word)) {
				word = nextCell.ReplaceAllString(word, " ")
			}
			for part := range strings.FieldsSeq(word) {
				r.cells = append(r.cells, clean(part))
			}
		}
		if !r.namesAddresses() || r.filled() > 1 {
			l.take(r, addressesIn(r.cells))
		}
	}
}

// addressesIn takes every URL of a row without headings, or else its bare domains.
func addressesIn(cells []string) []string {
	for i, matches := range []func(string) bool{webAddress.MatchString, isAddress, isAddressInAnyCase} {
		found := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !matches(cell) })
		isSentence := i > 0 && row{cells: cells}.filled() > 2*len(found)+3
		if len(found) > 0 && !isSentence {
			return found
		}
	}
	return nil
}
