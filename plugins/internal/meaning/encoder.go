package meaning

import (
	"fmt"
	"math"
	"slices"
)

// The shape of the model.
const (
	layers          = 12
	heads           = 12
	headDimensions  = Dimensions / heads
	innerDimensions = 1536
	maxPositions    = 512
)

// encoder is a BERT, whose outputs for a text's tokens are averaged.
type encoder struct {
	*weights
	positions, segments []float32
	inputNorm           norm
	layers              [layers]layer
	gelu                *geluTable
	// Room for the batch at hand.
	state, queries, keys, values, mixed, inner matrix
}

type layer struct {
	query, key, value, merge, widen, narrow linear
	attentionNorm, outputNorm               norm
}

func openEncoder(path string) (*encoder, error) {
	w, err := openWeights(path)
	if err != nil {
		return nil, err
	}
	readLinear := func(name string, inputs, outputs int) linear {
		return linear{w.tensor(name+".weight", inputs*outputs), w.tensor(name+".bias", outputs)}
	}
	readNorm := func(name string) norm {
		return norm{w.tensor(name+".LayerNorm.weight", Dimensions), w.tensor(name+".LayerNorm.bias", Dimensions)}
	}
	e := &encoder{
		weights:   w,
		positions: w.tensor("embeddings.position_embeddings.weight", maxPositions*Dimensions),
		segments:  w.tensor("embeddings.token_type_embeddings.weight", 2*Dimensions),
		inputNorm: readNorm("embeddings"),
		gelu:      newGELUTable(),
		state:     make(matrix, Dimensions),
		queries:   make(matrix, Dimensions),
		keys:      make(matrix, Dimensions),
		values:    make(matrix, Dimensions),
		mixed:     make(matrix, Dimensions),
		inner:     make(matrix, innerDimensions),
	}
	for i := range e.layers {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		e.layers[i] = layer{
			query:         readLinear(name+"attention.self.query", Dimensions, Dimensions),
			key:           readLinear(name+"attention.self.key", Dimensions, Dimensions),
			value:         readLinear(name+"attention.self.value", Dimensions, Dimensions),
			merge:         readLinear(name+"attention.output.dense", Dimensions, Dimensions),
			attentionNorm: readNorm(name + "attention.output"),
			widen:         readLinear(name+"intermediate.dense", Dimensions, innerDimensions),
			narrow:        readLinear(name+"output.dense", innerDimensions, Dimensions),
			outputNorm:    readNorm(name + "output"),
		}
	}
	if w.err != nil {
		w.close()
		return nil, w.err
	}
	return e, nil
}

// span is the columns that hold the tokens of one text.
type span struct{ from, to int }

// encode returns the vectors of texts that have batchTokens tokens at most between them.
func (e *encoder) encode(texts [][]int32) ([]Vector, error) {
	spans := make([]span, len(texts))
	columns := 0
	for i, tokens := range texts {
		if err := e.embed(tokens, columns); err != nil {
			return nil, err
		}
		spans[i] = span{columns, columns + len(tokens)}
		columns += len(tokens)
	}
	e.inputNorm.apply(e.state, columns)
	for _, l := range e.layers {
		l.query.set(e.queries, e.state, columns)
		l.key.set(e.keys, e.state, columns)
		l.value.set(e.values, e.state, columns)
		for head := range heads {
			for _, text := range spans {
				e.attend(head, text)
			}
		}
		l.merge.add(e.state, e.mixed, columns)
		l.attentionNorm.apply(e.state, columns)
		l.widen.set(e.inner, e.state, columns)
		e.gelu.apply(e.inner, columns)
		l.narrow.add(e.state, e.inner, columns)
		l.outputNorm.apply(e.state, columns)
	}
	vectors := make([]Vector, len(texts))
	for i, text := range spans {
		vectors[i] = e.pool(text)
	}
	return vectors, nil
}

// embed puts a text's tokens into the state, from the given column on.
func (e *encoder) embed(tokens []int32, column int) error {
	for position, token := range tokens {
		values, err := e.row("embeddings.word_embeddings.weight", int(token))
		if err != nil {
			return err
		}
		for d, value := range values {
			e.state[d][column+position] = value + e.segments[d] + e.positions[position*Dimensions+d]
		}
	}
	return nil
}

// attend gives each token of a text a mix of the values of all of them, by how well their keys answer its query.
func (e *encoder) attend(head int, text span) {
	const rows = headDimensions
	queries := (*[rows]row)(e.queries[head*rows:])
	keys := (*[rows]row)(e.keys[head*rows:])
	values := (*[rows]row)(e.values[head*rows:])
	mixed := (*[rows]row)(e.mixed[head*rows:])
	var room row
	shares := room[text.from:text.to]
	for token := text.from; token < text.to; token++ {
		for other := text.from; other < text.to; other++ {
			var sum float32
			for d := range rows {
				sum += queries[d][token] * keys[d][other]
			}
			room[other] = sum / float32(math.Sqrt(rows))
		}
		softmax(shares)
		for d := range rows {
			var sum float32
			for other, value := range values[d][text.from:text.to] {
				sum += shares[other] * value
			}
			mixed[d][token] = sum
		}
	}
}

func softmax(values []float32) {
	highest := slices.Max(values)
	var sum float32
	for i, value := range values {
		values[i] = float32(math.Exp(float64(value - highest)))
		sum += values[i]
	}
	for i := range values {
		values[i] /= sum
	}
}

// pool returns the direction of the mean of a text's tokens.
func (e *encoder) pool(text span) Vector {
	var v Vector
	for d := range v {
		for _, value := range e.state[d][text.from:text.to] {
			v[d] += value
		}
	}
	length := float32(math.Sqrt(v.Cosine(&v)))
	for d := range v {
		v[d] /= length
	}
	return v
}
