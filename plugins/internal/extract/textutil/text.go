// Package textutil holds the extractor's helpers for strings.
package textutil

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// The lengths by which kinds of text are told apart, in bytes unless they say otherwise.
const (
	// MaxControl is the most of a button's label or a price tag.
	MaxControl = 40
	// MaxLabel and MaxLabelWords are the most of a site's name, a section or a tag.
	MaxLabel      = 100
	MaxLabelWords = 5
	MaxHeadline   = 400
	// MaxValue is the most that is read of a title or of a value in the metadata.
	MaxValue = 4096
)

var markupTag = regexp.MustCompile(`</?[a-zA-Z][^<>]*>`)

// Tidy makes one line of a metadata value, which may be escaped twice or hold markup.
func Tidy(s string) string {
	s = html.UnescapeString(s)
	if strings.Contains(s, "<") {
		s = markupTag.ReplaceAllString(s, "")
	}
	if s = strings.TrimSpace(s); isTidy(s) {
		return s
	}
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if IsInvisible(r) {
			return -1
		}
		return r
	}, s)), " ")
}

func isTidy(s string) bool {
	isUntidy := func(r rune) bool { return r < ' ' || r > '~' && (unicode.IsSpace(r) || IsInvisible(r)) }
	return !strings.Contains(s, "  ") && !strings.ContainsFunc(s, isUntidy)
}

// IsInvisible is true of soft hyphens and the like.
func IsInvisible(r rune) bool {
	return r == 0xAD || r == 0x200B || r == 0xFEFF
}

// Words gives a text's words in lower case. In scripts without spaces each character is one.
func Words(s string) []string {
	words := make([]string, 0, strings.Count(s, " ")+1)
	for field := range strings.FieldsFuncSeq(strings.ToLower(s), separatesWords) {
		if strings.ContainsFunc(field, isIdeograph) {
			words = append(words, strings.Split(field, "")...)
		} else {
			words = append(words, field)
		}
	}
	return words
}

func separatesWords(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r < utf8.RuneSelf || !unicode.IsMark(r))
}

// AppendLower is strings.ToLower into a buffer, for the tests that every link of a page goes through.
func AppendLower(buffer []byte, s string) []byte {
	for _, r := range s {
		buffer = utf8.AppendRune(buffer, unicode.ToLower(r))
	}
	return buffer
}

func isIdeograph(r rune) bool {
	return r >= 0x3040 && r <= 0x9FFF
}

// shared counts the words of a that are in b.
func shared(a, b []string) (count int) {
	for _, word := range a {
		if slices.Contains(b, word) {
			count++
		}
	}
	return count
}

// Likeness is Dice's coefficient of two short lists of words.
func Likeness(a, b []string) float64 {
	return float64(shared(a, b)+shared(b, a)) / float64(max(len(a)+len(b), 1))
}

// EndsLikeSentence looks past closing quotes and brackets for a stop.
func EndsLikeSentence(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s, ` "'”“’»«)]」』`))
	return strings.ContainsRune(".!?…:。！？।؟", last)
}

// Clip cuts a text to at most limit bytes, at a space if there is one.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if space := strings.LastIndexByte(s[:limit], ' '); space > limit/2 {
		return s[:space]
	}
	return strings.ToValidUTF8(s[:limit], "")
}

// ClipStart keeps the end of a text.
func ClipStart(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	s = s[len(s)-limit:]
	if _, rest, found := strings.Cut(s, " "); found {
		return rest
	}
	return strings.ToValidUTF8(s, "")
}

// ContainsAny reports whether a text has any of the parts.
func ContainsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if len(part) <= len(s) && strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// HasAnyPrefix reports whether a text starts with any of the prefixes, none of which may be empty.
func HasAnyPrefix(s string, prefixes ...string) bool {
	if s == "" {
		return false
	}
	for _, prefix := range prefixes {
		if prefix[0] == s[0] && strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// NameKey gives a name as bare lower-case letters and digits, for comparing.
func NameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r = unicode.ToLower(r); separatesWords(r) {
			return -1
		}
		return r
	}, name)
}

// StartsUpper is true of a text that starts with a capital.
func StartsUpper(text string) bool {
	for _, first := range text {
		return unicode.IsUpper(first)
	}
	return false
}

// IsNumber is true of a text of ASCII digits.
func IsNumber(s string) bool {
	return s != "" && strings.Trim(s, "0123456789") == ""
}

// KeyTerms gives the first six bytes of each of a text's longer words: a crude stemming that works in any language.
func KeyTerms(text string) []string {
	all := Words(text)
	terms := all[:0]
	for _, word := range all {
		if len(word) > 3 && !analysis.IsEnglishStopWord(word) || strings.ContainsFunc(word, isIdeograph) {
			terms = append(terms, word[:min(len(word), 6)])
		}
	}
	return terms
}
