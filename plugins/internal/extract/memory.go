package extract

import "golang.org/x/net/html"

const (
	nodesPerSlab = 256
	// maxKeptItems keeps the memory of one giant page from being held for good.
	maxKeptItems = 100_000
)

// memory holds the lists that are needed only while a page is read, and is reused for the next page.
type memory struct {
	slabs      []*[nodesPerSlab]html.Node
	nodes      int
	attributes []html.Attribute
	elements   []element
	blocks     []block
	links      []link
	text       []byte
	// classes stays from page to page, since a site repeats its names. It goes by their hash.
	classes map[uint64]hints
}

func newMemory() *memory {
	return &memory{classes: map[uint64]hints{}}
}

func (m *memory) newNode() *html.Node {
	if m.nodes == len(m.slabs)*nodesPerSlab {
		m.slabs = append(m.slabs, new([nodesPerSlab]html.Node))
	}
	m.nodes++
	return &m.slabs[(m.nodes-1)/nodesPerSlab][(m.nodes-1)%nodesPerSlab]
}

// reset lets go of the page, and reports whether the memory is worth keeping.
func (m *memory) reset() bool {
	if m.nodes+len(m.attributes) > maxKeptItems {
		return false
	}
	for _, slab := range m.slabs[:(m.nodes+nodesPerSlab-1)/nodesPerSlab] {
		clear(slab[:])
	}
	clear(m.attributes)
	clear(m.elements)
	clear(m.links)
	if len(m.classes) > maxKeptItems/2 {
		clear(m.classes)
	}
	m.nodes, m.attributes, m.elements, m.blocks, m.links, m.text = 0, m.attributes[:0], m.elements[:0], m.blocks[:0], m.links[:0], m.text[:0]
	return true
}
