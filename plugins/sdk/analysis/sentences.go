package analysis

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// closers may stand between a sentence's stop and the next space.
const closers = `"'”’»)`

// mayEndSentence holds the first byte of each stop.
var mayEndSentence = [256]bool{'\n': true, '.': true, '!': true, '?': true, 0xE3: true, 0xEF: true, 0xE0: true}

// Sentence is a stretch of a text.
type Sentence struct {
	Text string
	// End is the byte offset just after it.
	End int
}

// Sentences cuts a text at line ends and at the stops that end a sentence.
func Sentences(text string) []Sentence {
	var sentences []Sentence
	start := 0
	cut := func(end int) {
		if sentence := strings.TrimSpace(text[start:end]); sentence != "" {
			sentences = append(sentences, Sentence{Text: sentence, End: end})
		}
		start = end
	}
	// Only the few bytes that may end a sentence are looked at, so the text is not decoded.
	for i := 0; i < len(text); i++ {
		if !mayEndSentence[text[i]] {
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		switch r {
		case '\n', '。', '！', '？', '।':
			cut(i + size)
		case '.', '!', '?':
			end := len(text) - len(strings.TrimLeft(text[i+1:], closers))
			if strings.HasPrefix(text[end:], " ") && endsSentence(text[max(start, min(end-20, i)):i+1], text[end+1:]) {
				cut(end)
			}
		}
	}
	cut(len(text))
	return sentences
}

// endsSentence takes the text up to and with a stop, and that after the next space.
func endsSentence(before, after string) bool {
	if next, _ := utf8.DecodeRuneInString(after); unicode.IsLower(next) || unicode.IsDigit(next) {
		return false
	}
	word, isStop := strings.CutSuffix(before[strings.LastIndexAny(before, " (")+1:], ".")
	switch word {
	case "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Sen", "Rep", "Gov", "Gen", "Mt", "No", "vs":
		return !isStop
	}
	lastPart := word[strings.LastIndexByte(word, '.')+1:]
	isInitial := utf8.RuneCountInString(lastPart) == 1 && !strings.ContainsAny(word, "0123456789%")
	return !isStop || !isInitial
}
