package outline

import (
	"golang.org/x/net/html"

	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/htmltree"
)

// These keep the memory of one giant page from being held for good.
const (
	maxKeptItems = 100_000
	maxKeptBytes = 2 << 20
)

// Memory holds the lists that are needed only while a page is read, and is reused for the next page.
type Memory struct {
	Arena htmltree.Arena
	// Hints may be nil. It stays from page to page, since a site repeats its names.
	Hints    *hint.Cache
	elements []Element
	blocks   []Block
	links    []Link
	text     []byte
	metas    []*html.Node
	scripts  []string
	images   []int
	paths    PathSet
}

// NewMemory returns an empty Memory.
func NewMemory() *Memory {
	return &Memory{paths: PathSet{}}
}

// Reset lets go of the page, and reports whether the memory is worth keeping.
func (m *Memory) Reset() bool {
	if m.Arena.Len()+len(m.blocks) > maxKeptItems || len(m.text) > maxKeptBytes {
		return false
	}
	m.Arena.Reset()
	clear(m.elements)
	clear(m.links)
	clear(m.scripts)
	clear(m.paths)
	m.elements, m.blocks, m.links, m.text = m.elements[:0], m.blocks[:0], m.links[:0], m.text[:0]
	m.metas, m.scripts, m.images = m.metas[:0], m.scripts[:0], m.images[:0]
	return true
}
