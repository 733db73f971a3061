package query

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/furrow/furrow/plugins/sdk/analysis"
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
	nearSign
	fieldSign
)

// nearByDefault is the distance of a NEAR that names none.
const nearByDefault = 10

var (
	// fieldStart matches a field's name and colon, but not the scheme of a URL.
	fieldStart = regexp.MustCompile(`^([A-Za-z][A-Za-z_]+):([^/]|$)`)
	// caseEnding is how Finnish and Swedish inflect an acronym: "EU:ssa".
	caseEnding = regexp.MustCompile(`^[A-Z]+:\p{Ll}{1,4}(\PL|$)`)
	// negativeAmount matches "-5%" and "-18°", whose minus does not exclude a word as it does in "-737".
	negativeAmount = regexp.MustCompile(`^-[\d.,]+[%°]`)
	nearOperator   = regexp.MustCompile(`^(?:NEAR|(?i:near)/(.*))$`)
)

// lexeme is one symbol of a query. For a word or a phrase it holds the term. For a field it sets only the term's Field.
type lexeme struct {
	symbol symbol
	term   Term
	// distance is that of NEAR.
	distance int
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
	case first == '-' && (isWordRune(second) || isQuote(second) || second == '(' || second == '=') &&
		!negativeAmount.MatchString(p.rest):
		return sign(notSign, size)
	case fieldStart.MatchString(p.rest):
		return p.lexField()
	case first == '+' && (isWordRune(second) || isQuote(second)): // every word is required anyway
		p.rest = p.rest[size:]
		return p.lex()
	case first == '=' && isQuote(second):
		p.rest = p.rest[size:]
		phrase := p.lex()
		phrase.term.Text = "=" + strings.Join(strings.Fields(phrase.term.Text), " =")
		return phrase
	case isQuote(first):
		p.rest = p.rest[size:]
		return p.lexPhrase()
	default:
		return p.lexWord()
	}
}

func (p *parser) lexField() lexeme {
	name, value, _ := strings.Cut(p.rest, ":")
	if i := slices.Index(strings.Fields(fieldNames), strings.ToLower(name)); i >= 0 {
		p.rest = strings.TrimPrefix(value, "*.")
		return lexeme{symbol: fieldSign, term: Term{Field: Headline + Field(i)}}
	}
	// A colon with a space after it is more likely part of a pasted headline than a field.
	next, _ := utf8.DecodeRuneInString(value)
	if isTied := value != "" && !isGap(next); isTied && !caseEnding.MatchString(p.rest) {
		p.failField(unknownField(name))
	} else if name == strings.ToLower(name) {
		p.fail("%v", unknownField(name))
	}
	return p.lexWord()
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
	if parts := nearOperator.FindStringSubmatch(text); parts != nil {
		distance, err := strconv.ParseUint(parts[1], 10, 16)
		if err != nil && text != "NEAR" {
			p.fail("%.40q needs a number of words, as in NEAR/5", text)
		}
		if err != nil {
			distance = nearByDefault
		}
		return lexeme{symbol: nearSign, distance: int(distance)}
	}
	return p.wordOf(text)
}

func (p *parser) wordOf(text string) lexeme {
	text, isPrefix := strings.CutSuffix(strings.TrimSpace(text), "*")
	if strings.Contains(text, "*") {
		p.fail("%.40q: a star can only end a word", text)
	}
	return lexeme{symbol: word, term: Term{Typed: analysis.Typed{Text: text, Prefix: isPrefix}}}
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
