package learn

import (
	"cmp"
	"math"
	"slices"
)

// These turn an article's likeness into log-odds.
const (
	// themeShare is how much of the likeness goes by themes, and not by single stems.
	themeShare = 0.6
	steepness  = 4.0
	// An article must clear the cut by a margin. Its keywords help, the more so the more of the topic has them.
	margin, byKeywords, byCoverage = 0.17, 0.35, 0.45
)

// These say when a sample shows a topic at all.
const (
	leastExamples = 20
	// leastSeeds is how many articles' worth of keywords it must have.
	leastSeeds = 3
	// The likeness is trusted in full if the articles above the cut have this mean relevance, and this much more of it
	// than the rest. It is not trusted at all with half of either.
	fullCoverage, fullContrast = 0.18, 0.5
)

// generalize scores each article by how like it is to those that have the keywords, and finds the likeness at which the
// topic ends. It does not feed its own verdicts back, which would let a narrow topic drift.
// It reports false if the sample shows no such topic.
func (f *fitting) generalize(named map[uint64]bool) bool {
	seeds := 0.0
	for _, e := range f.examples {
		seeds += math.Sqrt(e.Relevance)
	}
	if len(f.examples) < leastExamples || seeds < leastSeeds {
		return false
	}
	// The keywords' own stems would make the articles that have them a subject by themselves. So they have no say in
	// how many articles are on topic, only in which.
	blind := make([]vector, len(f.examples))
	for i, e := range f.examples {
		bag := slices.DeleteFunc(slices.Clone(e.Bag), func(stem stemCount) bool { return named[stem.key] })
		blind[i] = f.Space.vectorOf(bag)
	}
	l := f.likenessOf(f.vectors)
	if l == nil {
		return false
	}
	cut := cutAt(f.countOnTopic(cmp.Or(f.likenessOf(blind), l).scores), l.scores)
	trust, coverage := f.assess(l.scores, cut)
	if trust == 0 {
		return false
	}
	scale := trust * steepness
	addScaled(f.Weights, l.weights, float32(scale))
	f.Bias, f.ByRelevance, f.ByLogOdds = scale*(l.bias-cut-margin), scale*(byKeywords+byCoverage*coverage), 1-trust
	for i, v := range f.vectors {
		f.own[i] = scale * (dotSparse(l.weights, v.stems) + dotSparse(l.weights, v.themes) + l.bias - l.scores[i])
	}
	return true
}

// likeness is 0 for the median article without keywords, and 1 for the mean one with them.
type likeness struct {
	weights []float32
	bias    float64
	// scores are those of the examples, each as if it had been left out.
	scores []float64
}

// likenessOf takes a vector for each example. It returns nil if those with keywords have nothing in common.
func (f *fitting) likenessOf(vectors []vector) *likeness {
	l := &likeness{weights: make([]float32, len(f.Weights)), scores: make([]float64, len(vectors))}
	var stems, themes [][]feature
	for _, v := range vectors {
		stems, themes = append(stems, v.stems), append(themes, v.themes)
	}
	if !f.addView(l, stems, 1-themeShare) || !f.addView(l, themes, themeShare) {
		return nil
	}
	return l
}

// addView adds the difference between the mean vector of the articles with keywords and that of the others.
// It reports false if that tells the two no better apart than chance.
func (f *fitting) addView(l *likeness, view [][]feature, share float64) bool {
	with, without := make([]float32, len(l.weights)), make([]float32, len(l.weights))
	seed := func(i int) float64 { return f.examples[i].Relevance * f.examples[i].Relevance }
	seeds := 0.0
	for i, v := range view {
		addSparse(with, v, seed(i))
		addSparse(without, v, 1-seed(i))
		seeds += seed(i)
	}
	others := float64(len(view)) - seeds
	scores, top := make([]float64, len(view)), 0.0
	for i, v := range view {
		q, own := seed(i), squaredLength(v)
		likeSeeds := (dotSparse(with, v) - q*own) / (seeds - q + 1e-6)
		likeOthers := (dotSparse(without, v) - (1-q)*own) / (others - (1 - q) + 1e-6)
		scores[i] = likeSeeds - likeOthers
		top += q * scores[i] / seeds
	}
	base := f.medianWithoutKeywords(scores)
	if top-base < 1e-4 || others < 1 {
		return false
	}
	scale := share / (top - base)
	addScaled(l.weights, with, float32(scale/seeds))
	addScaled(l.weights, without, float32(-scale/others))
	l.bias -= scale * base
	for i, score := range scores {
		l.scores[i] += scale * (score - base)
	}
	return true
}

// medianWithoutKeywords takes those with the fewest if nearly all articles have some.
func (f *fitting) medianWithoutKeywords(scores []float64) float64 {
	relevances := make([]float64, len(scores))
	for i, e := range f.examples {
		relevances[i] = e.Relevance
	}
	slices.Sort(relevances)
	var without []float64
	for i, e := range f.examples {
		if e.Relevance <= relevances[len(relevances)/10] {
			without = append(without, scores[i])
		}
	}
	slices.Sort(without)
	return without[len(without)/2]
}

// assess says how far the articles above a cut are the keywords' subject, from 0 to 1, and their mean relevance.
func (f *fitting) assess(scores []float64, cut float64) (trust, coverage float64) {
	var inside, outside float64
	var rest []float64
	for i, e := range f.examples {
		if scores[i] > cut {
			inside += e.Relevance
		} else {
			outside += e.Relevance
			rest = append(rest, scores[i])
		}
	}
	if len(rest) == 0 || inside == 0 {
		return 0, 0
	}
	coverage = inside / float64(len(scores)-len(rest)+1)
	contrast := 1 - (outside+coverage)/float64(len(rest)+1)/coverage
	return ramp(coverage, fullCoverage/2, fullCoverage) * ramp(contrast, fullContrast/2, fullContrast), coverage
}

// ramp goes from 0 to 1 between two values.
func ramp(x, none, full float64) float64 {
	return min(max((x-none)/(full-none), 0), 1)
}

func squaredLength(features []feature) (sum float64) {
	for _, f := range features {
		sum += float64(f.value * f.value)
	}
	return sum
}
