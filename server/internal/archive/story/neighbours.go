package story

import (
	"cmp"
	"slices"
)

const (
	// keyTerms is how many of its weightiest terms a report's neighbours are found by.
	keyTerms      = 24
	maxNeighbours = 10
)

// pair is a new report with one that is like it.
type pair struct {
	a, b     *vector
	likeness float64
}

func mostAlikeFirst(p, q pair) int { return cmp.Compare(q.likeness, p.likeness) }

// neighbours finds the nearest of some new reports. Only the new ones are indexed, and the stored ones are passed by
// them, so that the database needs no index of terms.
type neighbours struct {
	vectors []*vector
	nearest [][]pair
	// postings go by the low bits of the term.
	postings [1 << 16][]posting
	// shared, which goes by vector, and touched are the scratch space of meet.
	shared  []float32
	touched []int32
}

type posting struct {
	part
	vector int32
}

func newNeighbours(vectors []*vector) *neighbours {
	n := &neighbours{vectors: vectors, nearest: make([][]pair, len(vectors)), shared: make([]float32, len(vectors))}
	for i, v := range vectors {
		parts := slices.Clone(v.parts)
		slices.SortFunc(parts, func(a, b part) int { return cmp.Compare(b.weight, a.weight) })
		for _, p := range parts[:min(len(parts), keyTerms)] {
			n.postings[uint16(p.term)] = append(n.postings[uint16(p.term)], posting{p, int32(i)})
		}
	}
	for _, v := range vectors {
		n.meet(v)
	}
	return n
}

// meet makes a report a neighbour of the new ones that it is like.
func (n *neighbours) meet(other *vector) {
	for _, p := range other.parts {
		for _, found := range n.postings[uint16(p.term)] {
			if found.term != p.term {
				continue
			}
			if n.shared[found.vector] == 0 {
				n.touched = append(n.touched, found.vector)
			}
			n.shared[found.vector] += found.weight * p.weight
		}
	}
	for _, i := range n.touched {
		// Between reports of one event, the key terms make up well over a third of the likeness.
		if v := n.vectors[i]; n.shared[i] >= leastLikeness/3 && v != other && apart(v.Report, other.Report) <= reach {
			n.offer(i, pair{v, other, likeness(v, other)})
		}
		n.shared[i] = 0
	}
	n.touched = n.touched[:0]
}

func (n *neighbours) offer(i int32, p pair) {
	place, _ := slices.BinarySearchFunc(n.nearest[i], p, mostAlikeFirst)
	if p.likeness >= leastLikeness && place < maxNeighbours {
		nearest := slices.Insert(n.nearest[i], place, p)
		n.nearest[i] = nearest[:min(len(nearest), maxNeighbours)]
	}
}

// pairs gives each new report with each of its neighbours, the most alike first.
func (n *neighbours) pairs() []pair {
	pairs := slices.Concat(n.nearest...)
	slices.SortStableFunc(pairs, mostAlikeFirst)
	return pairs
}
