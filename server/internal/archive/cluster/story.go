package cluster

import (
	"context"
	"math"
)

const (
	// leastCosine is what the texts of one story have in common on average, by TF-IDF over all their terms.
	// Reports that share only a subject seldom reach it.
	leastCosine = 0.27
	// sampled is how many members stand for a group in that test.
	sampled = 3
)

// Stories grows the tree of the texts. Their sets leave out the terms that no other text has, so in a small corpus a
// few common words make two sets alike. Groups are therefore joined only if their whole texts are alike too.
func (c *Corpus) Stories(ctx context.Context) (*Tree, error) {
	return grow(ctx, c.Sets(), newCosines(c).tellOneStory)
}

// cosines compares the texts of a corpus as vectors of length 1.
type cosines struct {
	corpus *Corpus
	// idf and sum go by term, and norms by text. sum is all zeros between calls.
	idf, sum, norms []float64
}

func newCosines(c *Corpus) *cosines {
	v := &cosines{corpus: c, sum: make([]float64, len(c.terms))}
	for _, t := range c.terms {
		// Unlike in tfidf, a term that every text has counts for next to nothing.
		v.idf = append(v.idf, math.Log(float64(len(c.texts)+1)/float64(t.texts)))
	}
	for _, text := range c.texts {
		squares := 0.0
		for _, o := range text {
			weight := v.weight(o)
			squares += weight * weight
		}
		v.norms = append(v.norms, math.Sqrt(squares))
	}
	return v
}

func (v *cosines) tellOneStory(a, b []int32) bool {
	product := 0.0
	v.eachWeight(a, func(term uint32, weight float64) { v.sum[term] += weight })
	v.eachWeight(b, func(term uint32, weight float64) { product += v.sum[term] * weight })
	v.eachWeight(a, func(term uint32, _ float64) { v.sum[term] = 0 })
	return product >= leastCosine
}

// eachWeight visits the parts of the mean vector of a group's sample.
func (v *cosines) eachWeight(members []int32, visit func(term uint32, weight float64)) {
	size := min(len(members), sampled)
	for i := range size {
		text := members[i*len(members)/size]
		scale := 1 / v.norms[text] / float64(size)
		for _, o := range v.corpus.texts[text] {
			visit(o.term, v.weight(o)*scale)
		}
	}
}

// weight grows faster than the count. A report repeats its own names, and has an agency's set phrases once.
func (v *cosines) weight(o occurrence) float64 {
	count := float64(o.count)
	return count * math.Sqrt(count) * v.idf[o.term]
}

// StoryLevel is Shortest for a tree of stories. Among a few texts no group pays for its own description,
// so there every join stands.
func StoryLevel(levels []Level) float64 {
	const fewTexts = 30
	if levels[0].Groups < fewTexts {
		return min(levels[len(levels)-1].Similarity, sameAbove)
	}
	return Shortest(levels)
}
