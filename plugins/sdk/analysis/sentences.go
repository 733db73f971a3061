package analysis

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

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
	for i, r := range text {
		switch r {
		case '\n', '。', '！', '？', '।':
			cut(i + utf8.RuneLen(r))
		case ' ':
			last := text[max(i-1, 0)]
			mayBeStop := (last < 'A' || last > 'z') && last != ','
			if mayBeStop && endsSentence(text[max(start, i-20):i], text[i+1:]) {
				cut(i)
			}
		}
	}
	cut(len(text))
	return sentences
}

func endsSentence(before, after string) bool {
	before = strings.TrimRight(before, `"'”’»)`)
	if strings.TrimRight(before, ".!?") == before {
		return false
	}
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
