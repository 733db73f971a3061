// Package words cuts text into stemmed words and into sentences.
package words

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

const (
	maxCachedStems = 100_000
	maxWordBytes   = 60
)

// Token is one word that is no stop word.
type Token struct {
	// Word is in lower case.
	Word string
	// Stem is the same for a word's inflections, in British and in American spelling.
	Stem string
	// Start is the word's byte offset in the text.
	Start int
	// Break is true if punctuation stands between this token and the one before.
	Break bool
}

// Analyzer tokenises English. It is safe for concurrent use, and its zero value is ready.
type Analyzer struct {
	mu    sync.RWMutex
	stems map[string]string
}

// Tokens gives a text's words without its stop words and bare numbers.
func (a *Analyzer) Tokens(text string) []Token {
	tokens := make([]Token, 0, len(text)/10)
	start, broken, letters := -1, false, false
	for i := 0; i <= len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		letter := i < len(text) && (unicode.IsLetter(r) || r > unicode.MaxASCII && unicode.IsMark(r))
		if letter || r >= '0' && r <= '9' {
			if letters = letters || letter; start < 0 {
				start = i
			}
		} else {
			if start >= 0 && letters && i-start <= maxWordBytes {
				if word := strings.ToLower(text[start:i]); !IsStopWord(word) {
					tokens = append(tokens, Token{Word: word, Stem: a.Stem(word), Start: start, Break: broken})
					broken = false
				}
			}
			start, letters, broken = -1, false, broken || strings.ContainsRune(".,;:!?()\n|", r)
		}
		i += max(size, 1)
	}
	return tokens
}

// Stem reduces a lower-case word to its stem.
func (a *Analyzer) Stem(word string) string {
	a.mu.RLock()
	stem, ok := a.stems[word]
	a.mu.RUnlock()
	if ok {
		return stem
	}
	word = strings.Clone(word) // the cache must not keep a whole article alive
	env := snowballstem.NewEnv(american(word))
	english.Stem(env)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stems == nil || len(a.stems) >= maxCachedStems {
		a.stems = map[string]string{}
	}
	a.stems[word] = env.Current()
	return env.Current()
}

// Processed gives a text in lower-case letters without its stop words.
func Processed(text string) string {
	var kept []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if !IsStopWord(word) {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}
