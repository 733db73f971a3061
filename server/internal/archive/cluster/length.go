package cluster

import (
	"context"
	"math"
)

// Level is one place at which a tree can be cut.
type Level struct {
	// Similarity is by Jaccard.
	Similarity float64
	Groups     int
	// Bits is the length of a description of all the sets that uses those groups.
	Bits float64
}

// Levels lists each level at which the tree changes, from 1 down.
func (t *Tree) Levels(ctx context.Context) ([]Level, error) {
	// Equal sets are described once. A thousand copies of a page say no more about its template than one.
	groups, joins := newPartition(len(t.sets)), t.joins
	for ; len(joins) > 0 && joins[0].agreement == hashes; joins = joins[1:] {
		groups.members[joins[0].b] = nil
	}
	code := newCode(t.sets, groups.members)
	lengths, level := make([]float64, len(t.sets)), Level{Similarity: 1, Groups: code.items}
	for leader, members := range groups.members {
		lengths[leader] = code.length(members)
		level.Bits += lengths[leader]
	}
	levels := []Level{level}
	for len(joins) > 0 && ctx.Err() == nil {
		var changed []int32
		for agreement := joins[0].agreement; len(joins) > 0 && joins[0].agreement == agreement; joins = joins[1:] {
			j := joins[0]
			groups.join(j.a, j.b)
			level = Level{
				Similarity: float64(agreement) / hashes,
				Groups:     level.Groups - 1,
				Bits:       level.Bits - lengths[j.a] - lengths[j.b],
			}
			lengths[j.a], lengths[j.b], changed = 0, 0, append(changed, j.a)
		}
		for _, leader := range changed {
			if lengths[leader] == 0 {
				lengths[leader] = code.length(groups.members[leader])
				level.Bits += lengths[leader]
			}
		}
		levels = append(levels, level)
	}
	return levels, ctx.Err()
}

// sameAbove is the similarity from which sets are one kind of thing. Given enough pages,
// a description would be shortened by a template for each variant of a sidebar.
const sameAbove = 0.75

// Shortest is the level with the least description length, of those that keep nearly equal sets together.
func Shortest(levels []Level) float64 {
	best := levels[0]
	for _, level := range levels[1:] {
		if level.Similarity >= sameAbove || level.Bits < best.Bits {
			best = level
		}
	}
	return min(best.Similarity, sameAbove)
}

// priorWeight is how many members' worth of evidence the collection at large counts for in a group.
const priorWeight = 4

// code describes a group by naming its members, and then saying of each feature whether each member has
// it. The odds start as those of the whole collection and follow the members so far: a beta-binomial
// code. So a feature that the members share gets cheaper, and one that a single member has gets dearer.
type code struct {
	sets  []Set
	items int
	// having counts the items that have each feature, and features the features that so many items have.
	having   []int32
	features []struct{ having, count int32 }
	// blank caches the length of a group without features, by its size.
	blank  map[int]float64
	counts []int32
}

func newCode(sets []Set, members [][]int32) *code {
	c := &code{sets: sets, blank: map[int]float64{}}
	var described []Set
	for i, set := range sets {
		if len(members[i]) > 0 {
			described = append(described, set)
		}
	}
	c.items, c.having = len(described), frequencies(described)
	c.counts = make([]int32, len(c.having))
	features := make([]int32, c.items+1)
	for _, having := range c.having {
		features[having]++
	}
	for having, count := range features {
		if having > 0 && count > 0 {
			c.features = append(c.features, struct{ having, count int32 }{int32(having), count})
		}
	}
	return c
}

// length is in bits.
func (c *code) length(members []int32) float64 {
	if len(members) == 0 {
		return 0
	}
	var present []uint32
	for _, member := range members {
		for _, feature := range c.sets[member] {
			c.counts[feature]++
			if c.counts[feature] == 1 {
				present = append(present, feature)
			}
		}
	}
	size := float64(len(members))
	nats := c.blankLength(len(members))
	for _, feature := range present {
		yes, no := c.prior(c.having[feature])
		count := float64(c.counts[feature])
		nats -= logRising(yes, count) - logRising(no+size-count, count)
		c.counts[feature] = 0
	}
	// The first member needs no name, and their order does not matter.
	names := (size-1)*math.Log(float64(c.items)) - logRising(1, size-1)
	return (nats + names) / math.Ln2
}

func (c *code) blankLength(size int) float64 {
	nats, known := c.blank[size]
	if !known {
		for _, f := range c.features {
			_, no := c.prior(f.having)
			nats += float64(f.count) * (logRising(priorWeight, float64(size)) - logRising(no, float64(size)))
		}
		c.blank[size] = nats
	}
	return nats
}

func (c *code) prior(having int32) (yes, no float64) {
	yes = priorWeight * float64(having) / float64(c.items+1)
	return yes, priorWeight - yes
}

// logRising is the logarithm of x(x+1)…(x+n-1).
func logRising(x, n float64) float64 {
	if n == 1 {
		return math.Log(x)
	}
	to, _ := math.Lgamma(x + n)
	from, _ := math.Lgamma(x)
	return to - from
}

// frequencies counts the sets that have each feature.
func frequencies(sets []Set) (having []int32) {
	for _, set := range sets {
		for _, feature := range set {
			if missing := int(feature) + 1 - len(having); missing > 0 {
				having = append(having, make([]int32, missing)...)
			}
			having[feature]++
		}
	}
	return having
}
