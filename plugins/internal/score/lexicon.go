package score

import (
	"maps"
	"math"
	"strings"

	"github.com/furrow/furrow/plugins/internal/words"
)

// maxStems bounds the lexicon. Past it, the rare stems are forgotten.
const maxStems = 150_000

// lexicon learns which words go with the topic, so that a link can be
// recognised by words that the topic does not have. It reads the articles that
// are fetched, and overhears the far more numerous titles of those that are not.
type lexicon struct {
	Stems map[string]*usage
	// Total holds the same sums for all texts.
	Total usage
	// WidenedAt is Total.On when the topic was last widened.
	WidenedAt float32
}

type usage struct {
	// Word is one spelling of the stem.
	Word string
	// On and Off count the articles that use it, split by how surely each is on topic.
	On, Off float32
	// Titles counts the link titles that use it, and Named those of them that also name the topic.
	Titles, Named float32
}

func newLexicon() lexicon {
	return lexicon{Stems: map[string]*usage{}}
}

// eachOnce calls count for the total and for each different stem.
func (l *lexicon) eachOnce(tokens []words.Token, count func(*usage)) {
	for rarest := float32(2); len(l.Stems) > maxStems; rarest *= 2 {
		maps.DeleteFunc(l.Stems, func(_ string, u *usage) bool { return u.On+u.Off+u.Titles < rarest })
	}
	count(&l.Total)
	seen := make(map[*usage]bool, len(tokens))
	for _, token := range tokens {
		u := l.Stems[token.Stem]
		if u == nil {
			u = &usage{Word: strings.Clone(token.Word)}
			l.Stems[token.Stem] = u
		}
		if !seen[u] {
			seen[u] = true
			count(u)
		}
	}
}

func (l *lexicon) read(text []words.Token, sure float64) {
	l.eachOnce(text, func(u *usage) { u.On, u.Off = u.On+float32(sure), u.Off+float32(1-sure) })
}

func (l *lexicon) overhear(title []words.Token, affinity float64) {
	if len(title) >= headlineWords {
		l.eachOnce(title, func(u *usage) { u.Titles, u.Named = u.Titles+1, u.Named+float32(min(2*affinity, 1)) })
	}
}

// lift is the log of how much more often on-topic articles use a word than others do. It is 0 for an unknown word.
func (l *lexicon) lift(u *usage) float64 {
	return logOddsRatio(u.On, u.Off, l.Total.On, l.Total.Off)
}

// logOddsRatio compares a split with the overall one, towards which it is drawn while its counts are low.
func logOddsRatio(yes, no, allYes, allNo float32) float64 {
	const pull = 2
	share := float64(allYes+1) / float64(allYes+allNo+2)
	return math.Log((float64(yes)/share + pull) / (float64(no)/(1-share) + pull))
}

// judge sums the lifts of a text's words, scaled for its length, and also gives the highest.
func (l *lexicon) judge(text []words.Token) (overall, best float64) {
	for _, token := range text {
		if u := l.Stems[token.Stem]; u != nil {
			lift := l.lift(u)
			overall, best = overall+lift, max(best, lift)
		}
	}
	return overall / math.Sqrt(float64(len(text)+1)) / 2, best / 2
}

// company says how far a title's words are those of titles that name the topic.
func (l *lexicon) company(title []words.Token) (overall float64) {
	for _, token := range title {
		if u := l.Stems[token.Stem]; u != nil {
			overall += logOddsRatio(u.Named, u.Titles-u.Named, l.Total.Named, l.Total.Titles-l.Total.Named)
		}
	}
	return overall / math.Sqrt(float64(len(title)+1)) / 2
}
