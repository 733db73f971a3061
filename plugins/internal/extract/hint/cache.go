package hint

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

// setBits covers every hint.
const setBits = 16

// Cache remembers the hints in the attributes that were read lately. It keeps no text, and its zero value is ready.
// Some bits of an attribute's hash choose its entry, which holds the other bits and the hints.
// BenchmarkCache shows its worth.
type Cache [1 << setBits]uint64

// InNames reads an attribute with any number of names. A nil Cache reads it afresh.
func (c *Cache) InNames(names string) Set {
	if c == nil {
		return inNames(names)
	}
	hash := xxhash.Sum64String(names)
	entry := &c[Set(hash)]
	if *entry>>setBits != hash>>setBits {
		*entry = hash>>setBits<<setBits | uint64(inNames(names))
	}
	return Set(*entry)
}

func inNames(names string) (h Set) {
	for name := range strings.FieldsSeq(names) {
		h |= inName(name)
	}
	return h
}
