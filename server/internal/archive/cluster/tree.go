package cluster

import (
	"cmp"
	"context"
	"slices"
)

const (
	// leastAgreement is where the tree ends. Below it, what two sets share is chance.
	leastAgreement = 8
	// An item is compared with at most bands × reach others, however many there are.
	bands = 128
	reach = 2
)

// pair is two items.
type pair struct{ a, b int32 }

// join is one step of the agglomeration: the group that b leads goes into the one that a leads.
type join struct {
	pair
	agreement int
}

// Tree is a hierarchy of groups.
type Tree struct {
	sets []Set
	// joins are in order, so their agreement never rises.
	joins []join
}

// Grow joins the most similar groups first, by average linkage. The same sets always give the same tree.
func Grow(ctx context.Context, sets []Set) (*Tree, error) {
	signatures := make([]signature, len(sets))
	for i, set := range sets {
		signatures[i] = sign(set)
	}
	waiting, err := candidates(ctx, sets, signatures)
	if err != nil {
		return nil, err
	}
	tree, groups := &Tree{sets: sets}, newPartition(len(sets))
	for level := hashes; level >= leastAgreement; level-- {
		for _, p := range distinct(waiting[level], groups) {
			a, b := groups.leader(p.a), groups.leader(p.b)
			if a == b {
				continue
			}
			// The groups may have grown apart since the pair was measured. It then waits for its new level.
			if now := signatures[a].agreement(&signatures[b]); now < level {
				if now >= leastAgreement {
					waiting[now] = append(waiting[now], pair{a, b})
				}
				continue
			}
			if groups.size(a) < groups.size(b) {
				a, b = b, a
			}
			share := float64(groups.size(b)) / float64(groups.size(a)+groups.size(b))
			signatures[a].absorb(&signatures[b], share, uint64(b))
			groups.join(a, b)
			tree.joins = append(tree.joins, join{pair{a, b}, level})
		}
		waiting[level] = nil
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return tree, nil
}

// candidates lists the pairs that are worth a look, by their agreement. For each band, the items are sorted
// by one hash and then the next. Each meets the few that follow it and have the same first hash.
func candidates(ctx context.Context, sets []Set, signatures []signature) (pairs [hashes + 1][]pair, _ error) {
	order := make([]uint64, 0, len(sets))
	for band := 0; band < bands && ctx.Err() == nil; band++ {
		order = order[:0]
		for i, set := range sets {
			if len(set) > 0 {
				order = append(order, signatures[i].at(2*band)<<48|signatures[i].at(2*band+1)<<32|uint64(i))
			}
		}
		slices.Sort(order)
		for i, key := range order {
			for _, other := range order[i+1 : min(i+1+reach, len(order))] {
				if key>>48 != other>>48 {
					break
				}
				a, b := int32(key), int32(other)
				if level := signatures[a].agreement(&signatures[b]); level >= leastAgreement {
					pairs[level] = append(pairs[level], pair{a, b})
				}
			}
		}
	}
	return pairs, ctx.Err()
}

// distinct leaves one pair for any two groups.
func distinct(pairs []pair, groups partition) []pair {
	kept := pairs[:0]
	for _, p := range pairs {
		if a, b := groups.leader(p.a), groups.leader(p.b); a != b {
			kept = append(kept, pair{min(a, b), max(a, b)})
		}
	}
	key := func(p pair) int64 { return int64(p.a)<<32 | int64(p.b) }
	slices.SortFunc(kept, func(p, q pair) int { return cmp.Compare(key(p), key(q)) })
	return slices.Compact(kept)
}

// Group is one cluster.
type Group struct {
	// Members are indexes of the sets, in order.
	Members []int32
	// Similarity is the level at which its last two parts joined, and 1 for a single item.
	Similarity float64
}

// Cut gives the groups whose parts have at least a Jaccard similarity, the largest first.
func (t *Tree) Cut(level float64) []Group {
	const rounding = 1e-9 // a level may have been converted from Dice
	groups, joinedAt := newPartition(len(t.sets)), map[int32]float64{}
	for _, j := range t.joins {
		if similarity := float64(j.agreement) / hashes; similarity >= level-rounding {
			groups.join(j.a, j.b)
			joinedAt[j.a] = similarity
		}
	}
	var all []Group
	for leader, members := range groups.members {
		if len(members) > 0 {
			slices.Sort(members)
			all = append(all, Group{Members: members, Similarity: cmp.Or(joinedAt[int32(leader)], 1)})
		}
	}
	slices.SortFunc(all, func(a, b Group) int {
		return cmp.Or(cmp.Compare(len(b.Members), len(a.Members)), cmp.Compare(a.Members[0], b.Members[0]))
	})
	return all
}

// partition says which group each item is in. A group goes by one of its items, the leader.
type partition struct {
	leaders []int32
	members [][]int32
}

func newPartition(items int) partition {
	p := partition{make([]int32, items), make([][]int32, items)}
	for i := range int32(items) {
		p.leaders[i], p.members[i] = i, []int32{i}
	}
	return p
}

func (p partition) leader(item int32) int32 { return p.leaders[item] }

func (p partition) size(leader int32) int { return len(p.members[leader]) }

// join moves the group of leader b, which should be the smaller, into that of leader a.
func (p partition) join(a, b int32) {
	for _, item := range p.members[b] {
		p.leaders[item] = a
	}
	p.members[a], p.members[b] = append(p.members[a], p.members[b]...), nil
}
