// Package analysis cuts text in any language into stemmed words. Furrow's topics, link scoring, search, clusters and
// word cloud all use it, and so agree on what a word is.
package analysis

import (
	"strings"
	"sync"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

// Token is one word of a text. In scripts without spaces it is a pair of characters, which overlaps the next pair.
type Token struct {
	*Form
	// Key is a hash of the stem, which is cheaper to look up and to compare.
	Key uint64
	// Start and End are byte offsets in the text.
	Start, End int
	// Break is true if punctuation stands between this token and the one before.
	Break bool
}

// Form is what is known of a word wherever it stands.
type Form struct {
	// Word is in lower case, without accents and ligatures.
	Word string
	// Stem is the same for a word's inflections, and for British and American spelling.
	Stem string
	// Minor is true of what says nothing of a text's subject, though a query may ask for it: a number,
	// a common word, or the last character of a stretch without spaces, which its last pair has too.
	Minor bool
	// Unspaced is true of the characters of a script without spaces.
	Unspaced bool

	// isAcronym marks a stop word in capitals, such as WHO.
	isAcronym bool
	language  *language
}

// Language is the code of the language that the word was read in.
func (f *Form) Language() string { return f.language.code }

// Analyzer is safe for concurrent use, and its zero value is ready.
//
// Search indexes hold its stems, so a change to them needs a migration that rebuilds the index.
type Analyzer struct {
	mu        sync.RWMutex
	forms     formCache
	languages map[string]*language
}

// Tokens gives a text's words, but for the commonest stop words of its language.
// That is a code such as "de" or "pt-BR". Text without one is read as English; Language can guess better.
func (a *Analyzer) Tokens(text, language string) []Token {
	return a.AppendTokens(nil, text, language)
}

// AppendTokens is Tokens for a caller that uses one slice again and again.
func (a *Analyzer) AppendTokens(tokens []Token, text, language string) []Token {
	l := a.load(language)
	// The words are found first and looked up afterwards, so that the processor can wait for several look-ups at once.
	before := len(tokens)
	tokens = scan(tokens, text)
	all := tokens[before:]
	// In a headline that is all capitals, WHO is only a word.
	isShouted := len(all) > 1 && !strings.ContainsFunc(text, unicode.IsLower)
	a.mu.RLock()
	defer a.mu.RUnlock()
	tokens, broken := tokens[:before], false
	for _, token := range all {
		hash := token.Key ^ l.seed | 1<<63 // zero marks an empty slot
		e := a.forms.get(hash)
		if e.hash == 0 {
			e = a.learn(l, text[token.Start:token.End], token.Key&trailing != 0, hash)
		}
		broken = broken || token.Break
		if e.form == nil || isShouted && e.form.isAcronym {
			continue
		}
		token.Form, token.Key, token.Break = e.form, e.key, broken
		tokens = append(tokens, token)
		broken = false
	}
	return tokens
}

// learn is called with the lock held for reading.
func (a *Analyzer) learn(l *language, written string, isTrailing bool, hash uint64) entry {
	written = strings.Clone(written[:min(len(written), maxWordBytes)]) // the cache must not keep an article alive
	if isLongNumber(written) {
		form := &Form{Word: written, Stem: written, Minor: true, language: l}
		return entry{key: xxhash.Sum64String(written), form: form}
	}
	a.mu.RUnlock()
	defer a.mu.RLock()
	e := entry{hash: hash, form: l.formOf(written)}
	if e.form != nil {
		e.form.Minor = e.form.Minor || isTrailing
		e.key = xxhash.Sum64String(e.form.Stem)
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

// Language is LanguageUnlessKnown, as the code of the rules that Tokens reads by.
func (a *Analyzer) Language(known, text string) string {
	return a.load(LanguageUnlessKnown(known, text)).code
}
