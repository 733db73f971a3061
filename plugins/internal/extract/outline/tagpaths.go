package outline

import (
	"maps"
	"slices"
	"strings"
)

// MaxTagPaths bounds the paths that describe a page's template.
const MaxTagPaths = 512

// PathSet holds the hashes of a page's tag paths. Each includes the class token of the path's last element
// alone, so that one class that varies between pages does not change every path below it.
type PathSet map[uint32]struct{}

func (s PathSet) add(path uint32) {
	s[path] = struct{}{}
}

// Sample gives the lowest hashes in order. They come from all over the page, and pages of one template give the same
// ones.
func (s PathSet) Sample() []uint32 {
	paths := slices.AppendSeq(make([]uint32, 0, len(s)), maps.Keys(s))
	slices.Sort(paths)
	return paths[:min(len(paths), MaxTagPaths)]
}

// extendPath is FNV-1a over a slash and a name. Hashes are compared across processes, so it has no seed.
func extendPath(path uint32, name string) uint32 {
	const prime = 16777619
	path = (path ^ '/') * prime
	for i := range len(name) {
		path = (path ^ uint32(name[i])) * prime
	}
	return path
}

// ClassToken is the first class name up to any digit, which leaves out the numbers of posts.
func ClassToken(class string) string {
	class = strings.TrimSpace(class)
	for i := range len(class) {
		if c := class[i]; c <= ' ' || c >= '0' && c <= '9' {
			return class[:i]
		}
	}
	return class
}
