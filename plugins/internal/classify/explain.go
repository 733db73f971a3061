package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/internal/words"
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

func (g *grounds) addLearnt(a article, judgement learn.Judgement) {
	for sign, list := range map[float32]*[]string{1: &g.pro, -1: &g.contra} {
		for _, key := range judgement.Deciding(sign, maxGrounds) {
			*list = a.appendWord(*list, func(token analysis.Token) bool { return token.Key == key })
		}
	}
}

// addWeighted takes the models of a topic file, which may be nil.
func (g *grounds) addWeighted(a article, models ...*topic.Model) {
	for _, model := range models {
		if model == nil {
			continue
		}
		parts := map[string]float64{}
		for _, f := range featuresOf(a.headline, a.text) {
			parts[f.stem] = model.Weights[f.stem] * f.value
		}
		stems := byWeight(parts, func(part float64) float64 { return part })
		for i, stem := range stems {
			hasStem := func(token analysis.Token) bool { return token.Stem == stem }
			if i < maxGrounds && parts[stem] > 0 {
				g.pro = a.appendWord(g.pro, hasStem)
			} else if i >= len(stems)-maxGrounds && parts[stem] < 0 {
				g.contra = a.appendWord(g.contra, hasStem)
			}
		}
	}
}

// appendWord adds a word of the article as it is written, unless the list has it.
func (a article) appendWord(list []string, is func(analysis.Token) bool) []string {
	text, tokens := a.Headline, a.headline
	if !slices.ContainsFunc(tokens, is) {
		text, tokens = a.Text, a.text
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
func (c *Classifier) termsPresent(condition *query.Query, a article) string {
	var present []string
	for _, term := range condition.Terms {
		pattern := term.Pattern(c.analyzer, a.language)
		if len(present) < 2*maxGrounds && (pattern.IsIn(a.headline) || !term.Headline && pattern.IsIn(a.text)) {
			present = append(present, term.Text)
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
		words.Sentence
		weight float64
	}
	var found []scored
	for _, sentence := range words.Sentences(text) {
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
