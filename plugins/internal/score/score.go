// Package score is the stock scorer. It ranks links by one of several strategies, and gives articles their points.
package score

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"

	"github.com/furrow/furrow/plugins/internal/classify"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/internal/wordnet"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// StateFormat changes whenever the strategies' saved state changes its meaning.
const StateFormat = "2"

// Strategies lists the names that New takes. The first is the default.
func Strategies() []string {
	return []string{"focused", "best-first", "naive-bayes", "semantic", "genetic"}
}

// strategy is one way of ranking links.
type strategy interface {
	// priorities gives each candidate a figure from 0 to 1.
	priorities(candidates []sdk.Candidate) []float64
	learn(outcome sdk.Outcome)
	// memory points to all that it has learnt, in a form that gob can save.
	memory() any
}

// Scorer implements sdk.Scorer, sdk.Learner and sdk.ModelUser.
type Scorer struct {
	*table
	reader   *reader
	strategy strategy
	// unfitted is the classifier without a model.
	unfitted *classify.Classifier
	// notices are for the user.
	notices []string
}

// New returns a Scorer for the topic.
func New(t *topic.Topic, name string) (sdk.Scorer, error) {
	analyzer := &analysis.Analyzer{}
	r, err := newReader(t, analyzer)
	if err != nil {
		return nil, err
	}
	s := &Scorer{table: &table{Topic: t, classifier: r.classifier}, reader: r, unfitted: r.classifier}
	switch name {
	case "", "focused":
		s.strategy, err = newFocused(r, t)
	case "best-first":
		s.strategy = newBestFirst(r)
	case "naive-bayes":
		s.strategy = newNaiveBayes(r)
	case "semantic":
		s.strategy, err = newSemantic(r, t)
		if wordnet.Folder() == "" {
			s.notices = []string{topic.NoWordNet}
		}
	case "genetic":
		s.strategy = newGenetic(r)
	default:
		err = fmt.Errorf("there is no strategy %q", name)
	}
	return s, err
}

// DescribeTopic implements sdk.TopicDescriber.
func (s *Scorer) DescribeTopic() sdk.TopicInfo {
	info := s.Topic.DescribeTopic()
	info.Notices = append(info.Notices, s.notices...)
	return info
}

// ScoreLinks implements sdk.Scorer.
func (s *Scorer) ScoreLinks(_ context.Context, candidates []sdk.Candidate) ([]float64, error) {
	return s.strategy.priorities(candidates), nil
}

// Learn implements sdk.Learner.
func (s *Scorer) Learn(_ context.Context, outcomes []sdk.Outcome) error {
	for _, outcome := range outcomes {
		// A redirect's target has the same evidence, and says how the link really turned out.
		if outcome.Result != sdk.ResultRedirect {
			s.reader.turnTo(&outcome)
			s.strategy.learn(outcome)
		}
	}
	return nil
}

// UseModel implements sdk.ModelUser. Only the stock classifier's models can be read.
func (s *Scorer) UseModel(data []byte) {
	fitted, err := s.reader.classifier.Fitted(data)
	if err != nil {
		fitted = s.unfitted
	}
	s.reader.classifier = fitted
}

// SaveState implements sdk.Learner.
func (s *Scorer) SaveState(context.Context) ([]byte, error) {
	var state bytes.Buffer
	if err := gob.NewEncoder(&state).Encode(s.strategy.memory()); err != nil {
		return nil, fmt.Errorf("encode the state: %w", err)
	}
	return state.Bytes(), nil
}

// RestoreState implements sdk.Learner.
func (s *Scorer) RestoreState(_ context.Context, state []byte) error {
	if err := gob.NewDecoder(bytes.NewReader(state)).Decode(s.strategy.memory()); err != nil {
		return fmt.Errorf("decode the state: %w", err)
	}
	return nil
}
