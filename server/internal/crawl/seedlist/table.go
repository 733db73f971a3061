package seedlist

import (
	"regexp"
	"slices"
	"strings"
)

// row is a line of a list, or a record of a table.
type row struct {
	line int
	// cells are cleaned as URLs need it, and typed holds the same as a table has them.
	cells, typed []string
}

// filled counts the cells that are not empty.
func (r row) filled() (count int) {
	for _, cell := range r.cells {
		if cell != "" {
			count++
		}
	}
	return count
}

var (
	comment = regexp.MustCompile(`^(?:#(?:[^,;\t]|$)|// )`) // "#," heads a column of numbers
	// bracketedURL matches a Markdown link, and a URL in brackets after a name.
	bracketedURL = regexp.MustCompile(
		`(?:\[[^\[\]]*\]|\B)\(<?(https?://(?:[^\s()<>]|\([^\s()]*\))+)>?(?:\s+"[^"]*")?\)[.:]?`)
	markdownImage = regexp.MustCompile(`!\[[^\[\]]*\]\([^()]*\)`)
	quotedCell    = regexp.MustCompile(`^ *"((?:[^"]|"")*)" *`)
)

// linesOf splits a text, and reduces its Markdown links to their URLs.
func linesOf(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.Contains(line, "(") {
			lines[i] = bracketedURL.ReplaceAllString(markdownImage.ReplaceAllString(line, ""), " $1 ")
		}
	}
	return lines
}

func isComment(line string) bool {
	return comment.MatchString(clean(line))
}

// isCommentIn is false of a table's row whose name starts with #, as in "#1 News,example.com".
func isCommentIn(line string, delimiter byte) bool {
	if !isComment(line) {
		return false
	}
	cells := strings.Split(line, string(delimiter))
	name, isName := strings.CutPrefix(clean(cells[0]), "#")
	isName = isName && strings.IndexAny(name, " #") != 0 && !isURLInAnyCase(name)
	return !isName || !slices.ContainsFunc(cells[1:], func(cell string) bool { return isURL(clean(cell)) })
}

// delimiterOf tells a table from a list whose URLs happen to hold commas. It gives 0 for a list.
func delimiterOf(lines []string, path string) (best byte) {
	namedAsTable := strings.HasSuffix(strings.ToLower(path), "sv")
	most := 0
	for _, delimiter := range []byte("\t;,|") {
		with, filled, labelled := 0, 0, false
		for _, line := range lines[:min(len(lines), 200)] {
			if clean(line) == "" || isCommentIn(line, delimiter) {
				continue
			}
			filled++
			if first, _, found := strings.Cut(line, string(delimiter)); found {
				with++
				// A name before a URL, a heading, or a delimiter where no URL could have one.
				first = strings.TrimPrefix(strings.TrimPrefix(clean(first), "http://"), "https://")
				labelled = labelled || !strings.Contains(first, "/")
			}
		}
		if with > most && 2*with >= filled && (namedAsTable || labelled || with == filled && filled > 2) {
			best, most = delimiter, with
		}
	}
	return best
}

// tableOf reads CSV. A quote that is not closed at the end of a cell is taken as text, where encoding/csv would
// either stop or swallow the rows below.
func tableOf(lines []string, delimiter byte) (rows []row) {
	text, ends := strings.Join(lines, "\n")+"\n", string(delimiter)+"\n"
	current := row{line: 1}
	for line := 1; text != ""; {
		if current.cells == nil {
			if first, rest, _ := strings.Cut(text, "\n"); isCommentIn(first, delimiter) {
				text, line, current.line = rest, line+1, line+1
				continue
			}
		}
		end := strings.IndexAny(text, ends)
		cell := text[:end]
		if strings.HasPrefix(strings.TrimLeft(cell, " "), `"`) {
			quoted := quotedCell.FindStringSubmatch(text)
			if quoted != nil && strings.IndexByte(ends, text[len(quoted[0])]) >= 0 {
				cell, end = strings.ReplaceAll(quoted[1], `""`, `"`), len(quoted[0])
			}
		}
		line += strings.Count(text[:end+1], "\n")
		url, _, _ := strings.Cut(cell, " #")
		typed, _, _ := strings.Cut(cell, " # ")
		current.cells = append(current.cells, clean(url))
		current.typed = append(current.typed, strings.Trim(typed, spaces))
		if text[end] == '\n' {
			rows = append(rows, current)
			current = row{line: line}
		}
		text = text[end+1:]
	}
	return rows
}

const spaces = " \t\n\u00A0\u200B"

// clean takes off what editors and mail programs put around a URL.
func clean(cell string) string {
	return strings.TrimRight(strings.Trim(cell, spaces+"\"'`<>“”‘’"), ",;")
}
