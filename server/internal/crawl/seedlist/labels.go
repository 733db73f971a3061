package seedlist

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// The limits of a crawl's labels. A table with more is still a good list of seeds.
const (
	maxLabels     = 50
	maxNameBytes  = 100
	maxValueBytes = 1000
)

var (
	// descriptiveWord matches the words of headings that say what a source is.
	descriptiveWord = regexp.MustCompile(`^(?:` +
		`name|title|source|site|outlet|publication|publisher|newspaper|media|medium|brand|company|organi[sz]ation|` +
		`country|countries|region|state|province|county|city|location|continent|market|area|language|lang|locale|` +
		`tier|rank|priority|level|kind|type|format|genre|category|categories|section|sector|industry|beat|desk|` +
		`topic|subject|theme|tag|label|group|folder|list|focus|scope|coverage|frequency|paywall|leaning|bias|` +
		`audience|circulation|reach|readership|reader|traffic|visitor|size|` +
		`titel|quelle|land|stadt|sprache|typ|art|kategorie|rubrik|ressort|thema|` + // German
		`nom|titre|pays|région|ville|langue|catégorie|rubrique|thème|` + // French
		`nombre|nome|título|titolo|fuente|fonte|medio|país|pais|paese|región|região|regione|ciudad|cidade|` +
		`idioma|lingua|língua|tipo|categoría|categoria|tema|etiqueta|` + // Spanish, Portuguese and Italian
		`naam|taal|soort|categorie` + // Dutch
		`)s?$`)
	// qualifier matches the words that may stand beside those, as in "Primary language code".
	qualifier = regexp.MustCompile(
		`^(?:of|or|and|de|du|del|do|main|primary|sub|code|iso|monthly|daily|news|web|website|feed|content|origin)$`)
)

// describesSource is false of "Contact name" and of "Password type": every word must be known to be harmless.
func describesSource(heading string) bool {
	words := slices.DeleteFunc(wordsOf(heading), qualifier.MatchString)
	isUnknown := func(word string) bool { return !descriptiveWord.MatchString(word) }
	return len(words) > 0 && !slices.ContainsFunc(words, isUnknown)
}

// labeller makes labels of the columns that describe a source, and of those that the user names.
// Labels reach every reader of the articles, and the other columns may hold passwords, contacts or notes.
type labeller struct {
	// named holds the user's columns, each with whether it has been met.
	named map[string]bool
	// taken holds each heading that has been met, and leftOut those that were not taken, in their order.
	taken   map[string]bool
	leftOut []string
	// cut is true if anything was over a limit.
	cut bool
}

func newLabeller(columns []string) *labeller {
	l := &labeller{named: map[string]bool{}, taken: map[string]bool{}}
	for _, column := range columns {
		l.named[labelName(column)] = false
	}
	return l
}

func labelName(heading string) string {
	return truncate(strings.ToLower(strings.Join(strings.Fields(heading), " ")), maxNameBytes)
}

func truncate(text string, bytes int) string {
	return strings.ToValidUTF8(text[:min(len(text), bytes)], "")
}

// labels gives a row's values under their headings. URLs are no labels.
func (l *labeller) labels(headings, values []string) map[string]string {
	labels := map[string]string{}
	for i, value := range values[:min(len(values), len(headings))] {
		cleaned := clean(value)
		isSeed := isURLInAnyCase(cleaned) && rankOf(headings[i]) >= plain || webURL.MatchString(cleaned)
		name := labelName(headings[i])
		if cleaned == "" || isSeed || !strings.ContainsFunc(name, isLetterOrDigit) || !l.takes(headings[i]) {
			continue
		}
		if labels[name] != "" {
			value = labels[name] + "; " + value
		}
		l.cut = l.cut || len(value) > maxValueBytes || len(labels) == maxLabels
		if len(labels) < maxLabels {
			labels[name] = truncate(value, maxValueBytes)
		}
	}
	return labels
}

func (l *labeller) takes(heading string) bool {
	taken, met := l.taken[heading]
	if met {
		return taken
	}
	_, named := l.named[labelName(heading)]
	if named {
		l.named[labelName(heading)] = true
	}
	taken = named || describesSource(heading)
	if !taken {
		l.leftOut = append(l.leftOut, heading)
	}
	l.taken[heading] = taken
	return taken
}

func (l *labeller) warnings() (warnings []string) {
	if l.cut {
		warnings = append(warnings,
			fmt.Sprintf("kept only %d labels for each seed, and %d bytes of each", maxLabels, maxValueBytes))
	}
	for _, name := range slices.Sorted(maps.Keys(l.named)) {
		if !l.named[name] {
			warnings = append(warnings, fmt.Sprintf("no column %q has anything to make labels of", name))
		}
	}
	return warnings
}

func isLetterOrDigit(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// valuesBeside gives a row's text as it was typed, without the cells that were taken as URLs.
func (r row) valuesBeside(urls []string) []string {
	values := slices.Clone(r.typed)
	for _, url := range urls {
		if i := slices.Index(r.cells, url); i >= 0 {
			values[i] = ""
		}
	}
	return values
}
