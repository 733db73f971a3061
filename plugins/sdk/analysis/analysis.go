// Package analysis cuts text in any language into words, and finds what a user typed in it. Furrow's topics, link
// scoring, search, clusters and word cloud all use it, and so agree on what a word is.
package analysis

import (
	"strings"
	"sync"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

// Token is one word of a text, or a sign such as & or %. In scripts without spaces it is a pair of characters, which
// overlaps the next pair.
type Token struct {
	*Form
	// Key is a hash of the stem, which is cheaper to look up and to compare.
	Key uint64
	// Start and End are byte offsets in the text.
	Start, End int
	// WordKey is a hash of the Word.
	WordKey uint32
	// These repeat the Form's, since fetching each word's Form from memory would be most of a pass over a text.
	Minor, Unspaced bool
	// Break is true if it begins the text, or if punctuation stands between it and the token before.
	Break bool
	// Tied is true if at most a hyphen or an apostrophe stands between the two.
	Tied bool
}

// Form is what is known of a word wherever it stands.
type Form struct {
	// Written has the word's capitals and accents, but not its full stops, apostrophes and ligatures.
	Written string
	// Word is in lower case, without accents.
	Word string
	// Stem is the same for a word's inflections and its relatives, and for British and American spelling.
	// Ranking and learning go by it.
	Stem     string
	language *language
	// Lemma tells apart different words with the same stem, such as "organic" and "organisation". Matching uses both.
	Lemma uint16
	// Minor is true of a token that says nothing about a text's subject, though a user may search for it: a number,
	// a sign, a stop word, or the single character that ends a stretch without spaces.
	Minor bool
	// Unspaced is true of the characters of a script without spaces.
	Unspaced bool
	// Shouted is true in a text that is all capitals, where they do not mark a name.
	Shouted bool
}

// Language is the code of the rules that the word was read by.
func (f *Form) Language() string { return f.language.code }

// Analyzer is safe for concurrent use, and its zero value is ready.
//
// The search index holds its tokens, so a change to them needs a new version of the index.
type Analyzer struct {
	mu        sync.RWMutex
	forms     formCache
	languages map[string]*language
}

// Tokens gives a text's words. The language is a code such as "de" or "pt-BR"; without one, it is read as English.
func (a *Analyzer) Tokens(text, language string) []Token {
	return a.appendTokens(nil, text, a.load(language), isShouted(text))
}

func (a *Analyzer) appendTokens(tokens []Token, text string, l *language, shouted bool) []Token {
	// The words are found first and looked up afterwards, so that the processor can wait for several look-ups at once.
	before := len(tokens)
	tokens = scan(tokens, text)
	all, seed := tokens[before:], l.seed
	if shouted {
		seed = ^seed
	}
	a.mu.RLock()
	defer a.mu.RUnlock()
	tokens = tokens[:before]
	for _, token := range all {
		hash := token.Key ^ seed | 1<<63 // zero marks an empty slot
		e := a.forms.get(hash)
		if e.hash == 0 {
			e = a.learn(l, text[token.Start:token.End], shouted, token.Key&trailing != 0, hash)
		}
		if e.form != nil {
			token.Form, token.Key, token.WordKey = e.form, e.key, e.wordKey
			token.Minor, token.Unspaced = e.minor, e.unspaced
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// isShouted is true of several words in capitals with none in lower case, as some papers set their headlines.
func isShouted(text string) bool {
	capitals, uncased := 0, 0
	for _, r := range text {
		switch {
		case unicode.IsLower(r):
			return false
		case unicode.IsUpper(r):
			capitals++
		case unicode.IsLetter(r):
			uncased++
		}
	}
	return capitals > 2*uncased && strings.Contains(text, " ")
}

// learn analyses a word that is not in the cache, and adds it. It is called with the lock held for reading.
func (a *Analyzer) learn(l *language, written string, shouted, isTrailing bool, hash uint64) entry {
	written = strings.Clone(written[:min(len(written), maxWordBytes)]) // the cache must not keep an article alive
	if isLongNumber(written) {
		return entryOf(&Form{Written: written, Word: written, Stem: written, Minor: true, language: l}, hash)
	}
	a.mu.RUnlock()
	defer a.mu.RLock()
	e := entry{hash: hash}
	if form := l.formOf(written, shouted); form != nil {
		form.Minor = form.Minor || isTrailing
		e = entryOf(form, hash)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.forms.put(e)
	return e
}

func (a *Analyzer) load(code string) *language {
	a.mu.RLock()
	l := a.languages[code]
	a.mu.RUnlock()
	if l != nil {
		return l
	}
	known := knownCode(code)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.languages == nil {
		a.languages = map[string]*language{}
	}
	if a.languages[known] == nil {
		a.languages[known] = newLanguage(known)
	}
	if len(code) <= len("fil") { // there is no end to longer tags
		a.languages[code] = a.languages[known]
	}
	return a.languages[known]
}

// isLongNumber is true of such words as the ids in URLs, which never come again and would crowd the cache.
func isLongNumber(word string) bool {
	return len(word) > len("2000") && !strings.ContainsFunc(word, func(r rune) bool { return r < '0' || r > '9' })
}

// KeyOf gives the Key of the tokens that have a stem.
func KeyOf(stem string) uint64 { return xxhash.Sum64String(stem) }

// WordKeyOf gives the WordKey of the tokens that have a Word.
func WordKeyOf(word string) uint32 { return uint32(KeyOf(word)) }

// Rules gives the code of the rules that a language is read by, which several may share.
func (a *Analyzer) Rules(language string) string { return a.load(language).code }
