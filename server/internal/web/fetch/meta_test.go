package fetch

import (
	"slices"
	"strings"
	"testing"
)

// BenchmarkUpToLastMeta finds the instruction for robots in a page of 170 kB.
func BenchmarkUpToLastMeta(b *testing.B) {
	const teaser = `<div class="teaser"><a href="/news/a-story">A story about the harvest</a></div>`
	page := []byte(`<meta name="robots" content="noindex">` + strings.Repeat(teaser, 2100))
	for name, cut := range map[string]func() []byte{
		"cut":   func() []byte { return UpToLastMeta(page, "robots") },
		"whole": func() []byte { return page },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if found := slices.Collect(MetaTags(cut())); len(found) != 1 {
					b.Fatalf("found %v", found)
				}
			}
		})
	}
}
