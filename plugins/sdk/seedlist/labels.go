package seedlist

import (
	"slices"
	"strings"
	"unicode"
)

// The coordinator's limits. A table with more is still a good list of seeds.
const (
	maxLabels     = 50
	maxNameBytes  = 100
	maxValueBytes = 1000
)

// label gives the URLs from an index on the values under their names. URLs themselves are no labels.
func (l *urlList) label(from int, names, values []string) {
	labels := map[string]string{}
	for i, value := range values[:min(len(values), len(names))] {
		name := strings.ToLower(strings.Join(strings.Fields(names[i]), " "))
		name = strings.ToValidUTF8(name[:min(len(name), maxNameBytes)], "")
		isSeed := isURLInAnyCase(value) && rankOf(names[i]) >= plain || webURL.MatchString(value)
		if value == "" || isSeed || !strings.ContainsFunc(name, isLetterOrDigit) {
			continue
		}
		if labels[name] != "" {
			value = labels[name] + "; " + value
		}
		l.labelsCut = l.labelsCut || len(value) > maxValueBytes || len(labels) == maxLabels
		if len(labels) < maxLabels {
			labels[name] = strings.ToValidUTF8(value[:min(len(value), maxValueBytes)], "")
		}
	}
	if l.labels == nil {
		l.labels = map[int]map[string]string{}
	}
	for i := from; i < len(l.urls); i++ {
		l.labels[i] = labels
	}
}

func isLetterOrDigit(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// without blanks the cells that were taken as URLs.
func without(cells, taken []string) []string {
	cells = slices.Clone(cells)
	for _, url := range taken {
		if i := slices.Index(cells, url); i >= 0 {
			cells[i] = ""
		}
	}
	return cells
}
