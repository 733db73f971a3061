// Package words cuts text into stemmed words and into sentences.
package words

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/cespare/xxhash/v2"
)

const maxWordBytes = 60

// Token is one word that is no stop word.
type Token struct {
	*Form
	// Key is a hash of the stem, which is cheaper to look up and to compare.
	Key uint64
	// Start is the word's byte offset in the text.
	Start int
	// Break is true if punctuation stands between this token and the one before.
	Break bool
}

// Form is what is known of a word wherever it stands.
type Form struct {
	// Word is in lower case.
	Word string
	// Stem is the same for a word's inflections, in British and in American spelling.
	Stem string
}

// Analyzer tokenises English. It is safe for concurrent use, and its zero value is ready.
type Analyzer struct {
	mu    sync.RWMutex
	forms formCache
}

// Tokens gives a text's words without its stop words and bare numbers.
func (a *Analyzer) Tokens(text string) []Token {
	// The words are found first and looked up afterwards, so that the processor can wait for several look-ups at once.
	all := hashWords(text)
	a.mu.RLock()
	defer a.mu.RUnlock()
	tokens, broken := all[:0], false
	for _, word := range all {
		e := a.forms.get(word.Key)
		if e.hash == 0 {
			end, _ := wordEnd(text, word.Start)
			e = a.learn(text[word.Start:end], word.Key)
		}
		broken = broken || word.Break
		if e.form != nil {
			tokens, broken = append(tokens, Token{Form: e.form, Key: e.key, Start: word.Start, Break: broken}), false
		}
	}
	return tokens
}

// hashWords gives tokens without a Form, whose Key is that of the word as it is written. None is zero.
func hashWords(text string) []Token {
	if text == "" {
		return nil
	}
	tokens := make([]Token, 0, len(text)/5+1)
	for i, broken := 0, false; i < len(text); {
		if text[i] == ' ' {
			i++
			continue
		}
		end, letters := wordEnd(text, i)
		if end == i {
			r, size := utf8.DecodeRuneInString(text[i:])
			i, broken = i+size, broken || strings.ContainsRune(".,;:!?()\n|", r)
			continue
		}
		if letters && end-i <= maxWordBytes {
			tokens, broken = append(tokens, Token{Key: xxhash.Sum64String(text[i:end]) | 1<<63, Start: i, Break: broken}), false
		}
		i = end
	}
	return tokens
}

// wordEnd finds the end of the letters and digits from an offset on, and reports whether any is a letter.
func wordEnd(text string, i int) (end int, letters bool) {
	for i < len(text) {
		switch c := text[i]; {
		case (c|0x20)-'a' < 26:
			i, letters = i+1, true
		case c-'0' < 10:
			i++
		case c < utf8.RuneSelf:
			return i, letters
		default:
			r, size := utf8.DecodeRuneInString(text[i:])
			if !unicode.IsLetter(r) && !unicode.IsMark(r) {
				return i, letters
			}
			i, letters = i+size, true
		}
	}
	return i, letters
}

// learn is called with the lock held for reading.
func (a *Analyzer) learn(written string, hash uint64) (e entry) {
	a.mu.RUnlock()
	defer a.mu.RLock()
	written = strings.Clone(written) // the cache must not keep a whole article alive
	if word := strings.ToLower(written); !IsStopWord(word) {
		env := snowballstem.NewEnv(american(word))
		english.Stem(env)
		e.form, e.key = &Form{Word: word, Stem: env.Current()}, xxhash.Sum64String(env.Current())
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	e.hash = hash
	a.forms.put(e)
	return e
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
