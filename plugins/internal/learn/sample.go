package learn

import (
	"cmp"
	"math"
	"slices"
)

const (
	// keptStems is how many of an article's weightiest stems others can find it by.
	keptStems = 50
	// themeWeight is what shared themes count for in the likeness of two articles, beside shared stems.
	themeWeight = 0.15
	// neighboursPerRoot times the root of the sample's size is how many neighbours an article has, or leastNeighbours.
	neighboursPerRoot, leastNeighbours = 0.8, 10
	// In each round of spreading, an article takes this share of its evidence from its neighbours.
	fromNeighbours, spreadRounds = 0.8, 8
)

// sample holds the articles of a fit, so that a text can be judged by those that are most like it.
type sample struct {
	// Digests tell which article a text is itself, so that none vouches for itself.
	Digests []uint64
	// Themes has the projection of one article after the other.
	Themes []float32
	// ByStem lists for each stem of the space the articles that are found by it.
	ByStem [][]feature
	// Evidence is each article's, once it has spread.
	Evidence []float32
}

func newSample(s *space, bags []Bag, vectors []vector) *sample {
	all := &sample{ByStem: make([][]feature, len(s.Keys))}
	for i, v := range vectors {
		all.Digests = append(all.Digests, bags[i].digest())
		for _, f := range v.themes {
			all.Themes = append(all.Themes, f.Value)
		}
		for _, f := range largest(v.stems, keptStems) {
			all.ByStem[f.Index] = append(all.ByStem[f.Index], feature{int32(i), f.Value})
		}
	}
	return all
}

// link gives the neighbours of each article.
func (s *sample) link(vectors []vector) [][]feature {
	neighbours := make([][]feature, len(vectors))
	for i, v := range vectors {
		neighbours[i] = s.neighbours(s.Digests[i], v)
	}
	return neighbours
}

// spread sets the evidence from the articles' relevances, and gives the support of each. With marks, a marked
// article starts from its mark instead, and takes little from its neighbours.
func (s *sample) spread(neighbours [][]feature, examples []Example, withMarks bool) (supports []float64) {
	own, taken := make([]float64, len(examples)), make([]float64, len(examples))
	s.Evidence = make([]float32, len(examples))
	for i, e := range examples {
		own[i], taken[i] = e.Relevance, fromNeighbours
		if withMarks && e.Marked {
			own[i], taken[i] = e.answer(), 1-fromNeighbours
		}
		s.Evidence[i] = float32(own[i])
	}
	for range spreadRounds {
		before := slices.Clone(s.Evidence)
		for i, near := range neighbours {
			s.Evidence[i] = float32((1-taken[i])*own[i] + taken[i]*dotSparse(before, near))
		}
	}
	for _, near := range neighbours {
		supports = append(supports, s.support(near))
	}
	return supports
}

// support runs from 0 to 1. It is a root, which evens out its scatter on topic and off.
func (s *sample) support(neighbours []feature) float64 {
	return math.Sqrt(dotSparse(s.Evidence, neighbours))
}

// neighbours gives the articles that are most like a text, with weights that add up to one.
func (s *sample) neighbours(digest uint64, v vector) []feature {
	themes, likeness := make([]float32, len(v.themes)), make([]feature, len(s.Digests))
	for i, f := range v.themes {
		themes[i] = f.Value
	}
	for i := range likeness {
		shared := max(dot(themes, s.Themes[i*len(themes):]), 0)
		likeness[i] = feature{int32(i), themeWeight * shared * shared}
	}
	for _, stem := range v.stems {
		for _, article := range s.ByStem[stem.Index] {
			likeness[article.Index].Value += stem.Value * article.Value
		}
	}
	for i, other := range s.Digests {
		if other == digest {
			likeness[i].Value = 0
		}
	}
	nearest := largest(likeness, max(int(neighboursPerRoot*math.Sqrt(float64(len(likeness)))), leastNeighbours))
	total := float32(squaredLength(nearest) + 1e-6)
	for i := range nearest {
		nearest[i].Value *= nearest[i].Value / total
	}
	return nearest
}

// largest gives up to so many of the features whose values are above zero, the largest first.
func largest(features []feature, limit int) []feature {
	best, least := make([]feature, 0, limit+1), float32(0)
	for _, f := range features {
		if f.Value <= least {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, f, func(a, b feature) int { return cmp.Compare(b.Value, a.Value) })
		best = slices.Insert(best, at, f)
		if len(best) > limit {
			best, least = best[:limit], best[limit].Value
		}
	}
	return best
}

// fits is false of a sample that was damaged in storage.
func (s *sample) fits(space *space) bool {
	articles := len(s.Digests)
	isUnknown := func(f feature) bool { return f.Index < 0 || int(f.Index) >= articles }
	return len(s.Evidence) == articles && len(s.Themes) == articles*space.Rank && len(s.ByStem) == len(space.Keys) &&
		!slices.ContainsFunc(s.ByStem, func(list []feature) bool { return slices.ContainsFunc(list, isUnknown) })
}
