package cluster

import (
	"encoding/binary"
	"slices"

	"github.com/furrow/furrow/server/internal/web/dedup"
)

// layoutPaths bounds a layout at 256 bytes.
const layoutPaths = 128

// Layout makes a page's signature from the hashes of its tag paths, in any order. It keeps the lowest
// few, in 16 bits each: a bottom-k MinHash, which takes the same sample from every page of a template.
func Layout(tagPaths []uint32) []byte {
	sample := make([]uint16, len(tagPaths))
	for i, path := range tagPaths {
		sample[i] = uint16(dedup.Mix(uint64(path)) >> 48)
	}
	slices.Sort(sample)
	sample = slices.Compact(sample)
	signature := make([]byte, 0, 2*layoutPaths)
	for _, hash := range sample[:min(len(sample), layoutPaths)] {
		signature = binary.BigEndian.AppendUint16(signature, hash)
	}
	return signature
}

// LayoutSet reads a signature that Layout made.
func LayoutSet(signature []byte) Set {
	set := make(Set, len(signature)/2)
	for i := range set {
		set[i] = uint32(binary.BigEndian.Uint16(signature[2*i:]))
	}
	return set
}
