// Package classify is the stock classifier. It judges a text by how densely the topic's weighted terms stand in it.
package classify

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/internal/words"
	"github.com/furrow/furrow/plugins/sdk"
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
	analyzer                *words.Analyzer
	terms, against, exclude *topic.Matcher
	hasFirmTerms            bool
}

// New returns a Classifier for the topic.
func New(t *topic.Topic) *Classifier {
	analyzer := &words.Analyzer{}
	excluded := make([]topic.Term, len(t.Exclude))
	for i, text := range t.Exclude {
		excluded[i].Text = text
	}
	return &Classifier{
		Topic: t, analyzer: analyzer,
		terms:        topic.NewMatcher(analyzer, t.Terms, t.Ignore),
		against:      topic.NewMatcher(analyzer, t.Against, nil),
		exclude:      topic.NewMatcher(analyzer, excluded, nil),
		hasFirmTerms: slices.ContainsFunc(t.Terms, func(term topic.Term) bool { return term.Weight > 1 }),
	}
}

// Classify implements sdk.Classifier.
func (c *Classifier) Classify(_ context.Context, doc sdk.Document, opts sdk.ClassifyOptions) (sdk.Verdict, error) {
	var verdict sdk.Verdict
	if opts.ProcessedText {
		verdict.ProcessedText = words.Processed(doc.Text)
	}
	var headline, text []words.Token
	if len(c.Terms)+len(c.Exclude) > 0 {
		headline, text = c.analyzer.Tokens(doc.Headline), c.analyzer.Tokens(doc.Text)
	}
	matches := c.terms.Find(text)
	evidence := weigh(c.Terms, c.terms.Find(headline), matches)
	ranked := slices.SortedFunc(maps.Keys(evidence), func(a, b int) int { return cmp.Or(cmp.Compare(evidence[b], evidence[a]), a-b) })
	for _, term := range ranked[:min(len(ranked), maxMatchedTerms)] {
		verdict.MatchedTerms = append(verdict.MatchedTerms, c.Terms[term].Label())
	}
	verdict.MatchedSentences = c.bestSentences(doc.Text, matches)
	if c.rejects(doc, headline, text) {
		return verdict, nil
	}

	verdict.Relevance = 1
	if !c.Everything {
		against := weigh(c.Against, c.against.Find(headline), c.against.Find(text))
		verdict.Relevance = c.relevance(ranked, evidence, against, len(text))
	}
	if verdict.Relevant = verdict.Relevance >= c.Threshold; verdict.Relevant {
		verdict.Category = c.category(ranked, evidence)
	}
	return verdict, nil
}

// rejects is true of a text in another language, or with an excluded term in its headline or twice in its body.
func (c *Classifier) rejects(doc sdk.Document, headline, text []words.Token) bool {
	if len(c.Languages) > 0 && doc.Language != "" && !slices.Contains(c.Languages, doc.Language) {
		return true
	}
	return len(c.exclude.Find(headline)) > 0 || len(c.exclude.Find(text)) > 1
}

// weigh gives the evidence of each term that occurs.
func weigh(terms []topic.Term, inHeadline, inText []topic.Match) map[int]float64 {
	evidence := map[int]float64{}
	for _, match := range inHeadline {
		evidence[match.Term] += headlineFactor
	}
	for _, match := range inText {
		if match.Start < leadBytes {
			evidence[match.Term] += leadFactor
		} else {
			evidence[match.Term]++
		}
	}
	for term, count := range evidence {
		evidence[term] = terms[term].Weight * math.Pow(count, repeatPower)
	}
	return evidence
}

func (c *Classifier) relevance(ranked []int, evidence, against map[int]float64, length int) float64 {
	var firm, supporting, doubt float64
	for _, term := range slices.Sorted(maps.Keys(against)) { // in a fixed order, so that every copy gives the same sum
		doubt += against[term]
	}
	for _, term := range ranked {
		if c.Terms[term].Weight > 1 {
			firm += evidence[term]
		} else {
			supporting += evidence[term]
		}
	}
	if c.hasFirmTerms {
		supporting = min(supporting, firm+1) // "drought" and "acres" back a story up, but cannot make one
	}
	density := max(firm+supporting-doubt, 0) / math.Pow(float64(length+lengthPadding), lengthPower)
	return density * density / (density*density + evenDensity*evenDensity)
}

// category is the one with the most evidence, and the first if there is none.
func (c *Classifier) category(ranked []int, evidence map[int]float64) (best string) {
	totals := map[string]float64{}
	for _, term := range ranked {
		totals[c.Terms[term].Category] += evidence[term]
	}
	for i, name := range c.Categories {
		if i == 0 || totals[name] > totals[best] {
			best = name
		}
	}
	return best
}

func (c *Classifier) bestSentences(text string, matches []topic.Match) []string {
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
			s.weight += c.Terms[matches[0].Term].Weight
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
