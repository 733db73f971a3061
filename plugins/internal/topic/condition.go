package topic

import (
	"slices"

	"github.com/furrow/furrow/plugins/sdk/query"
)

// Require adds a query that every on-topic article must match.
func (t *Topic) Require(text string) error {
	condition, err := query.Parse(text)
	if err != nil {
		return err
	}
	t.Conditions = append(t.Conditions, condition)
	return nil
}

// LinkTerms are the topic's own, and the words that its conditions ask for.
func (t *Topic) LinkTerms() []Term {
	terms := slices.Clone(t.Terms)
	for _, condition := range t.Conditions {
		for _, term := range condition.Terms {
			if !term.Excluded {
				terms = append(terms, Term{Text: term.Text, Weight: Strong, Prefix: term.Prefix})
			}
		}
	}
	return terms
}
