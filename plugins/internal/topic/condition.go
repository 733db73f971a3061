package topic

import (
	"fmt"
	"slices"

	"github.com/furrow/furrow/plugins/sdk/query"
)

// addQuery parses a query, if there is one, into a list.
func addQuery(list *[]*query.Query, name, text string) error {
	if text == "" {
		return nil
	}
	parsed, err := query.Parse(text)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	*list = append(*list, parsed)
	return nil
}

// LinkTerms are the topic's own, or else the words of its sentence, and those that its queries ask for.
func (t *Topic) LinkTerms() []Term {
	own := t.Terms
	if len(own) == 0 {
		own = SentenceWords(t.About)
	}
	return slices.Concat(own, TermsOf(t.Conditions), TermsOf(t.Also))
}

// TermsOf lists the words that some queries ask for in an article's text.
func TermsOf(queries []*query.Query) (terms []Term) {
	for _, q := range queries {
		for _, term := range q.Terms {
			if !term.Excluded && term.Field.IsText() {
				terms = append(terms, Term{Text: term.Text, Weight: Strong, Prefix: term.Prefix})
			}
		}
	}
	return terms
}
