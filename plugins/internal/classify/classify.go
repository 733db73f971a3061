// Package classify is the stock classifier. It judges a text by how densely the topic's weighted terms stand in it.
package classify

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/furrow/furrow/plugins/internal/telling"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/internal/words"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	// A term in the headline, or in the lead where news says what it is about, counts as this many in the rest.
	headlineFactor = 4
	leadFactor     = 2
	leadBytes      = 250
	// A term's repeats add less and less, so that one word in a name does not make a topic.
	repeatPower = 0.8
	// Evidence must grow with a text's length, but slower, as long texts wander. A short one counts as if padded.
	lengthPower   = 0.7
	lengthPadding = 30
	// evenDensity is the density at which relevance is one half.
	evenDensity = 0.19

	maxMatchedTerms     = 20
	maxMatchedSentences = 5
	maxSentenceBytes    = 1000
)

// Classifier judges texts against one topic.
type Classifier struct {
	*topic.Topic
	analyzer         *analysis.Analyzer
	own, required    *vocabulary
	against, exclude *topic.Matcher
	// widened is the vocabulary that was last asked for with added terms.
	widened atomic.Pointer[vocabulary]
}

// New returns a Classifier for the topic.
func New(t *topic.Topic, analyzer *analysis.Analyzer) *Classifier {
	excluded := make([]topic.Term, len(t.Exclude))
	for i, text := range t.Exclude {
		excluded[i].Text = text
	}
	c := &Classifier{Topic: t, analyzer: analyzer, against: topic.NewMatcher(analyzer, t.Against, nil), exclude: topic.NewMatcher(analyzer, excluded, nil)}
	c.own = c.newVocabulary(nil)
	c.required = &vocabulary{terms: t.LinkTerms(), matcher: topic.NewMatcher(analyzer, t.LinkTerms(), nil)}
	return c
}

// Classify implements sdk.Classifier.
func (c *Classifier) Classify(_ context.Context, doc sdk.Document, opts sdk.ClassifyOptions) (sdk.Verdict, error) {
	var verdict sdk.Verdict
	language := c.analyzer.Language(doc.Language, cmp.Or(doc.Text, doc.Headline))
	if opts.ProcessedText {
		verdict.ProcessedText = telling.Text(c.analyzer, doc.Text, language)
	}
	var headline, text []analysis.Token
	if len(c.Terms)+len(c.Exclude)+len(c.Conditions) > 0 || c.Model != nil {
		headline, text = c.analyzer.Tokens(doc.Headline, language), c.analyzer.Tokens(doc.Text, language)
	}
	v := c.vocabularyWith(opts.AddedTerms)
	matches := v.matcher.Find(text)
	found := weigh(v.terms, v.matcher.Find(headline), matches)
	for _, e := range found[:min(len(found), maxMatchedTerms)] {
		verdict.MatchedTerms = append(verdict.MatchedTerms, e.Label())
	}
	verdict.MatchedSentences = bestSentences(doc.Text, v.terms, matches)
	if len(c.Terms) == 0 && len(c.Conditions) > 0 {
		c.showConditions(&verdict, doc.Text, headline, text)
	}
	if c.rejects(doc, headline, text) {
		return verdict, nil
	}
	for _, condition := range c.Conditions {
		if !condition.Matches(c.analyzer, language, headline, text) {
			return verdict, nil
		}
	}
	verdict.Relevance = c.relevance(found, headline, text)
	verdict.Relevant = verdict.Relevance >= c.Threshold
	if verdict.Relevant {
		verdict.Category = c.category(found)
	}
	return verdict, nil
}

// showConditions gives a topic that is only a condition its matched terms and sentences.
func (c *Classifier) showConditions(verdict *sdk.Verdict, body string, headline, text []analysis.Token) {
	matches := c.required.matcher.Find(text)
	found := weigh(c.required.terms, c.required.matcher.Find(headline), matches)
	for _, e := range found[:min(len(found), maxMatchedTerms)] {
		verdict.MatchedTerms = append(verdict.MatchedTerms, e.Label())
	}
	verdict.MatchedSentences = bestSentences(body, c.required.terms, matches)
}

// Core says how sure the topic's own terms, without any added ones, make a text, and how many of them occur.
func (c *Classifier) Core(headline, text []analysis.Token) (relevance float64, terms int) {
	found := weigh(c.own.terms, c.own.matcher.Find(headline), c.own.matcher.Find(text))
	return c.relevance(found, headline, text), len(found)
}

// rejects is true of a text in another language, or with an excluded term in its headline or twice in its body.
func (c *Classifier) rejects(doc sdk.Document, headline, text []analysis.Token) bool {
	if len(c.Languages) > 0 && doc.Language != "" && !slices.Contains(c.Languages, doc.Language) {
		return true
	}
	return len(c.exclude.Find(headline)) > 0 || len(c.exclude.Find(text)) > 1
}

// evidence is what one term's occurrences add up to.
type evidence struct {
	topic.Term
	index  int
	amount float64
}

// weigh gives the evidence of each term that occurs, the weightiest first.
func weigh(terms []topic.Term, inHeadline, inText []topic.Match) (found []evidence) {
	counts := map[int]float64{}
	for _, match := range inHeadline {
		counts[match.Term] += headlineFactor * match.Share
	}
	for _, match := range inText {
		if match.Start < leadBytes {
			counts[match.Term] += leadFactor * match.Share
		} else {
			counts[match.Term] += match.Share
		}
	}
	for i, count := range counts {
		found = append(found, evidence{terms[i], i, terms[i].Weight * math.Pow(count, repeatPower)})
	}
	slices.SortFunc(found, func(a, b evidence) int { return cmp.Or(cmp.Compare(b.amount, a.amount), a.index-b.index) })
	return found
}

func (c *Classifier) relevance(found []evidence, headline, text []analysis.Token) float64 {
	switch {
	case c.Everything:
		return 1
	case c.Model != nil:
		return predict(c.Model, featuresOf(headline, text))
	}
	var firm, supporting, doubt float64
	for _, e := range found {
		if e.index < len(c.Terms) && (e.Weight > 1 || !c.own.hasFirmTerms) {
			firm += e.amount
		} else {
			supporting += e.amount
		}
	}
	for _, e := range weigh(c.Against, c.against.Find(headline), c.against.Find(text)) {
		doubt += e.amount
	}
	// Weak and added terms back a story up but cannot make one, so a widened topic cannot drift away.
	total := firm + min(supporting, firm+1) - doubt
	density := max(total, 0) / math.Pow(telling.Length(text)+lengthPadding, lengthPower)
	return density * density / (density*density + evenDensity*evenDensity)
}

// category is the one with the most evidence, and the first if there is none.
func (c *Classifier) category(found []evidence) (best string) {
	totals := map[string]float64{}
	for _, e := range found {
		totals[e.Category] += e.amount
	}
	for i, name := range c.Categories {
		if i == 0 || totals[name] > totals[best] {
			best = name
		}
	}
	return best
}

func bestSentences(text string, terms []topic.Term, matches []topic.Match) []string {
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
			s.weight += terms[matches[0].Term].Weight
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
