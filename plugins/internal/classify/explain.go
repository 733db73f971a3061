package classify

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
)

const (
	maxMatchedTerms     = 20
	maxMatchedSentences = 5
	maxSentenceBytes    = 1000
	// maxGrounds is how many words of each kind an explanation names.
	maxGrounds     = 4
	maxGroundBytes = 60
)

func labels(found []evidence, limit int) (all []string) {
	for _, e := range found[:min(len(found), limit)] {
		all = append(all, e.Label())
	}
	return all
}

// grounds are the words that speak for a verdict of on topic, and against it.
type grounds struct {
	pro, contra []string
}

func (g *grounds) String() string {
	var parts []string
	if len(g.pro) > 0 {
		parts = append(parts, "for: "+strings.Join(g.pro, ", "))
	}
	if len(g.contra) > 0 {
		parts = append(parts, "against: "+strings.Join(g.contra, ", "))
	}
	return strings.Join(parts, "; ")
}

// add takes the keys of stems.
func (g *grounds) add(a *article, pro, contra []uint64) {
	for _, key := range pro {
		g.pro = a.appendWord(g.pro, key)
	}
	for _, key := range contra {
		g.contra = a.appendWord(g.contra, key)
	}
}

// appendWord adds a word of the article as it is written, unless the list has it.
func (a *article) appendWord(list []string, key uint64) []string {
	is := func(token analysis.Token) bool { return token.Key == key }
	text, tokens := a.headline, a.Headline
	if !slices.ContainsFunc(tokens, is) {
		text, tokens = a.text, a.Text
	}
	i := slices.IndexFunc(tokens, is)
	if i < 0 {
		return list
	}
	word := strings.ToLower(text[tokens[i].Start:min(tokens[i].End, tokens[i].Start+maxGroundBytes)])
	if slices.ContainsFunc(list, func(other string) bool { return strings.EqualFold(other, word) }) {
		return list
	}
	return append(list, word)
}

// termsPresent says which terms of a condition an article has.
func (c *Classifier) termsPresent(condition *query.Query, a *article) string {
	var present []string
	for i, term := range condition.Terms {
		if len(present) < 2*maxGrounds && condition.Has(c.analyzer, &a.Article, i) {
			present = append(present, strings.TrimPrefix(term.Field.String()+":"+term.Text, ":"))
		}
	}
	if present == nil {
		return ", with none of its words"
	}
	return ", with: " + strings.Join(present, ", ")
}

func (f findings) bestSentences(text string) []string {
	matches := f.inText
	if len(matches) == 0 {
		return nil
	}
	type scored struct {
		analysis.Sentence
		weight float64
	}
	var found []scored
	for _, sentence := range analysis.Sentences(text) {
		s := scored{Sentence: sentence}
		for ; len(matches) > 0 && matches[0].Start < sentence.End; matches = matches[1:] {
			s.weight += f.terms[matches[0].Term].Weight
		}
		if s.weight > 0 && len(s.Text) <= maxSentenceBytes {
			found = append(found, s)
		}
	}
	slices.SortStableFunc(found, func(a, b scored) int { return cmp.Compare(b.weight, a.weight) })
	found = found[:min(len(found), maxMatchedSentences)]
	slices.SortFunc(found, func(a, b scored) int { return a.End - b.End })
	best := make([]string, len(found))
	for i, s := range found {
		best[i] = s.Text
	}
	return best
}

// processedText gives a text in lower-case letters without its stop words.
func processedText(analyzer *analysis.Analyzer, text, language string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsMark(r) {
			return unicode.ToLower(r)
		}
		return ' '
	}, text)
	var out strings.Builder
	end := 0
	for _, token := range analysis.ContentWords(analyzer.Tokens(text, language)) {
		if token.Start >= end && end > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(text[max(token.Start, end):token.End])
		end = token.End
	}
	return out.String()
}
