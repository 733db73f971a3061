package units

import "strings"

// SplitList cuts a list, such as one of keywords, at semicolons, line breaks and the commas of any script.
// It leaves out blank items.
func SplitList(list string) (items []string) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(",;\n，、；،", r) }
	for item := range strings.FieldsFuncSeq(list, isSeparator) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
