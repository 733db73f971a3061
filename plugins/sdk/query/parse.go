package query

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// MaxWords bounds the work of a query, which may be a whole pasted article.
	MaxWords = 500
	// maxBytes does so for scripts without spaces.
	maxBytes = 20_000
	maxDepth = 50
)

// Parse reads a query. With an error it still returns what it could make of the text, which a search box may use.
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
	return &Query{Terms: p.terms, root: root}, p.err
}

// parser descends recursively. It keeps the first mistake, and goes on.
type parser struct {
	rest  string
	next  lexeme
	terms []Term
	words int
	err   error
}

// scope is what the operators around a term make of it.
type scope struct {
	headline, excluded bool
	depth              int
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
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
		if p.next.symbol == orSign || p.next.symbol == andSign && operands == nil {
			p.fail("AND and OR need something before them")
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
	operands := []*node{p.one(s)}
	for p.next.symbol == orSign {
		p.advance()
		operands = append(operands, p.one(s))
	}
	return join(or, operands...)
}

// one returns nil if there is nothing.
func (p *parser) one(s scope) *node {
	first := p.next
	s.depth++
	switch {
	case s.depth > maxDepth:
		p.giveUp("it is nested more than %d deep", maxDepth)
		return nil
	case slices.Contains([]symbol{end, closing, andSign, orSign}, first.symbol):
		p.fail("AND, OR, NOT and headline: need something after them")
		return nil
	}
	p.advance()
	switch first.symbol {
	case notSign:
		s.excluded = !s.excluded
		operand := p.one(s)
		if operand == nil {
			return nil
		}
		return &node{operator: not, operands: []*node{operand}}
	case headlineSign:
		s.headline = true
		return p.one(s)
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
	if p.words+len(words) > MaxWords {
		p.giveUp("it has more than %d words", MaxWords)
		words = words[:MaxWords-p.words]
	}
	if len(words) == 0 {
		return nil
	}
	p.words += len(words)
	term.Text, term.Headline, term.Excluded = strings.Join(words, " "), s.headline, s.excluded
	p.terms = append(p.terms, term)
	return &node{term: len(p.terms) - 1}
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
