package forms

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxWords = 2000
	// A word is worth a query if it has so many letters, and stood in so many headlines on the topic.
	minLetters, maxLetters = 4, 30
	minHits                = 2
)

// tally counts the tries of something, and how many of them succeeded.
type tally struct {
	Hits  int `json:"h,omitempty"`
	Tries int `json:"n,omitempty"`
}

func (t *tally) count(hit bool) {
	if t.Tries++; hit {
		t.Hits++
	}
}

// rate is the share of hits, with a guess that weighs as much as two tries.
func (t tally) rate(guess float64) float64 {
	return (float64(t.Hits) + 2*guess) / float64(t.Tries+2)
}

// vocabulary knows, for each word in the results' headlines, how often the article was on topic.
type vocabulary map[string]tally

func (v vocabulary) learn(headline string, onTopic bool) {
	if len(v) >= maxWords {
		maps.DeleteFunc(v, func(_ string, t tally) bool { return t.Tries == 1 })
	}
	words := strings.Fields(lowerWords(strings.ToLower(clip(headline))))
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		t, known := v[word]
		letters := utf8.RuneCountInString(word)
		fits := len(v) < maxWords && letters >= minLetters && letters <= maxLetters
		if known || fits && !commonWords.MatchString(word) {
			t.count(onTopic)
			v[word] = t
		}
	}
}

// expectedShare estimates a word's share of on-topic results. It stays below that of the topic's own terms:
// the word is seen only among their results, which makes it look more on topic than it is.
func (v vocabulary) expectedShare(word string) float64 {
	return v[word].rate(0) * topicPrior / 2
}

// best gives the most promising word that has not been asked.
func (v vocabulary) best(asked map[string]bool) (best string, ok bool) {
	for word, t := range v {
		if asked[word] || t.Hits < minHits || t.Hits*2 <= t.Tries {
			continue
		}
		if lead := v.expectedShare(word) - v.expectedShare(best); lead > 0 || lead == 0 && word < best {
			best = word
		}
	}
	return best, best != ""
}
