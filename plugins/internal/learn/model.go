package learn

import (
	"errors"
	"math"
)

// These turn an article's support and its own relevance into log-odds.
const (
	// Its own words add a little to its support.
	byOwnWords = 0.09
	// If it is full of them it needs none, as the first story on a subject has no neighbours yet.
	byOwnWordsAlone = 0.75
	// Marks overrule a guess more easily if it is held less firmly.
	steepness, steepnessBesideMarks = 12, 9
)

// A fit to fewer than trustedSample articles is the less sure of what it adds to the topic's words, since a few chance
// mentions can mislead it, and what is sent as sure is not taken back.
const trustedSample = 300

// Model gives the log-odds that a text is on topic, from its stems and its relevance by the topic's words.
// It is safe for concurrent use, and gob can encode it.
type Model struct {
	Space *space
	// Sample is nil if only marks have been learnt from.
	Sample               *sample
	Threshold, Steepness float64
	// Expectation is from 0 to 1: how much it counts against an article to have less of the topic's words than its
	// neighbours. It is high if nearly all on-topic articles have them, which keeps a focused crawl from taking all.
	Expectation float64
	// Corrections has one weight for each dimension of the space. With Bias and ByRelevance, it is what marks add.
	Corrections       []float32
	Bias, ByRelevance float64
	// Leaning says how far each dimension goes with the topic. It explains verdicts and ranks links.
	Leaning []float32

	// byThemes says how far each stem goes with the topic through the themes.
	byThemes []float32
}

// Restore readies a model that has been decoded, and checks that its parts fit together.
func (m *Model) Restore() error {
	s := m.Space
	if s == nil || s.Rank < 0 || len(s.IDF) != len(s.Keys) || len(s.Scale) != len(s.Keys) ||
		len(s.Themes) != s.Rank*len(s.Keys) ||
		len(m.Corrections) != s.dimensions() || len(m.Leaning) != s.dimensions() ||
		m.Sample != nil && !m.Sample.fits(s) {
		return errors.New("its parts do not fit together")
	}
	s.index()
	m.setByThemes()
	return nil
}

func (m *Model) setByThemes() {
	m.byThemes = make([]float32, len(m.Space.Keys))
	for stem := range m.byThemes {
		for k, figure := range m.Space.themesOf(int32(stem)) {
			m.byThemes[stem] += m.Space.Scale[stem] * float32(int8(figure)) * m.Leaning[len(m.byThemes)+k]
		}
	}
}

// Judgement is what a Model makes of a text.
type Judgement struct {
	LogOdds float64
	model   *Model
	vector  vector
}

// Judge takes the text's relevance by the topic's words, on a scale whose threshold is a half.
func (m *Model) Judge(bag Bag, relevance float64) Judgement {
	v := m.Space.vectorOf(bag)
	byMarks := v.dot(m.Corrections) + m.Bias + m.ByRelevance*relevance
	return Judgement{LogOdds: m.beforeMarks(bag, v, relevance) + byMarks, model: m, vector: v}
}

func (m *Model) beforeMarks(bag Bag, v vector, relevance float64) (logOdds float64) {
	if m.Sample == nil {
		return LogOdds(relevance)
	}
	support := m.Sample.support(m.Sample.neighbours(bag.digest(), v))
	own := math.Sqrt(relevance)
	score := support + byOwnWords*own - m.Expectation*max(support-own, 0)
	logOdds = m.Steepness * (max(score, byOwnWordsAlone*relevance*relevance) - m.Threshold)
	if logOdds <= 0 {
		return logOdds
	}
	trust := float64(len(m.Sample.Digests)) / trustedSample
	return min(logOdds, max(trust*logOdds, LogOdds(relevance)))
}

// Deciding gives the keys of the stems that speak most for the topic, or with a negative sign most against it.
func (j Judgement) Deciding(sign float32, limit int) (keys []uint64) {
	parts := make([]feature, len(j.vector.stems))
	for i, f := range j.vector.stems {
		weight := j.model.Leaning[f.Index] + j.vector.themeScale*j.model.byThemes[f.Index]
		parts[i] = feature{f.Index, sign * weight * f.Value}
	}
	for _, part := range largest(parts, limit) {
		keys = append(keys, j.model.Space.Keys[part.Index])
	}
	return keys
}

// WordsAlone is about what a few words add to the log-odds of a text, whose relevance is not known.
func (m *Model) WordsAlone(bag Bag) float64 {
	return m.Space.vectorOf(bag).dot(m.Leaning)
}
