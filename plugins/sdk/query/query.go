// Package query reads Furrow's query syntax, which serves search, filters and the conditions of topics:
//
//	("bird flu" OR H5N1) AND (cattle OR cow) NOT seal vaccin* headline:farm =Elders wheat NEAR/5 ban -tag:sponsored
//
// A space means AND. OR binds tighter than it, and NEAR tighter still. Package analysis says what a word matches.
package query

import (
	"slices"
	"sync"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// Query is a condition on an article. It is safe for concurrent use.
type Query struct {
	// Terms are in the order in which they were written.
	Terms []Term
	Nears []Near
	root  *node
	// patterns caches the terms' patterns by language.
	patterns sync.Map
}

// Term is a word or a phrase of a query, or the value of a field.
type Term struct {
	analysis.Typed
	Field Field
	// Excluded is true if the term stands under NOT or a minus.
	Excluded bool
}

// Near asks for one term of each side, by their indexes, with at most Distance words between the two.
type Near struct {
	Left, Right []int
	Distance    int
}

type operator int

const (
	leaf operator = iota
	near
	and
	or
	not
)

type node struct {
	operator operator
	operands []*node
	// index is that of a leaf in the query's Terms, or of a near in its Nears.
	index int
}

// Eval reports whether the query holds, given whether each of its Terms and Nears does.
func (q *Query) Eval(hasTerm, hasNear func(index int) bool) bool {
	return q.root != nil && q.root.eval(hasTerm, hasNear)
}

func (n *node) eval(hasTerm, hasNear func(int) bool) bool {
	switch n.operator {
	case leaf:
		return hasTerm(n.index)
	case near:
		return hasNear(n.index)
	case not:
		return !n.operands[0].eval(hasTerm, hasNear)
	}
	deciding := n.operator == or
	for _, operand := range n.operands {
		if operand.eval(hasTerm, hasNear) == deciding {
			return deciding
		}
	}
	return !deciding
}

// Patterns reads the terms in a language. Those of a field that has no words are nil.
func (q *Query) Patterns(analyzer *analysis.Analyzer, language string) []*analysis.Pattern {
	language = analyzer.Rules(language)
	if known, found := q.patterns.Load(language); found {
		return known.([]*analysis.Pattern)
	}
	patterns := make([]*analysis.Pattern, len(q.Terms))
	for i, term := range q.Terms {
		if term.Field.HasWords() {
			patterns[i] = analyzer.Pattern(term.Typed, language)
		}
	}
	q.patterns.Store(language, patterns)
	return patterns
}

// ReadsText is false if the query asks nothing of an article's headline and text.
func (q *Query) ReadsText() bool {
	return slices.ContainsFunc(q.Terms, func(t Term) bool { return t.Field.IsText() })
}

// Matches reports whether the query holds of an article.
func (q *Query) Matches(analyzer *analysis.Analyzer, a *Article) bool {
	hasNear := func(i int) bool {
		n := q.Nears[i]
		return slices.ContainsFunc([]Field{Headline, Anywhere}, func(part Field) bool {
			return AreNear(q.spans(analyzer, n.Left, a, part), q.spans(analyzer, n.Right, a, part), n.Distance)
		})
	}
	return q.Eval(func(i int) bool { return q.Has(analyzer, a, i) }, hasNear)
}

// Has reports whether an article has one of the query's terms.
func (q *Query) Has(analyzer *analysis.Analyzer, a *Article, term int) bool {
	t := q.Terms[term]
	if !t.Field.HasWords() {
		return t.holdsOf(a)
	}
	pattern := q.Patterns(analyzer, a.Language)[term]
	return t.Field == Anywhere && pattern.IsIn(a.Headline) || pattern.IsIn(a.Words(analyzer, t.Field))
}

// spans finds some terms in the headline or in the text.
func (q *Query) spans(analyzer *analysis.Analyzer, terms []int, a *Article, part Field) (spans []Span) {
	tokens, patterns := a.Words(analyzer, part), q.Patterns(analyzer, a.Language)
	for at := range tokens {
		for _, i := range terms {
			if length := patterns[i].LengthAt(tokens[at:]); length > 0 && q.Terms[i].Field <= part {
				spans = append(spans, Span{int64(at), int64(at + length)})
			}
		}
	}
	return spans
}

// Span is where a term stands in a text, from its first token to just after its last.
type Span struct{ Start, End int64 }

// AreNear reports whether a span of each list has at most so many tokens between them. The two must not overlap, so
// that "rain NEAR rain" takes two. Each list is in the order of its starts.
func AreNear(left, right []Span, distance int) bool {
	isFollowed := func(by []Span) func(Span) bool {
		return func(s Span) bool {
			i, _ := slices.BinarySearchFunc(by, s.End, func(next Span, end int64) int { return int(next.Start - end) })
			return i < len(by) && by[i].Start-s.End <= int64(distance)
		}
	}
	return slices.ContainsFunc(left, isFollowed(right)) || slices.ContainsFunc(right, isFollowed(left))
}
