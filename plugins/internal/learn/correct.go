package learn

import "math/rand/v2"

// How far marks may move each kind of weight, as the standard deviation of its prior.
const (
	stemFreedom, themeFreedom     = 3.0, 3.5
	biasFreedom, relevanceFreedom = 0.75, 2.2
	// scaleFreedom lets them say that the score so far is too sure, or not sure enough.
	scaleFreedom = 0.4
)

const (
	// typicalRelevance is taken off the relevance, so that its weight does not stand in for the bias.
	typicalRelevance = 0.3
	passes           = 100
)

// correct adds to the score so far what brings it nearer to the marks.
func (f *fitting) correct() {
	bias, relevance, scale := len(f.Weights), len(f.Weights)+1, len(f.Weights)+2
	var marks []labelled
	for i, e := range f.examples {
		if !e.Marked {
			continue
		}
		v := f.vectors[i]
		mark := labelled{offset: f.score(v, e.Relevance) - f.own[i], onTopic: e.OnTopic}
		mark.features = []feature{
			{int32(bias), float32(biasFreedom)},
			{int32(relevance), float32(relevanceFreedom * (e.Relevance - typicalRelevance))},
			{int32(scale), float32(scaleFreedom * mark.offset)},
		}
		mark.features = appendScaled(appendScaled(mark.features, v.stems, stemFreedom), v.themes, themeFreedom)
		marks = append(marks, mark)
	}
	change := regress(marks, scale+1)

	factor := max(1+scaleFreedom*float64(change[scale]), 0)
	for i := range f.Weights {
		freedom := themeFreedom
		if i < len(f.Space.Keys) {
			freedom = stemFreedom
		}
		f.Weights[i] = float32(factor)*f.Weights[i] + float32(freedom)*change[i]
	}
	for i := range f.own {
		f.own[i] *= factor
	}
	byRelevance := relevanceFreedom * float64(change[relevance])
	f.Bias = factor*f.Bias + biasFreedom*float64(change[bias]) - byRelevance*typicalRelevance
	f.ByRelevance = factor*f.ByRelevance + byRelevance
	f.ByLogOdds *= factor
}

func appendScaled(to, features []feature, factor float64) []feature {
	for _, f := range features {
		to = append(to, feature{f.index, f.value * float32(factor)})
	}
	return to
}

// labelled is an example whose answer is known.
type labelled struct {
	features []feature
	// offset is its log-odds before any correction.
	offset  float64
	onTopic bool
}

// regress is logistic regression with a standard normal prior on each weight, by dual coordinate ascent.
// An example that its offset already gets right moves next to nothing.
func regress(examples []labelled, dimensions int) []float32 {
	weights, shares := make([]float32, dimensions), make([]float64, len(examples))
	random := rand.New(rand.NewPCG(1, 1))
	for range passes {
		for _, i := range random.Perm(len(examples)) {
			e := examples[i]
			miss := -Logistic(e.offset + dotSparse(weights, e.features))
			if e.onTopic {
				miss++
			}
			step := (miss - shares[i]) / (1 + squaredLength(e.features)/4)
			shares[i] += step
			addSparse(weights, e.features, step)
		}
	}
	return weights
}
