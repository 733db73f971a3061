package topic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// maxSentenceWords is how many content words a sentence may have. The word model reads no further.
const maxSentenceWords = 60

// fromSentence makes a topic of a sentence and of any keywords.
func fromSentence(sentence string, keywords []string) (t *Topic, err error) {
	if err := checkSentence(sentence); err != nil {
		return nil, err
	}
	t = &Topic{Name: nameAfter(SentenceWords(sentence)[0]), Threshold: defaultThreshold, Learns: true}
	if len(keywords) > 0 {
		t, err = FromKeywords(keywords)
	}
	if err != nil {
		return nil, err
	}
	t.About = strings.TrimSpace(sentence)
	return t, nil
}

func checkSentence(sentence string) error {
	switch words := len(SentenceWords(sentence)); {
	case words == 0:
		return fmt.Errorf("the sentence %.60q names no subject", sentence)
	case words > maxSentenceWords:
		return fmt.Errorf("the sentence has more than %d content words: shorten it", maxSentenceWords)
	default:
		return nil
	}
}

// SentenceWords gives the content words of a sentence, once each, as weak terms.
// It leaves out those of an opening such as "Recent news about", which say nothing of the subject.
func SentenceWords(sentence string) (words []Term) {
	const opening = " news story stories article articles report reports coverage updates " +
		"latest recent anything everything "
	seen := map[uint64]bool{}
	for _, token := range (&analysis.Analyzer{}).Tokens(sentence, analysis.Language("", sentence)) {
		term := Term{Text: sentence[token.Start:token.End], Weight: 1}
		if strings.HasSuffix(sentence[:token.Start], "=") {
			term.Text = "=" + term.Text
		}
		isOpening := len(words) == 0 && strings.Contains(opening, " "+token.Word+" ")
		if !token.Minor && !isOpening && !seen[token.Key] {
			words, seen[token.Key] = append(words, term), true
		}
	}
	return words
}

// IsTranslated is false of a term with a word in capitals or after "=", which is wanted as it stands.
func (t Term) IsTranslated() bool {
	isInCapitals := func(word string) bool {
		word = strings.TrimSuffix(word, "s") // "MPs"
		return len([]rune(word)) > 1 && word == strings.ToUpper(word) && word != strings.ToLower(word)
	}
	words := strings.Fields(strings.ReplaceAll(t.Text, "-", " "))
	return !strings.Contains(t.Text, "=") && !slices.ContainsFunc(words, isInCapitals)
}
