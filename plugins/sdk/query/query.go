// Package query reads Furrow's query syntax, which serves search, filters and the conditions of topics:
//
//	("bird flu" OR H5N1) AND (cattle OR cow) NOT seal vaccin* headline:farm -poultry
//
// A space means AND, and OR binds tighter than it. Words match in any inflection, and inside compounds.
package query

import (
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// Query is a condition on a headline and a text. It is safe for concurrent use.
type Query struct {
	// Terms are in the order in which they were written.
	Terms []Term
	root  *node
}

// Term is a word or a phrase of a query.
type Term struct {
	Text string
	// Prefix is true if its last word may go on.
	Prefix bool
	// Headline is true if it must stand in the headline.
	Headline bool
	// Excluded is true if it speaks against a match.
	Excluded bool
}

type operator int

const (
	leaf operator = iota
	and
	or
	not
)

type node struct {
	operator operator
	operands []*node
	// term is a leaf's index in the query's terms.
	term int
}

// Presence says whether a text has a term.
type Presence int

// A term that is all stop words in the text's language is Ignored, as if it had not been written.
const (
	Ignored Presence = iota
	Absent
	Present
)

// Eval reports whether the query holds, given the presence of each of its terms by index.
func (q *Query) Eval(presence func(term int) Presence) bool {
	return q.root != nil && q.root.eval(presence) == Present
}

func (n *node) eval(presence func(int) Presence) Presence {
	switch n.operator {
	case leaf:
		return presence(n.term)
	case not:
		return [...]Presence{Ignored: Ignored, Absent: Present, Present: Absent}[n.operands[0].eval(presence)]
	}
	deciding, result := Absent, Ignored
	if n.operator == or {
		deciding = Present
	}
	for _, operand := range n.operands {
		value := operand.eval(presence)
		if value == deciding {
			return value
		}
		result = max(result, value)
	}
	return result
}

// Matches reports whether the query holds of an article, given as the analyzer's tokens in one language.
func (q *Query) Matches(analyzer *analysis.Analyzer, language string, headline, text []analysis.Token) bool {
	return q.Eval(func(i int) Presence {
		term := q.Terms[i]
		pattern := term.Pattern(analyzer, language)
		switch {
		case len(pattern.Tokens) == 0:
			return Ignored
		case pattern.IsIn(headline), !term.Headline && pattern.IsIn(text):
			return Present
		default:
			return Absent
		}
	})
}

// Pattern is a term in one language: tokens that must stand in a row.
type Pattern struct {
	Tokens []analysis.Token
	// Prefix is true if the last token may go on.
	Prefix bool
}

// Pattern reads the term in a language.
func (t Term) Pattern(analyzer *analysis.Analyzer, language string) Pattern {
	p := Pattern{Tokens: analyzer.Tokens(t.Text, language), Prefix: t.Prefix}
	if p.Prefix && (len(p.Tokens) == 0 || p.Tokens[len(p.Tokens)-1].End < len(t.Text)) {
		// The beginning of a word is no stop word, however much it looks like one. Capitals say so.
		last := t.Text[strings.LastIndexAny(t.Text, " -")+1:]
		p.Tokens = append(p.Tokens, analyzer.Tokens(strings.ToUpper(last), language)...)
	}
	if len(p.Tokens) == 0 {
		return p
	}
	// Without spaces a word may always go on. Its last character then begins a pair.
	last := p.Tokens[len(p.Tokens)-1]
	if last.Unspaced && last.Minor {
		p.Tokens = p.Tokens[:len(p.Tokens)-1]
	} else if last.Unspaced {
		p.Prefix = true
	}
	return p
}

// StartsAt reports whether some tokens begin with the pattern.
func (p Pattern) StartsAt(tokens []analysis.Token) bool {
	if len(p.Tokens) == 0 || len(tokens) < len(p.Tokens) {
		return false
	}
	last := len(p.Tokens) - 1
	if !slices.EqualFunc(p.Tokens[:last], tokens[:last], func(a, b analysis.Token) bool { return a.Key == b.Key }) {
		return false
	}
	want, got := p.Tokens[last], tokens[last]
	if p.Prefix {
		return strings.HasPrefix(got.Word, want.Word)
	}
	return got.Key == want.Key || last == 0 && got.Contains(want.Form)
}

// IsIn reports whether the pattern stands anywhere in some tokens.
func (p Pattern) IsIn(tokens []analysis.Token) bool {
	for i := range tokens {
		if p.StartsAt(tokens[i:]) {
			return true
		}
	}
	return false
}
