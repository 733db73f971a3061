package query

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type symbol int

const (
	end symbol = iota
	word
	andSign
	orSign
	notSign
	opening
	closing
	headlineSign
)

const headlineField = "headline:"

// lexeme is one symbol of a query. A word, which may be a phrase, has its term.
type lexeme struct {
	symbol symbol
	term   Term
}

func isQuote(r rune) bool   { return strings.ContainsRune(`"“”„«»`, r) }
func isBracket(r rune) bool { return strings.ContainsRune("()（）", r) }
func isGap(r rune) bool     { return unicode.IsSpace(r) || strings.ContainsRune(";，、", r) }
func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r)
}

// advance reads the next lexeme, past whatever has no letter or digit.
func (p *parser) advance() {
	for {
		p.rest = strings.TrimLeftFunc(p.rest, isGap)
		p.next = p.lex()
		if p.next.symbol != word || strings.ContainsFunc(p.next.term.Text, isWordRune) {
			return
		}
	}
}

func (p *parser) lex() lexeme {
	first, size := utf8.DecodeRuneInString(p.rest)
	second, _ := utf8.DecodeRuneInString(p.rest[size:])
	sign := func(s symbol, length int) lexeme {
		p.rest = p.rest[length:]
		return lexeme{symbol: s}
	}
	switch {
	case p.rest == "":
		return lexeme{}
	case first == '(' || first == '（':
		return sign(opening, size)
	case isBracket(first):
		return sign(closing, size)
	case first == '-' && (unicode.IsLetter(second) || isQuote(second) || second == '('): // not the minus of "-5%"
		return sign(notSign, size)
	case strings.EqualFold(p.rest[:min(len(p.rest), len(headlineField))], headlineField):
		return sign(headlineSign, len(headlineField))
	case isQuote(first):
		p.rest = p.rest[size:]
		return p.lexPhrase()
	default:
		return p.lexWord()
	}
}

func (p *parser) lexPhrase() lexeme {
	text := p.takeUntil(isQuote)
	if p.rest == "" {
		p.fail("a quotation is not closed")
	}
	_, size := utf8.DecodeRuneInString(p.rest)
	rest, starred := strings.CutPrefix(p.rest[size:], "*")
	p.rest = rest
	if starred {
		text += "*"
	}
	return p.wordOf(text)
}

func (p *parser) lexWord() lexeme {
	text := p.takeUntil(func(r rune) bool { return isGap(r) || isQuote(r) || isBracket(r) })
	switch text {
	case "AND":
		return lexeme{symbol: andSign}
	case "OR":
		return lexeme{symbol: orSign}
	case "NOT":
		return lexeme{symbol: notSign}
	}
	field, value, found := strings.Cut(text, ":")
	if found && field != "" && !strings.ContainsFunc(field, func(r rune) bool { return !unicode.IsLower(r) }) &&
		!strings.HasPrefix(value, "/") {
		p.fail("%.40q is no field: the only one is headline", field)
	}
	return p.wordOf(text)
}

func (p *parser) wordOf(text string) lexeme {
	text, isPrefix := strings.CutSuffix(strings.TrimSpace(text), "*")
	if strings.Contains(text, "*") {
		p.fail("%.40q: a star can only end a word", text)
	}
	return lexeme{symbol: word, term: Term{Text: text, Prefix: isPrefix}}
}

func (p *parser) takeUntil(ends func(rune) bool) string {
	length := strings.IndexFunc(p.rest, ends)
	if length < 0 {
		length = len(p.rest)
	}
	text := p.rest[:length]
	p.rest = p.rest[length:]
	return text
}
