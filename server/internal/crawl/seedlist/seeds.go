package seedlist

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	opmlRoot = regexp.MustCompile(`(?i)<opml[\s>]`)
	// nextURL finds where one URL runs into the next on a line.
	nextURL  = regexp.MustCompile(`(?i)[,;](https?://)`)
	nextCell = regexp.MustCompile(`[,;]`)
)

// readOPML uses the HTML tokenizer, because exported feed lists are often not well-formed XML.
func (l *reader) readOPML(text string) {
	line := 1
	var folders []string
	for tokens := html.NewTokenizer(strings.NewReader(text)); tokens.Next() != html.ErrorToken; {
		tokens.NextIsNotRawText()
		start := line
		line += strings.Count(string(tokens.Raw()), "\n")
		found := map[string]string{}
		token := tokens.Token()
		for _, attribute := range token.Attr {
			found[attribute.Key] = strings.TrimSpace(attribute.Val)
		}
		title := cmp.Or(found["text"], found["title"])
		seed := cmp.Or(clean(found["xmlurl"]), clean(found["htmlurl"]), clean(found["url"]))
		folders = foldersAfter(folders, token, seed == "", title)
		switch {
		case isURLInAnyCase(seed):
			l.add(seed)
			l.label(1, []string{"title", "folder"}, []string{title, folderPath(folders)})
		case seed != "":
			l.skipped = append(l.skipped, start)
		}
	}
}

// foldersAfter keeps a name for each outline that is open, which is empty for one that is no folder.
func foldersAfter(open []string, token html.Token, isFolder bool, title string) []string {
	switch {
	case token.Data != "outline":
		return open
	case token.Type == html.EndTagToken:
		return open[:max(len(open)-1, 0)]
	case token.Type != html.StartTagToken:
		return open
	case isFolder:
		return append(open, title)
	default:
		return append(open, "")
	}
}

func folderPath(open []string) string {
	const deepest = 20 // feeds that are never closed must not make the path slow to build
	names := slices.Clone(open[:min(len(open), deepest)])
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" }), "/")
}

func (l *reader) readLines(lines []string, path string) {
	if delimiter := delimiterOf(lines, path); delimiter != 0 {
		for _, s := range sectionsOf(tableOf(lines, delimiter)) {
			l.readSection(s)
		}
		return
	}
	for i, line := range lines {
		if isComment(line) {
			continue
		}
		line, _, _ = strings.Cut(strings.ReplaceAll(line, "\t", " "), " #")
		r := row{line: i + 1}
		for _, word := range strings.Fields(nextURL.ReplaceAllString(line, " $1")) {
			if !isURL(clean(word)) && !mistyped.MatchString(clean(word)) {
				word = nextCell.ReplaceAllString(word, " ")
			}
			for part := range strings.FieldsSeq(word) {
				r.cells = append(r.cells, clean(part))
			}
		}
		if !r.namesURLs() || r.filled() > 1 {
			l.take(r, urlsIn(r.cells))
		}
	}
}

// urlsIn takes every URL of a row without headings, or else its bare domains.
func urlsIn(cells []string) []string {
	for i, matches := range []func(string) bool{webURL.MatchString, isURL, isURLInAnyCase} {
		found := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !matches(cell) })
		isSentence := i > 0 && row{cells: cells}.filled() > 2*len(found)+3
		if len(found) > 0 && !isSentence {
			return found
		}
	}
	return nil
}
