package htmltree

import "golang.org/x/net/html"

// MaxNodes bounds the nodes and attributes of an arena. Very large real pages have 40,000.
const MaxNodes = 300_000

const nodesPerSlab = 256

// Arena holds the nodes and attributes of parsed documents, so that the next document can reuse their memory.
// Its zero value is ready to use. It serves one goroutine at a time.
type Arena struct {
	slabs      []*[nodesPerSlab]html.Node
	nodes      int
	attributes []html.Attribute
}

// Len counts the nodes and attributes in use.
func (a *Arena) Len() int {
	return a.nodes + len(a.attributes)
}

// IsFull reports whether the arena is past MaxNodes. Its latest tree may then lack the end of its document.
func (a *Arena) IsFull() bool {
	return a.Len() > MaxNodes
}

// Reset ends the life of every tree in the arena.
func (a *Arena) Reset() {
	for _, slab := range a.slabs[:(a.nodes+nodesPerSlab-1)/nodesPerSlab] {
		clear(slab[:])
	}
	clear(a.attributes)
	a.nodes = 0
	a.attributes = a.attributes[:0]
}

func (a *Arena) newNode() *html.Node {
	if a.nodes == len(a.slabs)*nodesPerSlab {
		a.slabs = append(a.slabs, new([nodesPerSlab]html.Node))
	}
	n := &a.slabs[a.nodes/nodesPerSlab][a.nodes%nodesPerSlab]
	a.nodes++
	return n
}
