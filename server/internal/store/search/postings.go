package search

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	// Version names what the index holds. Raise it when the analyser or Invert changes: stored indexes are then rebuilt.
	Version = 1
	// SegmentSize is how many entries in a row share their lists. A search reads one list for each segment,
	// and indexing a batch rewrites much of the last segment.
	SegmentSize = 2048
	// headlineStart is the position of a headline's first word. No text is long enough to run into it.
	headlineStart = 1 << 27
)

var errDamaged = errors.New("a list of the search index is damaged")

// Posting says where a term or a phrase stands in one entry of the index.
type Posting struct {
	Entry int64
	// Positions ascend. That of a phrase is its last word's.
	Positions []uint32
}

// Counts says how often it stands in the headline and in the text.
func (p Posting) Counts() (inHeadline, inText uint32) {
	n, _ := slices.BinarySearch(p.Positions, headlineStart)
	return uint32(len(p.Positions) - n), uint32(n)
}

// Invert gives the positions of each term of a page.
func Invert(headline, text []analysis.Token) map[string][]uint32 {
	terms := make(map[string][]uint32, len(text))
	for i, token := range text {
		terms[token.Stem] = append(terms[token.Stem], uint32(i))
	}
	for i, token := range headline {
		terms[token.Stem] = append(terms[token.Stem], headlineStart+uint32(i))
	}
	return terms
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

// Postings reads the list of a segment.
func (l *List) Postings(segment int64) ([]Posting, error) {
	rest, whole := l.Bytes, true
	next := func() uint32 {
		value, size := binary.Uvarint(rest)
		rest, whole = rest[max(size, 0):], whole && size > 0
		return uint32(value)
	}
	postings := make([]Posting, 0, min(max(l.Entries, 0), SegmentSize))
	positions := make([]uint32, 0, len(rest))
	for whole && len(rest) > 0 {
		place, count := next(), uint32(1)
		if place%2 == 1 {
			count = next()
		}
		start := len(positions)
		for last := uint32(0); whole && count > 0; count-- {
			last += next()
			positions = append(positions, last)
		}
		postings = append(postings, Posting{segment*SegmentSize + int64(place/2), slices.Clip(positions[start:])})
	}
	if !whole || len(postings) != l.Entries {
		return nil, errDamaged
	}
	return postings, nil
}

// Merge puts the postings of several terms in order, and makes one of those that share an entry. It reuses its input.
func Merge(postings []Posting) []Posting {
	slices.SortFunc(postings, func(a, b Posting) int { return cmp.Compare(a.Entry, b.Entry) })
	merged := postings[:0]
	for _, p := range postings {
		if len(merged) == 0 || merged[len(merged)-1].Entry != p.Entry {
			merged = append(merged, p)
			continue
		}
		last := &merged[len(merged)-1]
		last.Positions = append(last.Positions, p.Positions...)
		slices.Sort(last.Positions)
		last.Positions = slices.Compact(last.Positions)
	}
	return merged
}

// Phrase gives the places at which second stands directly after first. Both are in order.
func Phrase(first, second []Posting) (phrase []Posting) {
	for _, p := range second {
		for len(first) > 0 && first[0].Entry < p.Entry {
			first = first[1:]
		}
		if len(first) == 0 || first[0].Entry != p.Entry {
			continue
		}
		found := Posting{Entry: p.Entry}
		for _, position := range p.Positions {
			if _, follows := slices.BinarySearch(first[0].Positions, position-1); follows {
				found.Positions = append(found.Positions, position)
			}
		}
		if len(found.Positions) > 0 {
			phrase = append(phrase, found)
		}
	}
	return phrase
}
