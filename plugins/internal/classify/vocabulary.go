package classify

import (
	"maps"
	"slices"

	"github.com/furrow/furrow/plugins/internal/topic"
)

// vocabulary is the topic's own terms, followed by any that a crawl has added.
type vocabulary struct {
	added        map[string]float64
	terms        []topic.Term
	matcher      *topic.Matcher
	hasFirmTerms bool
}

func (c *Classifier) newVocabulary(added map[string]float64) *vocabulary {
	terms := slices.Clone(c.Terms)
	for _, text := range slices.Sorted(maps.Keys(added)) {
		if added[text] > 0 {
			terms = append(terms, topic.Term{Text: text, Weight: min(added[text], topic.Strong)})
		}
	}
	return &vocabulary{
		added: added, terms: terms, matcher: topic.NewMatcher(c.analyzer, terms, c.Ignore),
		hasFirmTerms: slices.ContainsFunc(c.Terms, func(term topic.Term) bool { return term.Weight > 1 }),
	}
}

func (c *Classifier) vocabularyWith(added map[string]float64) *vocabulary {
	if len(added) == 0 {
		return c.own
	}
	v := c.widened.Load()
	if v == nil || !maps.Equal(v.added, added) {
		v = c.newVocabulary(added)
		c.widened.Store(v)
	}
	return v
}
