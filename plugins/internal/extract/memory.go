package extract

import (
	"golang.org/x/net/html"

	"github.com/furrow/furrow/plugins/internal/htmltree"
)

// maxKeptItems keeps the memory of one giant page from being held for good.
const maxKeptItems = 100_000

// memory holds the lists that are needed only while a page is read, and is reused for the next page.
type memory struct {
	arena    htmltree.Arena
	elements []element
	blocks   []block
	links    []link
	text     []byte
	metas    []*html.Node
	scripts  []string
	images   []int
	paths    pathSet
	// classes stays from page to page, since a site repeats its names. It goes by their hash.
	classes map[uint64]hints
}

func newMemory() *memory {
	return &memory{paths: pathSet{}, classes: map[uint64]hints{}}
}

// reset lets go of the page, and reports whether the memory is worth keeping.
func (m *memory) reset() bool {
	if m.arena.Len()+len(m.blocks) > maxKeptItems || len(m.text) > largeBytes {
		return false
	}
	m.arena.Reset()
	clear(m.elements)
	clear(m.links)
	clear(m.scripts)
	clear(m.paths)
	if len(m.classes) > maxKeptItems/2 {
		clear(m.classes)
	}
	m.elements, m.blocks, m.links, m.text = m.elements[:0], m.blocks[:0], m.links[:0], m.text[:0]
	m.metas, m.scripts, m.images = m.metas[:0], m.scripts[:0], m.images[:0]
	return true
}
