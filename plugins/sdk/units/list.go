package units

import (
	"regexp"
	"strings"
)

const separators = `,;\n，、；،`

var (
	separator        = regexp.MustCompile(`[` + separators + `]`)
	escapedSeparator = regexp.MustCompile(`\\([` + separators + `])`)
	listItem         = regexp.MustCompile(`(?:\\[` + separators + `]|[^` + separators + `])+`)
)

// SplitList cuts a list, such as one of keywords, at semicolons, line breaks and the commas of any script.
// One that follows a backslash belongs to its item, as in 2\,4-D. Blank items are left out.
func SplitList(list string) (items []string) {
	for _, item := range listItem.FindAllString(list, -1) {
		if item = strings.TrimSpace(escapedSeparator.ReplaceAllString(item, "$1")); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// ListItem writes a text so that SplitList leaves it whole.
func ListItem(text string) string {
	return separator.ReplaceAllString(text, `\$0`)
}
