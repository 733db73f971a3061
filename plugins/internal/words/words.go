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

const (
	maxCachedForms = 100_000
	maxWordBytes   = 60
)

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

type entry struct {
	form *Form
	key  uint64
}

// Analyzer tokenises English. It is safe for concurrent use, and its zero value is ready.
type Analyzer struct {
	mu sync.RWMutex
	// forms goes by the hash of a word as it was written. A stop word has no form.
	forms map[uint64]entry
}

// Tokens gives a text's words without its stop words and bare numbers.
func (a *Analyzer) Tokens(text string) []Token {
	if text == "" {
		return nil
	}
	tokens := make([]Token, 0, len(text)/8+1)
	a.mu.RLock()
	defer a.mu.RUnlock()
	for i, broken := 0, false; i < len(text); {
		end, letters := wordEnd(text, i)
		if end == i {
			r, size := utf8.DecodeRuneInString(text[i:])
			i, broken = i+size, broken || r != ' ' && strings.ContainsRune(".,;:!?()\n|", r)
			continue
		}
		if letters && end-i <= maxWordBytes {
			hash := xxhash.Sum64String(text[i:end])
			e, known := a.forms[hash]
			if !known {
				e = a.learn(text[i:end], hash)
			}
			if e.form != nil {
				tokens, broken = append(tokens, Token{Form: e.form, Key: e.key, Start: i, Break: broken}), false
			}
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
		e = entry{&Form{Word: word, Stem: env.Current()}, xxhash.Sum64String(env.Current())}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.forms == nil || len(a.forms) >= maxCachedForms {
		a.forms = map[uint64]entry{}
	}
	a.forms[hash] = e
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
