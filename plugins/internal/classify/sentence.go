package classify

import (
	"context"
	"slices"

	"github.com/furrow/furrow/plugins/internal/topic"
)

// sentenceWords are those of the topic's sentence that are not among its terms, each as a strong term.
func (c *Classifier) sentenceWords() (words []*word) {
	typed := c.keysOf(c.Terms, "en")
	for _, term := range topic.SentenceWords(c.About) {
		if key, _ := c.keyOf(term.Text, "en"); !typed[key] {
			words = append(words, &word{Term: topic.Term{Text: term.Text, Weight: topic.Strong}})
		}
	}
	return words
}

// weighSentence gives the words of the topic's sentence as they count before a fit, each by its nearness to the whole.
// Without the word model they count for nothing, as the vaguest of them would swamp the rest.
func (c *Classifier) weighSentence() (weighed []topic.Term, _ error) {
	words := c.sentenceWords()
	if len(words) == 0 {
		return nil, nil
	}
	model := openWordModel()
	if model == nil {
		return nil, nil
	}
	defer model.Close()
	whole := &word{Term: topic.Term{Text: c.whole()}}
	terms := slices.Concat(words, c.translatedTerms())
	if err := setVectors(context.Background(), model, append(terms, whole)); err != nil {
		return nil, err
	}
	setNearness(words, terms, whole)
	for _, w := range words {
		weighed = append(weighed, topic.Term{Text: w.Text, Weight: w.Weight * w.nearness})
	}
	return weighed, nil
}
