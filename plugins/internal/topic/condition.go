package topic

import (
	"fmt"
	"slices"
	"strings"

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

// checkIsNoQuery refuses a keyword that would be taken for the opposite of what it says, or for less.
func checkIsNoQuery(keyword string) error {
	fields := strings.Fields(keyword)
	isSyntax := func(field string) bool {
		isOperator := len(fields) > 1 && slices.Contains([]string{"AND", "OR", "NOT"}, field)
		isExclusion := len(field) > 1 && field[0] == '-' && (field[1] < '0' || field[1] > '9')
		return isOperator && strings.ToUpper(keyword) != keyword || isExclusion ||
			strings.Contains(field, "*") || strings.HasPrefix(field, "headline:")
	}
	if slices.ContainsFunc(fields, isSyntax) {
		return fmt.Errorf("%.60q looks like a query, and keywords are plain words: "+
			"give AND, OR, NOT, -word and prefix* to --match", keyword)
	}
	return nil
}
