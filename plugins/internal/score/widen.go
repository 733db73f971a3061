package score

import (
	"cmp"
	"maps"
	"slices"

	"github.com/furrow/furrow/plugins/internal/words"
)

const (
	// The topic is widened each time that the on-topic articles have grown by a half, from leastRead of each kind on.
	leastRead     = 10
	maxAddedTerms = 40
	// An added term is used by this share of on-topic articles, and has at least this lift. WordNet's need less.
	leastShare, leastRelativeShare = 0.08, 0.02
	leastLift, leastRelativeLift   = 1.6, 1.0
)

// typicality is from 0 to 1. A few keywords also match texts on other subjects.
func (f *focused) typicality(core float64, terms int, headline, text []words.Token) float64 {
	if terms < min(2, len(f.Terms)) {
		return 0.6 * core
	}
	return core
}

// widen gives the terms to add to the topic, or nil if it is not time to. They
// are learnt only from articles that the user's own terms make sure, so one
// added term never vouches for the next.
func (f *focused) widen() map[string]float64 {
	l := &f.Lexicon
	if !f.Widen || l.Total.On < max(leastRead, 1.5*l.WidenedAt) || l.Total.Off < leastRead {
		return nil
	}
	l.WidenedAt = l.Total.On
	worth, weights := map[string]float64{}, map[string]float64{}
	for stem, u := range l.Stems {
		share := float64(u.On / l.Total.On)
		if share < leastRelativeShare || u.On < 3 {
			continue
		}
		token := []words.Token{{Word: u.Word, Stem: stem}}
		switch lift := l.lift(u); {
		case f.affinity(token) > 0:
		case lift >= leastRelativeLift && len(f.relativeMatcher.Find(token)) > 0:
			worth[u.Word], weights[u.Word] = 2*lift*share, 2
		case lift >= leastLift && share >= leastShare:
			worth[u.Word], weights[u.Word] = lift*share, 1
		}
	}
	for i, word := range slices.SortedFunc(maps.Keys(worth), func(a, b string) int { return cmp.Or(cmp.Compare(worth[b], worth[a]), cmp.Compare(a, b)) }) {
		if i >= maxAddedTerms {
			delete(weights, word)
		}
	}
	return weights
}
