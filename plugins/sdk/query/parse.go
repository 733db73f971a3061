package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	// maxWords bounds the work of a query, which may be a whole pasted article.
	maxWords = 500
	// maxBytes does so for scripts without spaces.
	maxBytes = 20_000
	maxDepth = 50
)

// Parse reads a query. With an error it still returns what it could make of the text, which a search box may use
// unless the error is a FieldError.
func Parse(text string) (*Query, error) {
	p := &parser{rest: text}
	if len(text) > maxBytes {
		p.fail("it is longer than %d bytes", maxBytes)
		p.rest = strings.ToValidUTF8(text[:maxBytes], "")
	}
	p.advance()
	root := p.all(scope{})
	for p.next.symbol == closing {
		p.fail("a bracket is closed that was never opened")
		p.advance()
		root = join(and, root, p.all(scope{}))
	}
	if len(p.terms) == 0 {
		p.fail("it has no word to look for")
	}
	if len(p.terms) > 2 && root.operator == and && !strings.ContainsFunc(text, unicode.IsLower) {
		for i := range p.terms {
			p.terms[i].Mode = analysis.Pasted
		}
	}
	return &Query{Terms: p.terms, Nears: p.nears, root: root}, p.err
}

// parser descends recursively. It keeps the first mistake, and goes on.
type parser struct {
	rest  string
	next  lexeme
	terms []Term
	nears []Near
	words int
	err   error
}

// scope is what the operators around a term make of it.
type scope struct {
	field    Field
	excluded bool
	depth    int
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

// failField records a FieldError, which replaces any other kind of error.
func (p *parser) failField(err error) {
	if err != nil && !errors.As(p.err, new(FieldError)) {
		p.err = err
	}
}

func (p *parser) giveUp(format string, args ...any) {
	p.fail(format, args...)
	p.rest, p.next = "", lexeme{}
}

// all reads up to a closing bracket or the end.
func (p *parser) all(s scope) *node {
	var operands []*node
	for p.next.symbol != end && p.next.symbol != closing {
		if p.next.symbol == orSign || p.next.symbol == nearSign || p.next.symbol == andSign && operands == nil {
			p.fail("AND, OR and NEAR need something before them")
			p.advance()
			continue
		}
		if p.next.symbol == andSign {
			p.advance()
		}
		operands = append(operands, p.any(s))
	}
	return join(and, operands...)
}

func (p *parser) any(s scope) *node {
	operands := []*node{p.near(s)}
	for p.next.symbol == orSign {
		p.advance()
		operands = append(operands, p.near(s))
	}
	return join(or, operands...)
}

// near reads a chain, in which each operand must be near the next.
func (p *parser) near(s scope) *node {
	left := p.operand(s)
	if p.next.symbol != nearSign {
		return left
	}
	var links []*node
	for p.next.symbol == nearSign {
		distance := p.next.distance
		p.advance()
		right := p.operand(s)
		n := Near{Left: p.alternatives(left), Right: p.alternatives(right), Distance: distance}
		if n.Left == nil || n.Right == nil {
			p.fail("NEAR takes a word or a phrase on each side, or several with OR in brackets")
			links = append(links, left, right)
		} else {
			links = append(links, &node{operator: near, index: len(p.nears)})
			p.nears = append(p.nears, n)
		}
		left = right
	}
	return join(and, links...)
}

// alternatives lists the terms of an operand of NEAR. It is nil if the operand cannot be one.
func (p *parser) alternatives(n *node) (terms []int) {
	switch {
	case n != nil && n.operator == leaf && p.terms[n.index].Field.IsText():
		return []int{n.index}
	case n == nil || n.operator != or:
		return nil
	}
	for _, operand := range n.operands {
		some := p.alternatives(operand)
		if some == nil {
			return nil
		}
		terms = append(terms, some...)
	}
	return terms
}

// operand parses a single operand. It returns nil if there is none.
func (p *parser) operand(s scope) *node {
	first := p.next
	s.depth++
	switch {
	case s.depth > maxDepth:
		p.giveUp("it is nested more than %d deep", maxDepth)
		return nil
	case slices.Contains([]symbol{end, closing, andSign, orSign, nearSign}, first.symbol):
		p.fail("AND, OR, NOT, NEAR and a field need something after them")
		return nil
	}
	p.advance()
	switch first.symbol {
	case notSign:
		s.excluded = !s.excluded
		operand := p.operand(s)
		if operand == nil {
			return nil
		}
		return &node{operator: not, operands: []*node{operand}}
	case fieldSign:
		s.field = first.term.Field
		return p.operand(s)
	case opening:
		return p.bracketed(s)
	default:
		return p.leaf(first.term, s)
	}
}

func (p *parser) bracketed(s scope) *node {
	inner := p.all(s)
	if p.next.symbol != closing {
		p.fail("a bracket is not closed")
	}
	if inner == nil {
		p.fail("a pair of brackets is empty")
	}
	p.advance()
	return inner
}

func (p *parser) leaf(term Term, s scope) *node {
	words := strings.Fields(term.Text)
	if p.words+len(words) > maxWords {
		p.giveUp("it has more than %d words", maxWords)
		words = words[:maxWords-p.words]
	}
	if len(words) == 0 {
		return nil
	}
	p.words += len(words)
	term.Text, term.Field, term.Excluded = strings.Join(words, " "), s.field, s.excluded
	if term.Field == Author {
		term.Mode = analysis.Label
	}
	p.failField(term.check())
	p.terms = append(p.terms, term)
	return &node{index: len(p.terms) - 1}
}

func join(operator operator, operands ...*node) *node {
	operands = slices.DeleteFunc(operands, func(n *node) bool { return n == nil })
	switch len(operands) {
	case 0:
		return nil
	case 1:
		return operands[0]
	default:
		return &node{operator: operator, operands: operands}
	}
}
