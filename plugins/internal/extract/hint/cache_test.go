package hint

import (
	"fmt"
	"testing"
)

// attributes gives distinct class attributes, with various hints.
func attributes(count int) (all []string) {
	words := []string{"sidebar", "article__body", "byline", "grid", "share-bar"}
	for i := range count {
		all = append(all, fmt.Sprintf("col-%d theme-light %s", i, words[i%len(words)]))
	}
	return all
}

func TestCacheGivesEachAttributeItsOwnHintsWhenEntriesAreShared(t *testing.T) {
	cache := &Cache{}
	for _, names := range attributes(len(cache) / 2) {
		for range 2 {
			if got, want := cache.InNames(names), inNames(names); got != want {
				t.Fatalf("%q: got %b, want %b", names, got, want)
			}
		}
	}
}

func BenchmarkCache(b *testing.B) {
	all := attributes(10_000)
	for name, cache := range map[string]*Cache{"with": {}, "without": nil} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				cache.InNames(all[i%len(all)])
			}
		})
	}
}
