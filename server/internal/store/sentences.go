package store

import (
	"slices"
	"strings"
)

// spansOf gives the start and end of each sentence in a text, so that the sentences need not be stored twice.
// It is nil if the text lacks any of them, since a classifier may reword them.
func spansOf(sentences []string, text string) (spans idList) {
	for _, sentence := range sentences {
		start := strings.Index(text, sentence)
		if start < 0 {
			return nil
		}
		spans = append(spans, int64(start), int64(start+len(sentence)))
	}
	return spans
}

// sentencesAt undoes spansOf. A text that was edited with another tool can still be read.
func sentencesAt(spans idList, text string) (sentences []string) {
	for span := range slices.Chunk(spans, 2) {
		if len(span) == 2 && 0 <= span[0] && span[0] <= span[1] && span[1] <= int64(len(text)) {
			sentences = append(sentences, strings.ToValidUTF8(text[span[0]:span[1]], ""))
		}
	}
	return sentences
}
