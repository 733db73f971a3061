package crawlfile

import (
	"fmt"
	"slices"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// maxShown is how many values of one key a person is shown.
const maxShown = 20

// Difference gives a line for each value that a crawl loses, and then for each that it gains.
func Difference(removed, added *furrowv1.CrawlSettings) []string {
	return slices.Concat(signedLines("-", removed, added), signedLines("+", added, removed))
}

func signedLines(sign string, s, other *furrowv1.CrawlSettings) (lines []string) {
	for _, e := range entriesOf(s) {
		if e.key == "topic" && s.GetTopicFile() != "" {
			e.items = linesLacking(s.GetTopicFile(), other.GetTopicFile())
		}
		for _, item := range e.items[:min(len(e.items), maxShown)] {
			lines = append(lines, fmt.Sprintf("  %s %s: %s", sign, e.key, oneLine(item)))
		}
		if more := len(e.items) - maxShown; more > 0 {
			lines = append(lines, fmt.Sprintf("  %s %s: and %d more", sign, e.key, more))
		}
	}
	return lines
}

// oneLine joins the lines of a value, such as a seed with labels, by commas.
func oneLine(item string) string {
	item = strings.NewReplacer(":\n", ": ", "\n", ", ").Replace(strings.TrimSuffix(item, keptNote))
	return strings.Join(strings.Fields(item), " ")
}

// linesLacking lists the lines of a text that another does not have.
func linesLacking(text, other string) []string {
	has := map[string]bool{"": true}
	for line := range strings.SplitSeq(other, "\n") {
		has[line] = true
	}
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return has[line] })
}
