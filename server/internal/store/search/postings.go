package search

import (
	"encoding/binary"
	"errors"
)

const (
	// Version names what the index holds. Raise it when tokens or terms change, and stored indexes are rebuilt.
	Version = 3
	// SegmentSize is how many entries in a row share their lists. A search reads one list for each segment,
	// and indexing a batch rewrites much of the last segment.
	SegmentSize = 2048
)

var errDamaged = errors.New("a list of the search index is damaged")

// Posting says where a term stands in one entry of the index.
type Posting struct {
	Entry int64
	// Positions ascend.
	Positions []uint32
}

// List is the stored form of a term's postings in one segment. Two lists can be joined byte for byte.
//
// A posting is a row of varints: its entry's place in the segment, doubled, and one more unless it has a single
// position; in that case the number of positions; and the differences between them.
type List struct {
	Entries int
	Bytes   []byte
}

// Add appends a posting, whose entry must come after those in the list.
func (l *List) Add(p Posting) {
	l.Entries++
	place := uint64(p.Entry % SegmentSize)
	if len(p.Positions) == 1 {
		l.Bytes = binary.AppendUvarint(l.Bytes, 2*place)
	} else {
		l.Bytes = binary.AppendUvarint(l.Bytes, 2*place+1)
		l.Bytes = binary.AppendUvarint(l.Bytes, uint64(len(p.Positions)))
	}
	var last uint32
	for _, position := range p.Positions {
		l.Bytes = binary.AppendUvarint(l.Bytes, uint64(position-last))
		last = position
	}
}

// Each reads the list of a segment. A posting's positions are good only during the call.
func (l *List) Each(segment int64, use func(Posting)) error {
	rest, whole := l.Bytes, true
	next := func() uint32 {
		if len(rest) > 0 && rest[0] < 0x80 { // most are one byte
			value := rest[0]
			rest = rest[1:]
			return uint32(value)
		}
		value, size := binary.Uvarint(rest)
		rest, whole = rest[max(size, 0):], whole && size > 0
		return uint32(value)
	}
	positions, entries := make([]uint32, 0, 8), 0
	for ; whole && len(rest) > 0; entries++ {
		place, count := next(), uint32(1)
		if place%2 == 1 {
			count = next()
		}
		positions = positions[:0]
		for last := uint32(0); whole && count > 0; count-- {
			last += next()
			positions = append(positions, last)
		}
		if whole = whole && place/2 < SegmentSize && len(positions) > 0; whole {
			use(Posting{segment*SegmentSize + int64(place/2), positions})
		}
	}
	if !whole || entries != l.Entries {
		return errDamaged
	}
	return nil
}
