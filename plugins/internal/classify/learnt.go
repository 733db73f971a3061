package classify

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"

	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// format changes with the layout of what is learnt, and with the meaning of its keys.
const format = 4

// shownWords is how many of a language's words the user is shown. The rest weigh little.
const shownWords = 60

// learnt is what a fit gives the coordinator to keep.
type learnt struct {
	Format    int
	Languages []*language
}

// language is what has been learnt of the topic in one language.
type language struct {
	Code string
	// Words are those that the word model has found, the weightiest first.
	Words []topic.Term
	// Model is nil if the words are the best guide.
	Model          *learn.Model
	NeedsWordModel bool

	// found holds Words, or is nil.
	found *vocabulary
}

// orEnglish gives the language that a text is read in.
func orEnglish(code string) string {
	return cmp.Or(code, "en")
}

// encode gives nothing if nothing has been learnt.
func encode(languages []*language) ([]byte, error) {
	if len(languages) == 0 {
		return nil, nil
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(learnt{format, languages}); err != nil {
		return nil, fmt.Errorf("encode the model: %w", err)
	}
	return data.Bytes(), nil
}

// WithModel implements sdk.Fitter.
func (c *Classifier) WithModel(data []byte) (sdk.Classifier, error) {
	return c.Fitted(data)
}

// Fitted gives a classifier that judges by what Fit returned. A model of another format counts as none.
func (c *Classifier) Fitted(data []byte) (*Classifier, error) {
	var all learnt
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&all); err != nil {
		return nil, fmt.Errorf("decode the model: %w", err)
	}
	if all.Format != format {
		return c.with(), nil
	}
	for _, l := range all.Languages {
		if l.Model == nil {
			continue
		}
		if err := l.Model.Restore(); err != nil {
			return nil, fmt.Errorf("decode the model: %w", err)
		}
	}
	return c.with(all.Languages...), nil
}

// with gives a copy of the classifier that has learnt this and nothing else.
func (c *Classifier) with(languages ...*language) *Classifier {
	for _, l := range languages {
		if l.Words != nil {
			l.found = newVocabulary(c.analyzer, l.Words, c.Ignore...)
		}
	}
	fitted := *c
	fitted.languages = languages
	return &fitted
}

// in gives the words that count beside the topic's terms in a language, and its model if it has one.
func (c *Classifier) in(code string) (*vocabulary, *learn.Model) {
	for _, l := range c.languages {
		if l.Code == orEnglish(code) {
			return cmp.Or(l.found, c.sentence), l.Model
		}
	}
	return c.sentence, nil
}

// DescribeLanguages implements sdk.LanguageDescriber.
func (c *Classifier) DescribeLanguages() (all []sdk.TopicLanguage) {
	for _, l := range c.languages {
		described := sdk.TopicLanguage{Language: l.Code, NeedsWordModel: l.NeedsWordModel}
		for _, word := range l.Words[:min(len(l.Words), shownWords)] {
			described.Words = append(described.Words, word.Label())
		}
		if l.Words != nil || l.NeedsWordModel {
			all = append(all, described)
		}
	}
	return all
}

// FoundWeight adds up the weights of the words that the word model has found, in a short text such as a link's.
func (c *Classifier) FoundWeight(code string, tokens []analysis.Token) (weight float64) {
	found, _ := c.in(code)
	for _, match := range found.matcher.Find(tokens) {
		weight += min(found.terms[match.Term].Weight, topic.Strong) * match.Share
	}
	return weight
}

// Leaning is about what a short text's words add to the log-odds of the topic, by what has been learnt.
func (c *Classifier) Leaning(code string, tokens []analysis.Token) float64 {
	_, model := c.in(code)
	if model == nil || len(tokens) == 0 {
		return 0
	}
	return model.WordsAlone(learn.BagOf(nil, tokens))
}
