package learn

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	rank = 30
	// shortProjection keeps a text that the themes hardly describe from being blown up to their scale.
	shortProjection = 0.05
	maxStems        = 20_000
	// iterations of the subspace are enough for the leading themes, whose exact order does not matter.
	iterations = 3
)

// space turns a text into a vector of two parts: its stems by TF-IDF, and after those its projection on the sample's
// leading themes, as in latent semantic analysis. The first knows rare names, the second words that go together.
type space struct {
	// Keys are the stems that more than one text of the sample has, in order.
	Keys []uint64
	IDF  []float32
	// Themes is an orthonormal basis: Rank figures for each stem, each a signed byte times the stem's Scale. Whole
	// floats would triple the model, which is stored, sent to every plugin, and read all over for each text.
	Themes []byte
	Scale  []float32
	Rank   int

	indexes map[uint64]int32
}

func newSpace(bags []Bag, leftOut map[uint64]bool) *space {
	having := map[uint64]int{}
	for _, bag := range bags {
		for _, stem := range bag {
			having[stem.key]++
		}
	}
	s := &space{}
	for key, count := range having {
		if count > 1 && !leftOut[key] {
			s.Keys = append(s.Keys, key)
		}
	}
	slices.SortFunc(s.Keys, func(a, b uint64) int { return cmp.Or(having[b]-having[a], cmp.Compare(a, b)) })
	s.Keys = s.Keys[:min(len(s.Keys), maxStems)]
	slices.Sort(s.Keys)
	for _, key := range s.Keys {
		s.IDF = append(s.IDF, float32(math.Log(float64(len(bags)+1)/float64(having[key]))))
	}
	s.index()
	texts := make([][]feature, len(bags))
	for i, bag := range bags {
		texts[i] = s.stemsOf(bag)
	}
	s.findThemes(texts)
	return s
}

func (s *space) index() {
	s.indexes = make(map[uint64]int32, len(s.Keys))
	for i, key := range s.Keys {
		s.indexes[key] = int32(i)
	}
}

func (s *space) dimensions() int { return len(s.Keys) + s.Rank }

// vector is a text in a space.
type vector struct {
	stems, themes []feature
	// themeScale is what the projection was multiplied by.
	themeScale float32
}

func (v vector) dot(weights []float32) float64 {
	return dotSparse(weights, v.stems) + dotSparse(weights, v.themes)
}

func (s *space) vectorOf(bag Bag) vector {
	v := vector{stems: s.stemsOf(bag), themes: make([]feature, s.Rank)}
	projection := make([]float32, s.Rank)
	for _, f := range v.stems {
		factor := f.Value * s.Scale[f.Index]
		for i, figure := range s.themesOf(f.Index)[:len(projection)] {
			projection[i] += factor * float32(int8(figure))
		}
	}
	v.themeScale = float32(1 / math.Sqrt(float64(dot(projection, projection))+shortProjection*shortProjection))
	for i, value := range projection {
		v.themes[i] = feature{int32(len(s.Keys) + i), value * v.themeScale}
	}
	return v
}

func (s *space) themesOf(stem int32) []byte {
	return s.Themes[int(stem)*s.Rank:][:s.Rank]
}

func (s *space) stemsOf(bag Bag) []feature {
	features, squares := make([]feature, 0, len(bag)), float32(1e-9)
	for _, stem := range bag {
		index, known := s.indexes[stem.key]
		if !known {
			continue
		}
		value := s.IDF[index]
		if stem.count > 1 {
			value *= 1 + float32(math.Log(float64(stem.count)))
		}
		features = append(features, feature{index, value})
		squares += value * value
	}
	length := float32(math.Sqrt(float64(squares)))
	for i := range features {
		features[i].Value /= length
	}
	return features
}

// findThemes spans the leading right singular vectors of the texts, by subspace iteration from a seeded start.
func (s *space) findThemes(texts [][]feature) {
	s.Rank = min(rank, len(texts)/2, len(s.Keys))
	random := rand.New(rand.NewPCG(1, 1))
	themes := make([][]float32, s.Rank)
	for k := range themes {
		themes[k] = make([]float32, len(s.Keys))
		for _, text := range texts {
			addSparse(themes[k], text, random.NormFloat64())
		}
	}
	next := make([]float32, len(s.Keys))
	for range iterations {
		for k, theme := range themes {
			clear(next)
			for _, text := range texts {
				addSparse(next, text, dotSparse(theme, text))
			}
			copy(theme, next)
			orthonormalize(theme, themes[:k])
		}
	}
	s.Themes, s.Scale = make([]byte, len(s.Keys)*s.Rank), make([]float32, len(s.Keys))
	for stem := range s.Keys {
		for _, theme := range themes {
			s.Scale[stem] = max(s.Scale[stem], theme[stem]/math.MaxInt8, -theme[stem]/math.MaxInt8, 1e-12)
		}
		for k, theme := range themes {
			s.Themes[stem*s.Rank+k] = byte(int8(math.Round(float64(theme[stem] / s.Scale[stem]))))
		}
	}
}

// orthonormalize leaves zeros if the others already span the vector.
func orthonormalize(v []float32, others [][]float32) {
	before := dot(v, v)
	for _, other := range others {
		addScaled(v, other, -dot(v, other))
	}
	after := dot(v, v)
	if after <= 1e-8*before {
		clear(v)
		return
	}
	scale := float32(1 / math.Sqrt(float64(after)))
	for i := range v {
		v[i] *= scale
	}
}

func dot(a, b []float32) (sum float32) {
	b = b[:len(a)]
	for i, value := range a {
		sum += value * b[i]
	}
	return sum
}

func addScaled(to, from []float32, factor float32) {
	for i, value := range from {
		to[i] += factor * value
	}
}
