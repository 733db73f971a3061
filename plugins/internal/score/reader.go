package score

import (
	"slices"

	"github.com/furrow/furrow/plugins/internal/classify"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// reader holds what every strategy needs to make sense of a link.
type reader struct {
	*topic.Topic
	analyzer *analysis.Analyzer
	terms    *topic.Matcher
	// classifier has what the crawl has learnt of the topic.
	classifier *classify.Classifier
	// language is the one that Tokens reads in. Links do not say theirs, so it goes by the pages of their hosts.
	language  string
	languages languages
	buffer    analysis.Buffer
	// context is the memory of the latest wording's, to be used again.
	context []analysis.Token
}

func newReader(t *topic.Topic, analyzer *analysis.Analyzer) (*reader, error) {
	forLinks := *t
	forLinks.Terms = t.LinkTerms()
	terms := topic.NewMatcher(analyzer, analysis.Ranking, forLinks.Terms, t.Ignore)
	classifier, err := classify.New(t, analyzer)
	return &reader{Topic: &forLinks, analyzer: analyzer, terms: terms, classifier: classifier}, err
}

// Tokens gives the content words of a text. They are good until the reader turns to another candidate or outcome.
func (r *reader) Tokens(text string) []analysis.Token {
	if text == "" {
		return nil
	}
	return slices.Clip(analysis.ContentWords(r.allTokens(text)))
}

func (r *reader) allTokens(text string) []analysis.Token {
	return r.buffer.Tokens(r.analyzer, text, r.language)
}

// each scores candidates one at a time.
func (r *reader) each(candidates []sdk.Candidate, priority func(*sdk.Candidate) float64) []float64 {
	priorities := make([]float64, len(candidates))
	for i := range candidates {
		r.buffer.Reset()
		r.language = r.languages.ofLinksTo(&candidates[i])
		priorities[i] = priority(&candidates[i])
	}
	return priorities
}

// turnTo resets the reader's tokens, and sets its language for an outcome.
func (r *reader) turnTo(o *sdk.Outcome) {
	r.buffer.Reset()
	r.languages.note(o)
	r.language = r.languages.ofHost(o.Candidate.URL)
}

// affinity says how strongly a short text names the topic, from 0 to 1. One strong term gives a half.
func (r *reader) affinity(tokens []analysis.Token) float64 {
	weight := r.classifier.FoundWeight(r.language, tokens)
	for _, match := range r.terms.Find(tokens) {
		weight += r.Terms[match.Term].Weight * match.Share
	}
	return weight / (weight + topic.Strong)
}

// isAllTerms is true of a label such as "Solar power" that has nothing but firm terms of the topic.
func (r *reader) isAllTerms(label []analysis.Token) bool {
	covered := 0
	for _, match := range r.terms.Find(label) {
		if term := r.Terms[match.Term]; term.Weight > 1 {
			covered += len(r.Tokens(term.Text))
		}
	}
	return covered > 0 && covered >= len(label)
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
