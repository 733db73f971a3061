package learn

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
)

// format changes with the layout of a Model, and with the meaning of its keys.
const format = 1

// Model gives the log-odds that a text is on topic, from its words and its relevance by the topic's own terms.
// It is safe for concurrent use.
type Model struct {
	Format int
	Space  *space
	// Weights has one for each dimension of the space.
	Weights                      []float32
	Bias, ByRelevance, ByLogOdds float64
	// Own takes out of the score of each text of the sample what that text put in, so that none vouches for itself.
	// It goes by the digest of the bag.
	Own []ownPart
}

type ownPart struct {
	Digest uint64
	Score  float64
}

// Judgement is what a Model makes of a text.
type Judgement struct {
	LogOdds float64
	model   *Model
	vector  vector
}

// Judge takes the text's relevance by the topic's own terms, on a scale whose threshold is a half.
func (m *Model) Judge(bag Bag, relevance float64) Judgement {
	v := m.Space.vectorOf(bag)
	score := m.score(v, relevance)
	byDigest := func(part ownPart, digest uint64) int { return cmp.Compare(part.Digest, digest) }
	if i, found := slices.BinarySearchFunc(m.Own, bag.digest(), byDigest); found {
		score -= m.Own[i].Score
	}
	return Judgement{LogOdds: score, model: m, vector: v}
}

func (m *Model) score(v vector, relevance float64) float64 {
	byWords := dotSparse(m.Weights, v.stems) + dotSparse(m.Weights, v.themes)
	return byWords + m.Bias + m.ByRelevance*relevance + m.ByLogOdds*LogOdds(relevance)
}

// Deciding gives the keys of the stems that speak most for the topic, or with a negative sign most against it.
func (j Judgement) Deciding(sign float32, limit int) (keys []uint64) {
	s, weights := j.model.Space, j.model.Weights
	var parts []feature
	for _, f := range j.vector.stems {
		weight := weights[f.index] + j.vector.themeScale*dot(s.themesOf(f.index), weights[len(s.Keys):])
		if part := sign * weight * f.value; part > 0 {
			parts = append(parts, feature{f.index, part})
		}
	}
	slices.SortStableFunc(parts, func(a, b feature) int { return cmp.Compare(b.value, a.value) })
	for _, part := range parts[:min(len(parts), limit)] {
		keys = append(keys, s.Keys[part.index])
	}
	return keys
}

// Encode gives the bytes that Decode takes.
func (m *Model) Encode() ([]byte, error) {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(m); err != nil {
		return nil, fmt.Errorf("encode the model: %w", err)
	}
	return data.Bytes(), nil
}

// Decode reads a model, and checks that its parts fit together.
func Decode(data []byte) (*Model, error) {
	m := &Model{Space: &space{}}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(m); err != nil {
		return nil, fmt.Errorf("decode the model: %w", err)
	}
	s := m.Space
	if m.Format != format || s.Rank < 0 || len(s.IDF) != len(s.Keys) || len(s.Themes) != s.Rank*len(s.Keys) ||
		len(m.Weights) != s.dimensions() {
		return nil, errors.New("decode the model: it is damaged, or of another format")
	}
	s.index()
	return m, nil
}

// WordsAlone is what a few words add to the log-odds of a text, whose relevance is not known.
func (m *Model) WordsAlone(bag Bag) float64 {
	v := m.Space.vectorOf(bag)
	return dotSparse(m.Weights, v.stems) + dotSparse(m.Weights, v.themes)
}
