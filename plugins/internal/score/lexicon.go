package score

import (
	"maps"
	"math"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// maxStems bounds the lexicon. Past it, the rare stems are forgotten.
const maxStems = 150_000

// lexicon learns which words go with the topic, so that a link can be
// recognised by words that the topic does not have. It reads the articles that
// are fetched, and the far more numerous titles of those that are not.
type lexicon struct {
	// Stems goes by analysis.Form.Key.
	Stems map[uint64]usage
	// Total holds the same sums for all texts.
	Total usage
	texts int32
}

type usage struct {
	// On and Off count the articles that use it, split by how surely each is on topic.
	On, Off float32
	// OnShare and OffShare sum its share of those articles' words.
	OnShare, OffShare float32
	// Titles counts its uses in the titles of links that do not name the topic.
	Titles float32
	// lastText is the number of the last text that had it.
	lastText int32
}

func newLexicon() lexicon {
	return lexicon{Stems: map[uint64]usage{}}
}

func (l *lexicon) makeRoom() {
	for rarest := float32(2); len(l.Stems) > maxStems; rarest *= 2 {
		maps.DeleteFunc(l.Stems, func(_ uint64, u usage) bool { return u.On+u.Off+u.Titles < rarest })
	}
}

func (l *lexicon) read(text []analysis.Token, sure float64) {
	on, off, share := float32(sure), float32(1-sure), 1/float32(len(text))
	l.Total.On, l.Total.Off = l.Total.On+on, l.Total.Off+off
	l.texts++
	l.makeRoom()
	for _, token := range text {
		u := l.Stems[token.Key]
		u.OnShare, u.OffShare = u.OnShare+on*share, u.OffShare+off*share
		if u.lastText != l.texts {
			u.lastText, u.On, u.Off = l.texts, u.On+on, u.Off+off
		}
		l.Stems[token.Key] = u
	}
}

func (l *lexicon) readTitle(title []analysis.Token) {
	if len(title) >= headlineWords {
		l.makeRoom()
		for _, token := range title {
			u := l.Stems[token.Key]
			u.Titles++
			l.Stems[token.Key] = u
			l.Total.Titles++
		}
	}
}

// lift is the log of how much likelier a word is in on-topic articles than in others. Low counts draw it towards 0.
func (l *lexicon) lift(u usage) float64 {
	const pull = 2
	share := float64(l.Total.On+1) / float64(l.Total.On+l.Total.Off+2)
	return math.Log((float64(u.On)/share + pull) / (float64(u.Off)/(1-share) + pull))
}

// judge says by their lifts how on topic a text's words are. It is 0 for unknown words.
func (l *lexicon) judge(text []analysis.Token) float64 {
	return l.sum(text, l.lift)
}

// judgeTitle says how much likelier a title's words are in on-topic articles than in other articles and link titles.
func (l *lexicon) judgeTitle(title []analysis.Token) float64 {
	const unseen = 4e-4
	return l.sum(title, func(u usage) float64 {
		elsewhere := (u.Titles/(l.Total.Titles+200) + u.OffShare/(l.Total.Off+3)) / 2
		return math.Log(float64((u.OnShare/(l.Total.On+3) + unseen) / (elsewhere + unseen)))
	})
}

func (l *lexicon) sum(text []analysis.Token, of func(usage) float64) (sum float64) {
	for _, token := range text {
		if u, isKnown := l.Stems[token.Key]; isKnown {
			sum += of(u)
		}
	}
	return sum / math.Sqrt(float64(len(text)+1)) / 2
}
