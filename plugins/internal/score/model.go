package score

import "github.com/furrow/furrow/plugins/internal/learn"

// A link's worth comes from three questions, each answered by a logistic regression over the same features.
type question int

const (
	// isStory: is it an article that the crawl does not have yet?
	isStory question = iota
	// isOnTopic: if so, is it on topic?
	isOnTopic
	// leadsOn: if it is no article, what share of the requests for it and for its new links will be hits?
	leadsOn
	questions
)

const (
	// slotBits bounds the model: features share 2^slotBits weights by their hash.
	slotBits = 19
	// leastDoubt is the least share of its first variance that a weight keeps, so that it can follow a changing crawl.
	leastDoubt = 0.02
	// maxRequests keeps one huge listing from outweighing all the others.
	maxRequests = 10
)

// prior is what is assumed of a kind of feature before any page is fetched.
type prior struct {
	mean [questions]float32
	// variance is how far evidence may move each weight. With none, the question ignores the feature.
	variance [questions]float32
}

type feature struct {
	slot  uint32
	value float32
	*prior
}

// belief is how far the evidence has moved a feature's weights from their
// prior, and by what share it has reduced their variance. So zero is the prior.
type belief struct {
	Shift, Certainty [questions]float32
}

// model is Bayesian logistic regression with independent Gaussian weights,
// updated by assumed-density filtering. It needs no learning rate and one look
// at each example, and it moves most the weights that it knows least about.
type model map[uint32]belief

func (m model) logits(features []feature) (logits [questions]float64) {
	for _, f := range features {
		b := m[f.slot]
		for q := range questions {
			if f.variance[q] > 0 {
				logits[q] += float64(f.value * (f.mean[q] + b.Shift[q]))
			}
		}
	}
	return logits
}

// observe takes in an answer from 0 to 1 that stands for a number of requests.
func (m model) observe(features []feature, q question, answer float64, requests int) {
	for range min(requests, maxRequests) {
		m.observeOnce(features, q, answer)
	}
}

func (m model) observeOnce(features []feature, q question, answer float64) {
	p := learn.Logistic(m.logits(features)[q])
	// A confident mistake has next to no curvature, and would be corrected without bound.
	curvature, spread := float32(max(p*(1-p), 0.2)), float32(0)
	variance := func(f feature) float32 { return f.variance[q] * (1 - m[f.slot].Certainty[q]) }
	for _, f := range features {
		spread += variance(f) * f.value * f.value
	}
	damping := 1 + curvature*spread
	for _, f := range features {
		if b, v := m[f.slot], variance(f); v > 0 {
			b.Shift[q] += v * f.value * float32(answer-p) / damping
			left := (1 - b.Certainty[q]) * (1 - v*f.value*f.value*curvature/damping)
			b.Certainty[q] = 1 - max(left, leastDoubt)
			m[f.slot] = b
		}
	}
}

// hash is FNV-1a over the parts. Saved state depends on it.
func hash(parts ...string) uint32 {
	h := uint32(2166136261)
	for _, part := range parts {
		for i := range len(part) {
			h = (h ^ uint32(part[i])) * 16777619
		}
		h *= 16777619
	}
	return h ^ h>>15
}
