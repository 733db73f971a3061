package score

import (
	"math"

	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// evenLikeness is the point between the rest (0) and the core (1) at which an article is as likely on topic as not.
const evenLikeness = 0.35

// runningMean follows the latest twenty or so values.
type runningMean struct {
	Mean  float64
	Count int
}

func (m *runningMean) add(value float64) {
	m.Count++
	m.Mean += (value - m.Mean) / float64(min(m.Count, 20))
}

// sureByLikeness says how surely an article is on topic, when the topic is only a few keywords. Those also match other
// subjects, and miss some of their own, so it asks how like the article is to the core: the articles in which several
// keywords meet. The label is the same figure for the lexicon to learn from, with a little more say for the keywords.
func (f *focused) sureByLikeness(o sdk.Outcome, headline, text, all []analysis.Token) (sure, label float64) {
	relevance, terms := f.classifier.ByWords(f.language, headline, text)
	hit := o.Result == sdk.ResultHit || o.Relevance > 0 && relevance >= 0.5 // zero is the veto of a match
	inCore := hit && relevance >= 0.7 && terms >= min(2, len(f.Terms))
	likeness := f.Lexicon.judgeTitle(all) / math.Sqrt(float64(len(all)+1))
	typical := 0.6
	if f.Core.Count >= 5 && f.Rest.Count >= 2 && f.Core.Mean > f.Rest.Mean {
		typical = learn.Logistic(8 * ((likeness-f.Rest.Mean)/(f.Core.Mean-f.Rest.Mean) - evenLikeness))
	} else if !hit {
		typical = 0
	}
	switch {
	case inCore:
		f.Core.add(likeness)
		sure, label = max(typical, 0.8), max(typical, 0.8)
	case hit:
		sure, label = typical, typical*relevance
	default:
		f.Rest.add(likeness)
		sure, label = typical, 0
	}
	// The classifier's word is one vote of three, since it also accepts the edges of the topic,
	// which lead away from it.
	// The sum is raised, since the classifier tends to no: what it sends cannot be taken back.
	votes := 0.6*learn.LogOdds(o.Relevance) + 0.8*learn.LogOdds(sure) + 0.2*learn.LogOdds(relevance)
	sure = learn.Logistic(votes + 0.5)
	return sure, 0.9*sure + 0.1*label
}
