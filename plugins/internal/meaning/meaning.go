// Package meaning gives a word or a sentence a vector, which lies near those of like meaning in any of 50 languages.
// It runs the model that package modelfiles names.
package meaning

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime/debug"

	"gonum.org/v1/gonum/blas/gonum"

	"github.com/furrow/furrow/plugins/sdk/modelfiles"
)

// Dimensions is the number of values in a Vector.
const Dimensions = 384

// Vector is the meaning of a text. Its length is 1.
type Vector [Dimensions]float32

// Cosine is 1 for texts that mean the same, and near 0 for those that have nothing in common.
func (v *Vector) Cosine(w *Vector) float64 {
	return float64(gonum.Implementation{}.Sdot(Dimensions, v[:], 1, w[:], 1))
}

// Model makes vectors. It is for one goroutine at a time.
type Model struct {
	dir   string
	cache cache
	// Both are nil until a text is not in the cache.
	tokenizer *tokenizer
	encoder   *encoder
}

// Open finds the model, and reads nothing yet. Its error wraps modelfiles.ErrOff or modelfiles.ErrMissing.
func Open() (*Model, error) {
	dir, err := modelfiles.Find()
	if err != nil {
		return nil, err
	}
	return &Model{dir: dir, cache: userCache(dir)}, nil
}

// Close gives the model's memory back to the system.
func (m *Model) Close() {
	if m.encoder != nil {
		m.encoder.close()
		m.tokenizer, m.encoder = nil, nil
		debug.FreeOSMemory()
	}
}

// Vectors returns the vector of each text, of which the first 128 tokens count. Capitals matter.
// Vectors are cached as they are made, so a call that is cancelled has not worked in vain.
func (m *Model) Vectors(ctx context.Context, texts []string) ([]Vector, error) {
	known := m.cache.find(texts)
	var unknown []string
	for _, text := range texts {
		if known[text] == nil {
			known[text] = &Vector{}
			unknown = append(unknown, text)
		}
	}
	for len(unknown) > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		made, err := m.encodeBatch(unknown)
		if err != nil {
			return nil, fmt.Errorf("the word model in %s is damaged: %w", m.dir, err)
		}
		for i, vector := range made {
			*known[unknown[i]] = vector
		}
		m.cache.add(unknown[:len(made)], made)
		unknown = unknown[len(made):]
	}
	vectors := make([]Vector, len(texts))
	for i, text := range texts {
		vectors[i] = *known[text]
	}
	return vectors, nil
}

// encodeBatch returns the vectors of as many of the first texts as fit in a batch, which is at least one.
func (m *Model) encodeBatch(texts []string) ([]Vector, error) {
	if err := m.load(); err != nil {
		return nil, err
	}
	var batch [][]int32
	room := batchTokens
	for _, text := range texts {
		tokens := m.tokenizer.tokens(text)
		if room -= len(tokens); room < 0 {
			break
		}
		batch = append(batch, tokens)
	}
	return m.encoder.encode(batch)
}

func (m *Model) load() (err error) {
	if m.encoder != nil {
		return nil
	}
	if m.tokenizer, err = readTokenizer(filepath.Join(m.dir, modelfiles.Tokenizer)); err != nil {
		return err
	}
	m.encoder, err = openEncoder(filepath.Join(m.dir, modelfiles.Weights))
	return err
}
