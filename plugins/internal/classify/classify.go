// Package classify is the stock classifier. It judges a text by how densely the topic's weighted terms stand in it,
// and by what has been learnt beyond those.
package classify

import (
	"cmp"
	"context"
	"slices"

	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// Classifier judges texts against one topic.
type Classifier struct {
	*topic.Topic
	analyzer *analysis.Analyzer
	// required has the words that the topic's conditions ask for, after its own.
	own, required    *vocabulary
	against, exclude *topic.Matcher
	// trained and corrections are the topic file's models, or nil.
	trained, corrections *learn.Linear
	hasFirmTerms         bool
	buffers              analysis.BufferPool
}

// New returns a Classifier for the topic.
func New(t *topic.Topic, analyzer *analysis.Analyzer) *Classifier {
	excluded := make([]topic.Term, len(t.Exclude))
	for i, text := range t.Exclude {
		excluded[i].Text = text
	}
	return &Classifier{
		Topic:        t,
		analyzer:     analyzer,
		own:          &vocabulary{terms: t.Terms, matcher: topic.NewMatcher(analyzer, t.Terms, t.Ignore)},
		hasFirmTerms: slices.ContainsFunc(t.Terms, func(term topic.Term) bool { return term.Weight > 1 }),
		trained:      fromFile(t.Model),
		corrections:  fromFile(t.Corrections),
		required:     &vocabulary{terms: t.LinkTerms(), matcher: topic.NewMatcher(analyzer, t.LinkTerms(), nil)},
		against:      topic.NewMatcher(analyzer, t.Against, nil),
		exclude:      topic.NewMatcher(analyzer, excluded, nil),
	}
}

// DescribeTopic implements sdk.TopicDescriber.
func (c *Classifier) DescribeTopic() sdk.TopicInfo {
	info := c.Topic.DescribeTopic()
	info.AppliesMatch, info.Learns = true, c.learns()
	return info
}

// article is a document in words.
type article struct {
	sdk.Document
	// language is the one that it is read in.
	language       string
	headline, text []analysis.Token
}

// read gives an article that is good until the buffer's next use.
func (c *Classifier) read(doc sdk.Document, buffer *analysis.Buffer) article {
	buffer.Reset()
	language := analysis.LanguageUnlessKnown(doc.Language, cmp.Or(doc.Text, doc.Headline))
	headline := buffer.Tokens(c.analyzer, doc.Headline, language)
	return article{doc, language, headline, buffer.Tokens(c.analyzer, doc.Text, language)}
}

// Classify implements sdk.Classifier.
func (c *Classifier) Classify(_ context.Context, doc sdk.Document, opts sdk.ClassifyOptions) (sdk.Verdict, error) {
	return c.classify(doc, opts, nil), nil
}

// classify takes a nil model if nothing has been learnt from a crawl.
func (c *Classifier) classify(doc sdk.Document, opts sdk.ClassifyOptions, model *learn.Model) (verdict sdk.Verdict) {
	a := article{Document: doc}
	needsWords := len(c.required.terms)+len(c.Exclude)+len(c.Conditions) > 0 || c.Model != nil || model != nil
	if needsWords || opts.ProcessedText {
		buffer := c.buffers.Get()
		defer c.buffers.Put(buffer)
		a = c.read(doc, buffer)
	}
	if opts.ProcessedText {
		verdict.ProcessedText = processedText(c.analyzer, doc.Text, a.language)
	}
	found := c.own.find(a.headline, a.text)
	shown := found
	if len(c.Terms) == 0 {
		shown = c.required.find(a.headline, a.text)
	}
	verdict.MatchedTerms = labels(shown.evidence, maxMatchedTerms)
	verdict.MatchedSentences = shown.bestSentences(doc.Text)
	verdict.Explanation = cmp.Or(c.whyExcluded(a), c.whyUnmatched(a))
	if verdict.Explanation != "" {
		return verdict
	}

	doubts := c.doubts(a.headline, a.text)
	why := grounds{pro: labels(shown.evidence, maxGrounds), contra: labels(doubts, maxGrounds)}
	verdict.Relevance = c.relevance(found.evidence, doubts, a.headline, a.text)
	for _, linear := range []*learn.Linear{c.trained, c.corrections} {
		if linear != nil {
			bag := learn.BagOf(a.headline, a.text)
			why.add(a, linear.Deciding(bag, 1, maxGrounds), linear.Deciding(bag, -1, maxGrounds))
		}
	}
	if model != nil {
		judgement := model.Judge(learn.BagOf(a.headline, a.text), withThreshold(verdict.Relevance, c.Threshold))
		verdict.Relevance = withThreshold(learn.Logistic(judgement.LogOdds), 1-c.Threshold)
		why.add(a, judgement.Deciding(1, maxGrounds), judgement.Deciding(-1, maxGrounds))
	}
	verdict.Relevant = verdict.Relevance >= c.Threshold
	verdict.Explanation = why.String()
	if verdict.Relevant {
		verdict.Category = c.category(found.evidence)
	}
	return verdict
}

// whyExcluded is empty unless a text is in another language, or has an excluded term in its headline or twice below.
func (c *Classifier) whyExcluded(a article) string {
	if len(c.Languages) > 0 && a.Language != "" && !slices.Contains(c.Languages, a.Language) {
		return "its language is " + a.Language
	}
	inHeadline, inText := c.exclude.Find(a.headline), c.exclude.Find(a.text)
	if len(inHeadline) == 0 && len(inText) < 2 {
		return ""
	}
	return "excluded by: " + c.Exclude[slices.Concat(inHeadline, inText)[0].Term]
}

// whyUnmatched is empty if a text meets the topic's conditions.
func (c *Classifier) whyUnmatched(a article) string {
	for _, condition := range c.Conditions {
		if !condition.Matches(c.analyzer, a.language, a.headline, a.text) {
			return "it fails the match" + c.termsPresent(condition, a)
		}
	}
	return ""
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
