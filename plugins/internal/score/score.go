// Package score is the stock scorer. It ranks links, and gives articles their points.
package score

import (
	"context"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/internal/words"
	"github.com/furrow/furrow/plugins/sdk"
)

// Scorer ranks links by the topic's terms in and around them.
type Scorer struct {
	*table
	terms *topic.Matcher
}

// New returns a Scorer for the topic.
func New(t *topic.Topic) *Scorer {
	analyzer := &words.Analyzer{}
	return &Scorer{table: newTable(t, analyzer), terms: topic.NewMatcher(analyzer, t.Terms, t.Ignore)}
}

// ScoreLinks implements sdk.Scorer.
func (s *Scorer) ScoreLinks(_ context.Context, candidates []sdk.Candidate) ([]float64, error) {
	priorities := make([]float64, len(candidates))
	for i, c := range candidates {
		var anchor, context, parent float64
		for _, seen := range c.Sightings {
			anchor, context, parent = max(anchor, s.affinity(seen.Anchor)), max(context, s.affinity(seen.Context)), max(parent, seen.ParentRelevance)
		}
		priorities[i] = 0.5*anchor + 0.25*context + 0.15*s.affinity(c.URL) + 0.1*parent
	}
	return priorities, nil
}

func (s *Scorer) affinity(text string) float64 {
	weight := 0.0
	for _, match := range s.terms.Find(s.analyzer.Tokens(text)) {
		weight += s.Terms[match.Term].Weight
	}
	return weight / (weight + topic.Strong)
}
