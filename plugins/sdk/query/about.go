package query

import (
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// About makes a query for any of the words of a question, apart from its stop words. Nothing in it is an operator.
func About(analyzer *analysis.Analyzer, question string) *Query {
	question = strings.ToValidUTF8(question[:min(len(question), maxBytes)], " ")
	if !strings.ContainsFunc(question, unicode.IsLower) && len(strings.Fields(question)) > 2 {
		question = strings.ToLower(question) // or each word would be taken for a name
	}
	q, seen := &Query{}, map[string]bool{}
	var leaves []*node
	for _, token := range analyzer.Tokens(question, analysis.Language("", question)) {
		mode, isWanted := modeOf(token)
		if !isWanted || seen[token.Word] || len(leaves) == maxWords {
			continue
		}
		seen[token.Word] = true
		leaves = append(leaves, &node{index: len(q.Terms)})
		q.Terms = append(q.Terms, Term{Typed: analysis.Typed{Text: question[token.Start:token.End], Mode: mode}})
	}
	q.root = join(or, leaves...)
	return q
}

// modeOf says whether and how a word of a question is looked for.
func modeOf(t analysis.Token) (_ analysis.Mode, isWanted bool) {
	switch {
	case t.Unspaced: // the last character of a stretch is in its last pair, unless it stands alone
		return analysis.Phrase, !t.Minor || !t.Tied
	case !strings.ContainsFunc(t.Written, unicode.IsLower) && strings.ContainsFunc(t.Written, unicode.IsUpper):
		return analysis.Phrase, !t.Minor // "WHO" is a name
	case strings.ContainsFunc(t.Written, unicode.IsDigit):
		return analysis.Phrase, true
	default:
		// A question may be too short to show its language. Ranking also leaves out each article's own stop words.
		return analysis.Ranking, !t.Minor && len(t.Written) > 1
	}
}
