package userfile

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	webAddress  = regexp.MustCompile(`(?i)^https?://[^\s/]`)
	bareAddress = regexp.MustCompile(`^(?:[\pL\d][\pL\d_-]*\.)+(?:\p{Ll}{2,}|\p{Lu}{2,}|\p{Lo}{2,}|xn--[a-z\d-]+)\.?(?::\d+)?(?:[/?]\S*)?$|^(?:localhost|\d+\.\d+\.\d+\.\d+)(?::\d+)?(?:/\S*)?$`)
	mistyped    = regexp.MustCompile(`(?i)^(?:\w+:/|https?[:/]|www\.)`)
	// nextAddress finds where one address runs into the next on a line.
	nextAddress = regexp.MustCompile(`(?i)[,;](https?://)`)
)

// Seeds reads a list of addresses as text, CSV or OPML. It also returns the
// numbers of the lines below the first address that it passed over for having none.
func Seeds(path string) (seeds []string, skipped []int, err error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, nil, err
	}
	if strings.Contains(strings.ToLower(text[:min(len(text), 2000)]), "<opml") {
		seeds = seedsInOPML(text)
	} else if seeds, skipped, err = seedsInRows(rowsOf(text, strings.HasSuffix(strings.ToLower(path), "sv"))); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(seeds) == 0 {
		return nil, nil, fmt.Errorf("%s holds no address: give one on each line, a CSV file or an OPML file", path)
	}
	return seeds, skipped, nil
}

// seedsInOPML uses the HTML tokenizer, because exported feed lists are often not well-formed XML.
func seedsInOPML(text string) (seeds []string) {
	for tokens := html.NewTokenizer(strings.NewReader(text)); tokens.Next() != html.ErrorToken; {
		tokens.NextIsNotRawText()
		found := map[string]string{}
		for _, attribute := range tokens.Token().Attr {
			found[attribute.Key] = strings.TrimSpace(attribute.Val)
		}
		if seed := cmp.Or(found["xmlurl"], found["htmlurl"], found["url"]); seed != "" {
			seeds = append(seeds, strings.Replace(seed, "feed://", "http://", 1))
		}
	}
	return seeds
}

type row struct {
	line  int
	cells []string
}

// rowsOf cuts a table at its delimiter, and a plain list at its spaces.
func rowsOf(text string, namedAsTable bool) (rows []row) {
	var lines []string
	for line := range strings.Lines(text) {
		if trimmed := clean(line); strings.HasPrefix(trimmed, "#") && !strings.ContainsAny(trimmed[1:min(2, len(trimmed))], ",;\t") || strings.HasPrefix(trimmed, "// ") {
			line = "\n"
		}
		lines = append(lines, line)
	}
	if delimiter := delimiterOf(lines, namedAsTable); delimiter != 0 {
		table := csv.NewReader(strings.NewReader(strings.Join(lines, "")))
		table.Comma, table.LazyQuotes, table.FieldsPerRecord, table.TrimLeadingSpace = delimiter, true, -1, delimiter != '\t'
		for cells, err := table.Read(); err == nil; cells, err = table.Read() {
			line, _ := table.FieldPos(0)
			rows = append(rows, row{line, cells})
		}
		return rows
	}
	for i, line := range lines {
		line, _, _ = strings.Cut(strings.ReplaceAll(line, "\t", " "), " #")
		rows = append(rows, row{i + 1, strings.Fields(nextAddress.ReplaceAllString(line, " $1"))})
	}
	return rows
}

// delimiterOf tells a table from a list whose addresses happen to hold commas. It gives 0 for a list.
func delimiterOf(lines []string, namedAsTable bool) (best rune) {
	most := 0
	for _, delimiter := range "\t;,|" {
		with, filled, labelled := 0, 0, false
		for _, line := range lines[:min(len(lines), 200)] {
			if clean(line) == "" {
				continue
			}
			filled++
			if first, _, found := strings.Cut(line, string(delimiter)); found {
				with++
				// A name before an address, a heading, or a delimiter where no address could have one.
				labelled = labelled || !strings.Contains(strings.TrimPrefix(strings.TrimPrefix(clean(first), "http://"), "https://"), "/")
			}
		}
		if with > most && 2*with >= filled && (namedAsTable || labelled || with == filled && filled > 2) {
			best, most = delimiter, with
		}
	}
	return best
}

func clean(cell string) string {
	return strings.TrimRight(strings.Trim(cell, " \t\n\u00A0\u200B\"'<>“”‘’"), ",;")
}

func seedsInRows(rows []row) (seeds []string, skipped []int, err error) {
	column := -1
	for _, r := range rows {
		for i := range r.cells {
			r.cells[i], _, _ = strings.Cut(clean(r.cells[i]), " #")
		}
		switch found := addressesIn(r.cells, column); {
		case len(found) > 0:
			seeds = append(seeds, found...)
		case slices.ContainsFunc(r.cells, mistyped.MatchString):
			return nil, nil, fmt.Errorf("line %d: %.100q is no web address: write it like https://example.com/news",
				r.line, r.cells[slices.IndexFunc(r.cells, mistyped.MatchString)])
		case addressColumn(r.cells) >= 0:
			column = addressColumn(r.cells)
		case len(seeds) > 0 && strings.Join(r.cells, "") != "":
			skipped = append(skipped, r.line)
		}
	}
	return seeds, skipped, nil
}

// addressesIn takes the named column if it holds an address. Otherwise it takes every URL, or else a bare domain.
func addressesIn(cells []string, column int) []string {
	if column >= 0 && column < len(cells) && (webAddress.MatchString(cells[column]) || bareAddress.MatchString(cells[column])) {
		return cells[column : column+1]
	}
	if urls := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !webAddress.MatchString(cell) }); len(urls) > 0 {
		return urls
	}
	domains := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !bareAddress.MatchString(cell) })
	if len(cells) > 2*len(domains)+3 { // a sentence that mentions a domain
		return nil
	}
	return domains
}

// addressColumn finds the heading that most plainly names the addresses, or gives -1.
func addressColumn(cells []string) int {
	for _, name := range []string{"url", "seed", "link", "address", "website", "domain", "feed", "site"} {
		if i := slices.IndexFunc(cells, func(cell string) bool { return len(cell) < 20 && strings.Contains(strings.ToLower(cell), name) }); i >= 0 {
			return i
		}
	}
	return -1
}
