package search

import (
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	snippetWords = 30
	// leadWords come before a snippet's first match.
	leadWords = 6
	// maxSnippetBytes holds for texts whose words are very long or far apart.
	maxSnippetBytes = 600
	ellipsis        = "…"
)

// match is one occurrence of a phrase, in tokens.
type match struct{ phrase, start, end int }

// Snippet cuts out the passage with the most of a query's phrases, and says where they are in it.
// Of a text without them it gives the beginning.
func Snippet(analyzer *analysis.Analyzer, text, language string, q *query.Query) (string, []*furrowv1.TextSpan) {
	tokens := analyzer.Tokens(text, language)
	if len(tokens) == 0 {
		return "", nil
	}
	var patterns []*analysis.Pattern
	for i, term := range q.Terms {
		if !term.Excluded && term.Field.IsText() {
			patterns = append(patterns, q.Patterns(analyzer, language)[i])
		}
	}
	matches := findMatches(tokens, patterns)
	anchor := bestAnchor(matches)
	first := max(0, min(anchor-leadWords, len(tokens)-snippetWords))
	for first < anchor && tokens[anchor].Start-tokens[first].Start > maxSnippetBytes/2 {
		first++
	}
	last := min(first+snippetWords, len(tokens)) - 1
	from, to := tokens[first].Start, tokens[last].End
	if first == 0 && from < maxSnippetBytes/4 {
		from = 0
	}
	if rest := text[to:]; last == len(tokens)-1 {
		to += len(strings.TrimRightFunc(rest, unicode.IsSpace)) // the full stop
	}
	passage := strings.ToValidUTF8(text[from:min(to, from+maxSnippetBytes)], "")
	before, after := "", ""
	if first > 0 {
		before = ellipsis
	}
	if last < len(tokens)-1 || from+len(passage) < to {
		after = ellipsis
	}
	var spans []*furrowv1.TextSpan
	for _, m := range matches {
		start, end := tokens[m.start].Start-from, min(tokens[m.end-1].End-from, len(passage))
		if start < 0 || start >= end {
			continue
		}
		span := &furrowv1.TextSpan{Start: int32(len(before) + start), End: int32(len(before) + end)}
		if n := len(spans); n > 0 && span.GetStart() <= spans[n-1].GetEnd() {
			spans[n-1].End = max(spans[n-1].GetEnd(), span.GetEnd())
		} else {
			spans = append(spans, span)
		}
	}
	return before + strings.ReplaceAll(passage, "\n", " ") + after, spans
}

func findMatches(tokens []analysis.Token, patterns []*analysis.Pattern) (matches []match) {
	for start := range tokens {
		for i, pattern := range patterns {
			if length := pattern.LengthAt(tokens[start:]); length > 0 {
				matches = append(matches, match{i, start, start + length})
			}
		}
	}
	return matches
}

// bestAnchor is the start of the earliest match that the most different phrases follow closely.
func bestAnchor(matches []match) (anchor int) {
	inWindow, next, best := map[int]int{}, 0, 0
	for _, m := range matches {
		for ; next < len(matches) && matches[next].start < m.start+snippetWords-leadWords; next++ {
			inWindow[matches[next].phrase]++
		}
		if len(inWindow) > best {
			anchor, best = m.start, len(inWindow)
		}
		inWindow[m.phrase]--
		if inWindow[m.phrase] == 0 {
			delete(inWindow, m.phrase)
		}
	}
	return anchor
}
