// Package cluster groups pages into templates, by agglomerative hierarchical clustering on the MinHash signatures of
// their tag paths. It also labels groups, and compares one article with others.
package cluster

import (
	"math"
	"math/bits"

	"github.com/furrow/furrow/server/internal/web/dedup"
)

const (
	// hashes is a signature's length. It estimates a similarity of 0.2 to within 0.025, as a standard deviation.
	hashes = 256
	lanes  = 4
)

// Set holds the distinct features of one item. Features are numbered from zero, with few gaps.
type Set []uint32

// signature has 16 bits for each hash function, four to a word. The share of
// places in which two signatures agree estimates their sets' Jaccard similarity.
type signature [hashes / lanes]uint64

// sign derives all the hash functions from two, after Kirsch and Mitzenmacher.
func sign(set Set) (s signature) {
	var least [hashes]uint32
	for i := range least {
		least[i] = math.MaxUint32
	}
	for _, feature := range set {
		seed := dedup.Mix(uint64(feature) + 1)
		hash, step := uint32(seed), uint32(seed>>32)|1
		for i := range least {
			hash += step
			least[i] = min(least[i], hash)
		}
	}
	for i, hash := range least {
		s[i/lanes] |= uint64(uint16(hash)) << (i % lanes * 16) // the high bits of a minimum are mostly zero
	}
	return s
}

func (s *signature) at(i int) uint64 {
	return s[i/lanes] >> (i % lanes * 16) & math.MaxUint16
}

// agreement counts the places in which two signatures are equal.
func (s *signature) agreement(other *signature) int {
	const low = 0x7FFF_7FFF_7FFF_7FFF
	different := 0
	for i, word := range s {
		x := word ^ other[i]
		different += bits.OnesCount64((x&low + low | x) &^ low) // one top bit for each lane that is not zero
	}
	return hashes - different
}

// absorb takes each place from the other signature with a given chance. If that is the other
// group's share of the members, each place ends up as that of a random member. Two groups'
// signatures then agree by the mean similarity of their members, which is average linkage.
func (s *signature) absorb(other *signature, chance float64, seed uint64) {
	threshold := uint64(chance * (1 << 32))
	for i := range hashes {
		if dedup.Mix(seed*hashes+uint64(i))>>32 < threshold {
			lane := uint64(math.MaxUint16) << (i % lanes * 16)
			s[i/lanes] = s[i/lanes]&^lane | other[i/lanes]&lane
		}
	}
}

// Dice converts a Jaccard similarity.
func Dice(jaccard float64) float64 { return 2 * jaccard / (1 + jaccard) }

// Jaccard converts a Dice similarity.
func Jaccard(dice float64) float64 { return dice / (2 - dice) }
