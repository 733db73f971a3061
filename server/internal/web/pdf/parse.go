package pdf

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	// leastLetters is more than a scanner's stamp or a few page numbers have.
	leastLetters  = 50
	maxTitleRunes = 200
	// A line is a running header or footer if it starts or ends more than half of the pages.
	// That takes at least leastRunningPages pages.
	leastRunningPages = 3
)

var (
	titleTag = regexp.MustCompile(`(?s)<title>(.*?)</title>`)
	metaTag  = regexp.MustCompile(`<meta name="(\w+)" content="([^"]*)"`)
	// leftoverTitle matches a title that the authoring program filled in by default.
	leftoverTitle = regexp.MustCompile(`(?i)^(microsoft \w+ - |untitled|powerpoint pr|(document|slide|layout) ?\d*$)|` +
		`\.(docx?|pdf|rtf|odt|indd|qx[dp]|pptx?|xlsx?|txt|dvi|tex|p?s)$|^[\w-]*[_\d][\w-]*$`)
	digits = regexp.MustCompile(`\d+`)
)

// parse reads the output of pdftotext -htmlmeta: metadata as HTML, and then the bare text in a pre element.
func parse(output string) *Document {
	head, text, _ := strings.Cut(output, "<pre>\n")
	if end := strings.LastIndex(text, "</pre>"); end >= 0 {
		text = text[:end]
	}
	doc := &Document{Paragraphs: paragraphs(withoutRunningLines(pagesOf(text)))}
	for _, meta := range metaTag.FindAllStringSubmatch(head, -1) {
		switch value := oneLine(html.UnescapeString(meta[2])); meta[1] {
		case "Author":
			doc.Author = value
		case "CreationDate":
			doc.Created = parseDate(value)
		}
	}
	if title := titleTag.FindStringSubmatch(head); title != nil {
		doc.Title = oneLine(html.UnescapeString(title[1]))
	}
	if doc.Title == "" || leftoverTitle.MatchString(doc.Title) {
		doc.Title = firstHeading(doc.Paragraphs)
	}
	if len(doc.Paragraphs) > 1 && doc.Paragraphs[0] == doc.Title {
		doc.Paragraphs = doc.Paragraphs[1:]
	}
	return doc
}

// parseDate takes Poppler's ISO 8601, whose zone may lack its minutes.
func parseDate(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05"} {
		if date, err := time.Parse(layout, text); err == nil {
			return date
		}
	}
	return time.Time{}
}

func oneLine(text string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(text, isGap), " ")
}

func pagesOf(text string) (pages [][]string) {
	for page := range strings.SplitSeq(text, "\f") {
		var lines []string
		for line := range strings.Lines(strings.TrimSpace(page)) {
			lines = append(lines, oneLine(line))
		}
		if len(lines) > 0 {
			pages = append(pages, lines)
		}
	}
	return pages
}

// withoutRunningLines joins the pages, less their headers, footers and numbers. The first page keeps its top.
func withoutRunningLines(pages [][]string) (all []string) {
	pattern := func(line string) string { return digits.ReplaceAllString(line, "0") }
	tops, ends := map[string]int{}, map[string]int{}
	for _, lines := range pages {
		tops[pattern(lines[0])]++
		ends[pattern(lines[len(lines)-1])]++
	}
	isRunning := func(counts map[string]int, line string) bool {
		return pattern(line) == "0" || counts[pattern(line)] >= max(leastRunningPages, len(pages)/2+1)
	}
	for i, lines := range pages {
		if len(lines) > 1 && isRunning(ends, lines[len(lines)-1]) {
			lines = lines[:len(lines)-1]
		}
		if i > 0 && len(lines) > 1 && isRunning(tops, lines[0]) {
			lines = lines[1:]
		}
		all = append(all, lines...)
	}
	return all
}

// paragraphs joins lines into paragraphs. A line ends its paragraph if a blank line follows,
// or if it is much shorter than its neighbours. An unfinished sentence still continues across a page or column break.
func paragraphs(lines []string) (all []string) {
	var open []string
	for i, line := range lines {
		if line == "" {
			continue
		}
		open = append(open, line)
		next := lines[i+1 : min(i+4, len(lines))]
		following := slices.IndexFunc(next, func(line string) bool { return line != "" })
		if following >= 0 && startsLowerCase(next[following]) {
			continue
		}
		if following != 0 || 10*len(line) < 7*max(len(next[0]), len(open[max(len(open)-2, 0)])) {
			all = append(all, strings.Join(open, " "))
			open = nil
		}
	}
	return all
}

func startsLowerCase(line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	return unicode.IsLower(first)
}

// firstHeading passes over a logo's word or a number at the top of the page.
func firstHeading(paragraphs []string) string {
	const leastTitleLetters = 8
	for _, paragraph := range paragraphs[:min(len(paragraphs), 10)] {
		if letters(paragraph) < leastTitleLetters {
			continue
		}
		if runes := []rune(paragraph); len(runes) > maxTitleRunes {
			return string(runes[:maxTitleRunes-1]) + "…"
		}
		return paragraph
	}
	return ""
}

func (d *Document) hasText() bool {
	count := 0
	for _, paragraph := range slices.Compact(slices.Clone(d.Paragraphs)) {
		count += letters(paragraph)
	}
	return count >= leastLetters
}

func letters(text string) (count int) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			count++
		}
	}
	return count
}
