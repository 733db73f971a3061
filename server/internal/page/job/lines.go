package job

import (
	"cmp"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// LineKinds gives Page.line_kinds for a text whose lines were taken from some pages.
func LineKinds(text string, from ...*furrowv1.Page) string {
	known := map[string]byte{}
	for _, page := range from {
		kinds := page.GetLineKinds()
		for line := range strings.SplitSeq(page.GetText(), "\n") {
			if kinds == "" {
				break
			}
			if kinds[0] == 'h' || kinds[0] == 'l' {
				known[line] = kinds[0]
			}
			kinds = kinds[1:]
		}
	}
	if len(known) == 0 {
		return ""
	}
	var kinds []byte
	for line := range strings.SplitSeq(text, "\n") {
		kinds = append(kinds, cmp.Or(known[line], 'p'))
	}
	return string(kinds)
}
