package meaning

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"
)

// The tokens that stand for no text are the first of the vocabulary.
const (
	startToken   = 0
	endToken     = 2
	unknownToken = 3
)

const (
	// maxTokens is where the reference cuts a text, with its start and end tokens.
	maxTokens = 128
	// maxPieceBytes is the length of the vocabulary's longest piece.
	maxPieceBytes = 48
	// unknownScore is well below that of the rarest piece, which is -20.
	unknownScore = -30
	// wordMark starts the first piece of a word.
	wordMark = "▁"
)

// tokenizer is SentencePiece's Unigram: it cuts each word into the pieces that are likeliest together.
type tokenizer struct {
	normalizer normalizer
	pieces     map[string]piece
}

type piece struct {
	token int32
	score float64 // the logarithm of its probability
}

func readTokenizer(path string) (*tokenizer, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Normalizer struct {
			Table []byte `json:"precompiled_charsmap"`
		}
		Model struct{ Vocab [][2]any }
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("reading its tokenizer: %w", err)
	}
	t := &tokenizer{pieces: make(map[string]piece, len(file.Model.Vocab))}
	for token, entry := range file.Model.Vocab {
		text, _ := entry[0].(string)
		// Only control tokens have no score. Left out, "<s>" in a text stays text.
		if score, _ := entry[1].(float64); score < 0 {
			t.pieces[text] = piece{int32(token), score}
		}
	}
	t.normalizer, err = newNormalizer(file.Normalizer.Table)
	return t, err
}

func (t *tokenizer) tokens(text string) []int32 {
	tokens := []int32{startToken}
	for word := range strings.FieldsSeq(t.normalizer.normalize(text)) {
		tokens = append(tokens, t.cut(wordMark+word)...)
		if len(tokens) >= maxTokens {
			tokens = tokens[:maxTokens-1]
			break
		}
	}
	return append(tokens, endToken)
}

// cut finds the likeliest pieces of a word, by Viterbi's algorithm.
func (t *tokenizer) cut(word string) []int32 {
	type path struct {
		score float64
		token int32 // of the last piece
		bytes int   // of the last piece; 0 while no path is known
	}
	best := make([]path, len(word)+1) // by where the path ends
	for start, char := range word {
		for end := start + 1; end <= min(start+maxPieceBytes, len(word)); end++ {
			p, ok := t.pieces[word[start:end]]
			if !ok && end-start == utf8.RuneLen(char) {
				p, ok = piece{unknownToken, unknownScore}, true
			}
			if score := best[start].score + p.score; ok && (best[end].bytes == 0 || score > best[end].score) {
				best[end] = path{score, p.token, end - start}
			}
		}
	}
	var tokens []int32
	for end := len(word); end > 0; end -= best[end].bytes {
		tokens = append(tokens, best[end].token)
	}
	slices.Reverse(tokens)
	return slices.CompactFunc(tokens, func(a, b int32) bool { return a == unknownToken && b == unknownToken })
}
