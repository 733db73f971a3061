package extract

import (
	"maps"
	"slices"
	"strings"
)

const maxTagPaths = 512

// pathSet holds the hashes of a page's tag paths. Each includes the class token of the path's last element
// alone, so that one class that varies between pages does not change every path below it.
type pathSet map[uint32]struct{}

func (s pathSet) add(path uint32) {
	s[path] = struct{}{}
}

// sample gives the lowest hashes in order. Unlike the first in the page, they stand for all of it,
// and for the same paths in every page.
func (s pathSet) sample() []uint32 {
	paths := slices.AppendSeq(make([]uint32, 0, len(s)), maps.Keys(s))
	slices.Sort(paths)
	return paths[:min(len(paths), maxTagPaths)]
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

// classToken is the first class name up to any digit, which leaves out the numbers of posts.
func classToken(class string) string {
	class = strings.TrimSpace(class)
	for i := range len(class) {
		if c := class[i]; c <= ' ' || c >= '0' && c <= '9' {
			return class[:i]
		}
	}
	return class
}
