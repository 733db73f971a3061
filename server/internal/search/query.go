package search

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxQueryWords bounds the work of a query, which may be a whole pasted article.
const maxQueryWords = 100

// Phrase is terms that must stand in a row. Most have only one.
type Phrase []string

// Query is what to look for.
type Query struct {
	// Required holds groups of alternatives. A match has a phrase of every group.
	Required [][]Phrase
	Excluded []Phrase
}

// Parse reads any text as a query. Whatever is no word and no operator is ignored.
func Parse(text string) Query {
	var q Query
	var analyzer Analyzer
	words, joining := 0, false
	for part := range parts(text) {
		if part.text == "OR" && !part.quoted && len(q.Required) > 0 {
			joining = true
			continue
		}
		var phrase Phrase
		for token := range analyzer.Tokens(part.text) {
			words++
			if words > maxQueryWords {
				break
			}
			phrase = append(phrase, token.Term)
		}
		switch {
		case len(phrase) == 0:
		case part.excluded:
			q.Excluded, joining = append(q.Excluded, phrase), false
		case joining:
			last := &q.Required[len(q.Required)-1]
			*last, joining = append(*last, phrase), false
		default:
			q.Required = append(q.Required, []Phrase{phrase})
		}
		if words >= maxQueryWords {
			break
		}
	}
	return q
}

// part is a quotation, or else a stretch without spaces.
type part struct {
	text             string
	quoted, excluded bool
}

func parts(text string) iter.Seq[part] {
	isQuote := func(r rune) bool { return strings.ContainsRune(`"“”„«»`, r) }
	isBreak := func(r rune) bool { return isQuote(r) || unicode.IsSpace(r) || strings.ContainsRune(";，、", r) }
	return func(yield func(part) bool) {
		for text != "" {
			var p part
			// The minus of "-5%" is no operator.
			if next, _ := utf8.DecodeRuneInString(text[1:]); text[0] == '-' && (unicode.IsLetter(next) || isQuote(next)) {
				p.excluded, text = true, text[1:]
			}
			first, size := utf8.DecodeRuneInString(text)
			ends := isBreak
			p.quoted = isQuote(first)
			if p.quoted {
				text, ends = text[size:], isQuote
			}
			end := strings.IndexFunc(text, ends)
			if end < 0 {
				end = len(text)
			}
			p.text, text = text[:end], text[end:]
			if next, size := utf8.DecodeRuneInString(text); p.quoted || !isQuote(next) {
				text = text[size:]
			}
			if !yield(p) {
				return
			}
		}
	}
}

// Phrases lists what a match may contain, in the order of Expression.
func (q Query) Phrases() []Phrase {
	return slices.Concat(q.Required...)
}

// Expression is the query in the syntax of SQLite's FTS4, or "" if it can match nothing.
// Terms are letters and digits alone, so nothing that was typed can act as syntax.
func (q Query) Expression() string {
	groups := make([]string, len(q.Required))
	for i, group := range q.Required {
		groups[i] = anyOf(group)
	}
	expression := strings.Join(groups, " AND ")
	if expression != "" && len(q.Excluded) > 0 {
		expression = "(" + expression + ") NOT " + anyOf(q.Excluded)
	}
	return expression
}

func anyOf(phrases []Phrase) string {
	quoted := make([]string, len(phrases))
	for i, phrase := range phrases {
		quoted[i] = `"` + strings.Join(phrase, " ") + `"`
	}
	return "(" + strings.Join(quoted, " OR ") + ")"
}
