// Package story tells which articles report the same event, by their words, their names and their times.
package story

import (
	"encoding/binary"
	"iter"
	"maps"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/store/search"
)

const (
	// maxTextBytes is how much of a text is read. News tells its story first, and its background last.
	maxTextBytes   = 3000
	headlineWeight = 2
	// nameWeight favours names and figures, since they tell apart two events of one kind.
	nameWeight = 2
	// countPower makes each repetition of a word count for less.
	countPower = 0.6

	// A stored term takes four bytes. The low bits hold its weight in quarters.
	termBytes   = 4
	weightBits  = 6
	weightSteps = 4
)

// term is a hash of a word's stem.
type term uint32

func termOf(token analysis.Token) term { return term(token.Key>>32^token.Key) >> weightBits }

// termsIn yields stored terms in their order, each with its weight in the text.
func termsIn(stored []byte) iter.Seq2[term, float32] {
	return func(yield func(term, float32) bool) {
		for rest := stored; len(rest) >= termBytes; rest = rest[termBytes:] {
			packed := binary.LittleEndian.Uint32(rest)
			if !yield(term(packed>>weightBits), float32(packed%(1<<weightBits))) {
				return
			}
		}
	}
}

// reader cuts articles into words. It is not safe for concurrent use.
type reader struct {
	analyzer *analysis.Analyzer
	buffer   analysis.Buffer
}

// tokens are good until the next call.
func (r *reader) tokens(text, language string) []analysis.Token {
	r.buffer.Reset()
	return r.buffer.Tokens(r.analyzer, text[:min(len(text), maxTextBytes)], language)
}

// terms weighs the content words of an article, in the form in which they are stored.
func (r *reader) terms(text store.Text) []byte {
	counts, names := map[term]float64{}, map[term]bool{}
	for _, token := range r.tokens(text.Headline, text.Language) {
		if search.IsContentWord(token) {
			counts[termOf(token)] += headlineWeight
		}
	}
	for _, token := range r.tokens(text.Body, text.Language) {
		if !search.IsContentWord(token) {
			continue
		}
		counts[termOf(token)]++
		if isFigure := token.Minor; isFigure || isCapitalised(token) && !token.Break {
			names[termOf(token)] = true
		}
	}
	stored := make([]byte, 0, termBytes*len(counts))
	for _, t := range slices.Sorted(maps.Keys(counts)) {
		weight := math.Pow(counts[t], countPower)
		if names[t] {
			weight *= nameWeight
		}
		steps := min(math.Round(weight*weightSteps), 1<<weightBits-1)
		stored = binary.LittleEndian.AppendUint32(stored, uint32(t)<<weightBits|uint32(steps))
	}
	return stored
}

func isCapitalised(token analysis.Token) bool {
	first, _ := utf8.DecodeRuneInString(token.Written)
	return unicode.IsUpper(first) && !token.Shouted && !token.Minor
}

// isRewritten is true if two versions of a page have so few terms in common that they tell of different things.
func isRewritten(before, after []byte) bool {
	had := maps.Collect(termsIn(before))
	kept := 0
	for t := range termsIn(after) {
		if had[t] > 0 {
			kept++
		}
	}
	return 2*kept < min(len(before), len(after))/termBytes
}
