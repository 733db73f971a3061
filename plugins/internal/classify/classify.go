// Package classify is the stock classifier. It judges a text by how densely the topic's weighted terms stand in it,
// and by what has been learnt beyond those.
package classify

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
)

// Classifier judges texts against one topic.
type Classifier struct {
	*topic.Topic
	analyzer              *analysis.Analyzer
	own, against, exclude *vocabulary
	// required and also have the words that the topic's queries ask for.
	required, also *vocabulary
	// points finds the terms of the topic's table of points.
	points     *topic.Matcher
	pointsHash uint64
	// sentence has the words of the topic's sentence, for a language in which no fit has found others.
	sentence *vocabulary
	// languages holds what has been learnt from a crawl.
	languages []*language
	// trained and corrections are the topic file's models, or nil.
	trained, corrections *learn.Linear
	hasFirmTerms         bool
	buffers              *analysis.BufferPool
}

// New returns a Classifier for the topic. It fails only if the word model is there and cannot be run.
func New(t *topic.Topic, analyzer *analysis.Analyzer) (*Classifier, error) {
	c := &Classifier{
		Topic:        t,
		analyzer:     analyzer,
		own:          newVocabulary(analyzer, t.Terms, t.Ignore...),
		against:      newVocabulary(analyzer, t.Against),
		exclude:      newVocabulary(analyzer, termsOf(t.Exclude)),
		required:     newVocabulary(analyzer, topic.TermsOf(t.Conditions)),
		also:         newVocabulary(analyzer, topic.TermsOf(t.Also)),
		points:       topic.NewMatcher(analyzer, analysis.Keyword, t.Points.Terms, t.Ignore),
		pointsHash:   pointsHashOf(t),
		trained:      fromFile(t.Model),
		corrections:  fromFile(t.Corrections),
		hasFirmTerms: slices.ContainsFunc(t.Terms, func(term topic.Term) bool { return term.Weight > 1 }),
		buffers:      &analysis.BufferPool{},
	}
	words, err := c.weighSentence()
	c.sentence = newVocabulary(analyzer, words, t.Ignore...)
	return c, err
}

// DescribeTopic implements sdk.TopicDescriber.
func (c *Classifier) DescribeTopic() sdk.TopicInfo {
	info := c.Topic.DescribeTopic()
	info.AppliesMatch, info.AppliesAlso, info.Learns = true, true, c.learns()
	info.NeedsWordModel = c.About != "" && len(c.Terms)+len(c.sentence.terms) == 0 && c.Model == nil && !c.Everything
	return info
}

// article is a document in words.
type article struct {
	query.Article
	// headline and text are what the tokens were cut from. The text begins with the standfirst.
	headline, text string
}

// read gives an article that is good until the buffer's next use.
func (c *Classifier) read(doc sdk.Document, buffer *analysis.Buffer) *article {
	buffer.Reset()
	language := languageOf(doc)
	text := analysis.WithStandfirst(doc.Summary, doc.Text)
	return &article{headline: doc.Headline, text: text, Article: query.Article{
		URL:      doc.URL,
		Language: language,
		Section:  doc.Section,
		Authors:  strings.Split(doc.Authors, "\n"),
		Tags:     strings.Split(doc.Tags, "\n"),
		Headline: buffer.Tokens(c.analyzer, doc.Headline, language),
		Text:     buffer.Tokens(c.analyzer, text, language),
	}}
}

func languageOf(doc sdk.Document) string {
	return analysis.LanguageUnlessKnown(doc.Language, cmp.Or(doc.Text, doc.Headline))
}

// Classify implements sdk.Classifier.
func (c *Classifier) Classify(_ context.Context, doc sdk.Document, opts sdk.ClassifyOptions) (sdk.Verdict, error) {
	a := &article{Article: query.Article{Language: analysis.LanguageCode(doc.Language)}}
	rules := len(c.Terms) + len(c.About) + len(c.languages) + len(c.Exclude) + len(c.Conditions) + len(c.Also)
	isRead := rules > 0 || c.Model != nil || c.Corrections != nil || opts.ProcessedText
	if isRead {
		buffer := c.buffers.Get()
		defer c.buffers.Put(buffer)
		a = c.read(doc, buffer)
	}
	verdict := c.byTopic(a)
	if opts.Notes && isRead && verdict.Relevant && len(c.Points.Terms) > 0 {
		verdict.Notes = c.notesKey(doc) + c.markPointTerms(a)
	}
	if opts.ProcessedText {
		verdict.ProcessedText = processedText(c.analyzer, doc.Text, a.Language)
	}
	i := slices.IndexFunc(c.Also, func(q *query.Query) bool { return q.Matches(c.analyzer, &a.Article) })
	if i < 0 {
		return verdict, nil
	}
	found := c.also.find(a.Headline, a.Text)
	verdict.MatchedTerms = append(labels(found.evidence, maxMatchedTerms), verdict.MatchedTerms...)
	if !verdict.Relevant {
		verdict.MatchedSentences = found.bestSentences(a.text)
	}
	verdict.Relevant, verdict.Relevance = true, 1
	verdict.Explanation = "it matches what is also wanted" + c.termsPresent(c.Also[i], a)
	return verdict, nil
}

func (c *Classifier) byTopic(a *article) (verdict sdk.Verdict) {
	translated, model := c.in(a.Language)
	found := c.find(translated, a.Headline, a.Text)
	shown := found
	if len(c.Terms) == 0 && c.About == "" {
		shown = c.required.find(a.Headline, a.Text)
	}
	verdict.MatchedTerms = labels(shown.evidence, maxMatchedTerms)
	verdict.MatchedSentences = shown.bestSentences(a.text)
	verdict.Explanation = cmp.Or(c.whyExcluded(a), c.whyUnmatched(a))
	if verdict.Explanation != "" {
		return verdict
	}

	doubts := c.against.find(a.Headline, a.Text).evidence
	why := grounds{pro: labels(shown.evidence, maxGrounds), contra: labels(doubts, maxGrounds)}
	verdict.Relevance = c.relevance(found.evidence, doubts, a.Headline, a.Text)
	for _, linear := range []*learn.Linear{c.trained, c.corrections} {
		if linear != nil {
			bag := learn.BagOf(a.Headline, a.Text)
			why.add(a, linear.Deciding(bag, 1, maxGrounds), linear.Deciding(bag, -1, maxGrounds))
		}
	}
	if model != nil {
		judgement := model.Judge(learn.BagOf(a.Headline, a.Text), withThreshold(verdict.Relevance, c.Threshold))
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
func (c *Classifier) whyExcluded(a *article) string {
	if len(c.Languages) > 0 && a.Language != "" && !slices.ContainsFunc(c.Languages, a.IsIn) {
		return "its language is " + a.Language
	}
	inHeadline, inText := c.exclude.matcher.Find(a.Headline), c.exclude.matcher.Find(a.Text)
	if len(inHeadline) == 0 && len(inText) < 2 {
		return ""
	}
	return "excluded by: " + c.Exclude[slices.Concat(inHeadline, inText)[0].Term]
}

// whyUnmatched is empty if a text meets the topic's conditions.
func (c *Classifier) whyUnmatched(a *article) string {
	for _, condition := range c.Conditions {
		if !condition.Matches(c.analyzer, &a.Article) {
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
