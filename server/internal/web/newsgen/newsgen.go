// Package newsgen makes up news for tests and benchmarks: text with a language's word frequencies, and planted events.
package newsgen

import (
	"math"
	"math/rand/v2"
	"strings"
)

const (
	vocabulary = 100_000
	beats      = 12
	beatWords  = 150
	eventWords = 30
)

// Writer gives the same texts for the same seed.
type Writer struct {
	random *rand.Rand
	words  []string
	beats  [beats][]string
}

// New returns a Writer.
func New(seed uint64) *Writer {
	w := &Writer{random: rand.New(rand.NewPCG(seed, 1)), words: make([]string, vocabulary)}
	for rank := range w.words {
		w.words[rank] = Word(rank)
	}
	for i := range w.beats {
		w.beats[i] = w.draw(beatWords, 200, 5000)
	}
	return w
}

// Word is the word of a rank, from 0 for the commonest. The first few are English stop words.
func Word(rank int) string {
	stop := [...]string{
		"the", "of", "to", "and", "a", "in", "that", "is", "for", "it", "on",
		"was", "with", "as", "by", "at", "from", "has", "be", "have",
	}
	if rank < len(stop) {
		return stop[rank]
	}
	const consonants, vowels = "bdfghjklmnprtvwz", "aiou"
	var word []byte
	for ; rank > 0; rank /= 64 {
		word = append(word, consonants[rank%16], vowels[rank/16%4])
	}
	return string(word) + "k"
}

// rank follows Zipf's law between two ranks.
func (w *Writer) rank(from, to int) int {
	return int(float64(from+1)*math.Pow(float64(to+1)/float64(from+1), w.random.Float64())) - 1
}

func (w *Writer) draw(count, from, to int) []string {
	words := make([]string, count)
	for i := range words {
		words[i] = w.words[w.rank(from, to)]
	}
	return words
}

// Event is something to report. It has words of its own, and shares those of its beat with other events.
type Event struct{ own, beat []string }

// Event makes up an event. Its words are drawn from the language, so they occur elsewhere too.
func (w *Writer) Event() Event {
	return Event{own: w.draw(eventWords, 500, vocabulary), beat: w.beats[w.random.IntN(beats)]}
}

// Report writes about an event afresh. It uses about two thirds of the event's words, which make up
// an eighth of its text. Another tenth is the beat's, and the rest is the language at large.
func (w *Writer) Report(event Event, length int) (headline, text string) {
	own := event.own[:4:4]
	for _, word := range event.own[4:] {
		if w.random.IntN(3) > 0 {
			own = append(own, word)
		}
	}
	write := func(length int, ownShare float64) string {
		var out strings.Builder
		for i := range length {
			switch x := w.random.Float64(); {
			case x < ownShare:
				out.WriteString(own[w.rank(2, len(own)+2)-2])
			case x < ownShare+0.1:
				out.WriteString(event.beat[w.rank(5, beatWords+5)-5])
			default:
				out.WriteString(w.words[w.rank(0, vocabulary)])
			}
			if i%20 == 19 {
				out.WriteByte('.')
			}
			out.WriteByte(' ')
		}
		return strings.TrimSpace(out.String())
	}
	return write(8, 0.5), write(length, 0.125)
}
