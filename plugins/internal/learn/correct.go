package learn

import "math/rand/v2"

// How far marks may move each kind of weight, as the standard deviation of its prior.
const (
	stemFreedom, themeFreedom     = 3.0, 3.5
	biasFreedom, relevanceFreedom = 0.75, 2.2
)

const (
	// typicalRelevance is taken off the relevance, so that its weight does not stand in for the bias.
	typicalRelevance = 0.3
	passes           = 100
)

// correct fits what brings the log-odds of the marked examples nearer to their marks.
func (m *Model) correct(examples []Example, vectors []vector) {
	bias, relevance := len(m.Corrections), len(m.Corrections)+1
	var marks []labelled
	for i, e := range examples {
		if !e.Marked {
			continue
		}
		v := vectors[i]
		features := []feature{
			{int32(bias), float32(biasFreedom)},
			{int32(relevance), float32(relevanceFreedom * (e.Relevance - typicalRelevance))},
		}
		features = appendScaled(appendScaled(features, v.stems, stemFreedom), v.themes, themeFreedom)
		marks = append(marks, labelled{features, m.beforeMarks(e.Bag, v, e.Relevance), e.OnTopic})
	}
	change, stems := regress(marks, relevance+1), len(m.Space.Keys)
	addScaled(m.Corrections[:stems], change[:stems], stemFreedom)
	addScaled(m.Corrections[stems:], change[stems:bias], themeFreedom)
	m.ByRelevance = relevanceFreedom * float64(change[relevance])
	m.Bias = biasFreedom*float64(change[bias]) - m.ByRelevance*typicalRelevance
}

func appendScaled(to, features []feature, factor float64) []feature {
	for _, f := range features {
		to = append(to, feature{f.Index, f.Value * float32(factor)})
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

func squaredLength(features []feature) (sum float64) {
	for _, f := range features {
		sum += float64(f.Value * f.Value)
	}
	return sum
}
