// Package search turns text into index terms, and what people type into queries. It ranks matches and cuts snippets.
package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"
)

const (
	maxCachedTerms = 100_000
	// maxWordBytes is how much of a word counts.
	maxWordBytes = 64
	softHyphen   = '\u00AD'
)

// Token is one word of a text.
type Token struct {
	// Term is the word's stem, in lower case and without accents.
	Term string
	// Start and End are byte offsets in the text.
	Start, End int
}

// Analyzer cuts text into terms. Its zero value is ready, and it is not safe for concurrent use.
//
// Queries must give the same terms as the stored pages did, so a change to them needs a migration that rebuilds the index.
type Analyzer struct {
	// known holds terms by the hash of the word as it was written. That of a stop word is empty.
	known map[uint64]string
}

// Tokens yields a text's words but for English function words. In scripts that have no spaces, each character is one.
func (a *Analyzer) Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
			if isPossessive(text, start, end) {
				continue
			}
			if term := a.termOf(text[start:min(end, start+maxWordBytes)]); term != "" && !yield(Token{term, start, end}) {
				return
			}
		}
	}
}

// Terms gives a text as the index takes it: its terms, each followed by a space.
func (a *Analyzer) Terms(text string) string {
	var terms strings.Builder
	terms.Grow(len(text) + 1)
	for token := range a.Tokens(text) {
		terms.WriteString(token.Term)
		terms.WriteByte(' ')
	}
	return terms.String()
}

func (a *Analyzer) termOf(word string) string {
	hash := xxhash.Sum64String(word)
	term, known := a.known[hash]
	if known {
		return term
	}
	if folded := fold(word); !isStopWord(folded) || isAcronym(word) {
		env := snowballstem.NewEnv(strings.Clone(folded)) // the cache must not keep a whole article alive
		english.Stem(env)
		term = env.Current()
	}
	if a.known == nil || len(a.known) >= maxCachedTerms {
		a.known = map[uint64]string{}
	}
	a.known[hash] = term
	return term
}

// isAcronym tells the WHO from "who". AND is what people type between two words that they both want.
func isAcronym(word string) bool {
	return len(word) > 1 && word != "AND" && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsUpper(r) })
}

// nextWord finds the first word from an offset on. It is empty at the end of the text.
func nextWord(text string, from int) (start, end int) {
	start = from
	for end = from; end < len(text); {
		r, size := rune(text[end]), 1
		inWord := r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9'
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[end:])
			inWord = isWordPart(r) || r == softHyphen
			if inWord && standsAlone(r) {
				if start == end {
					end += size
				}
				return start, end
			}
		}
		if !inWord && start < end {
			break
		}
		end += size
		if !inWord {
			start = end
		}
	}
	return start, end
}

func isWordPart(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}

func standsAlone(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// isPossessive is true of the s in "farmer's".
func isPossessive(text string, start, end int) bool {
	return end == start+1 && text[start]|0x20 == 's' && (strings.HasSuffix(text[:start], "'") || strings.HasSuffix(text[:start], "’"))
}

// fold takes away case, accents and ligatures.
func fold(word string) string {
	return strings.ReplaceAll(strings.Map(func(r rune) rune {
		if isAccent := r >= 0x0300 && r <= 0x036F; isAccent || !isWordPart(r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r)) // by way of upper case, for the final sigma and the dotless i
	}, norm.NFKD.String(word)), "ß", "ss")
}

// isStopWord leaves out words such as "us", "may" and "will", which are also names and nouns.
func isStopWord(word string) bool {
	switch word {
	case "a", "about", "after", "all", "also", "an", "and", "any", "are", "as", "at", "be", "because", "been", "before", "being",
		"but", "by", "can", "could", "did", "do", "does", "for", "from", "had", "has", "have", "he", "her", "him", "his", "how",
		"i", "if", "in", "into", "is", "it", "its", "me", "more", "my", "no", "not", "of", "on", "or", "our", "she", "should", "so",
		"some", "such", "than", "that", "the", "their", "them", "then", "there", "these", "they", "this", "those", "to",
		"was", "we", "were", "what", "when", "where", "which", "while", "who", "why", "with", "would", "you", "your":
		return true
	}
	return false
}
