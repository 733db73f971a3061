package extract

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	markupTag    = regexp.MustCompile(`</?[a-zA-Z][^<>]*>`)
	strayPercent = regexp.MustCompile(`%([^[:xdigit:]]|.[^[:xdigit:]]|.?$)`)
)

// tidy makes one line of a metadata value, which may be escaped twice or hold markup.
func tidy(s string) string {
	s = html.UnescapeString(s)
	if strings.Contains(s, "<") {
		s = markupTag.ReplaceAllString(s, "")
	}
	if s = strings.TrimSpace(s); isTidy(s) {
		return s
	}
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, s)), " ")
}

func isTidy(s string) bool {
	isUntidy := func(r rune) bool { return r < ' ' || r > '~' && (unicode.IsSpace(r) || isInvisible(r)) }
	return !strings.Contains(s, "  ") && !strings.ContainsFunc(s, isUntidy)
}

// isInvisible is true of soft hyphens and the like.
func isInvisible(r rune) bool {
	return r == 0xAD || r == 0x200B || r == 0xFEFF
}

func escapeStrayPercent(ref string) string {
	if ref = strings.TrimSpace(ref); !strings.Contains(ref, "%") {
		return ref
	}
	return strayPercent.ReplaceAllString(ref, "%25$1")
}

// wordsOf gives a text's words in lower case. In scripts without spaces each character is one.
func wordsOf(s string) []string {
	words := make([]string, 0, strings.Count(s, " ")+1)
	for field := range strings.FieldsFuncSeq(strings.ToLower(s), partsWords) {
		if strings.ContainsFunc(field, isIdeograph) {
			words = append(words, strings.Split(field, "")...)
		} else {
			words = append(words, field)
		}
	}
	return words
}

func partsWords(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r < utf8.RuneSelf || !unicode.IsMark(r))
}

// appendLower is strings.ToLower into a buffer, for the tests that every link of a page goes through.
func appendLower(buffer []byte, s string) []byte {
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

// likeness is Dice's coefficient of two short lists of words.
func likeness(a, b []string) float64 {
	return float64(shared(a, b)+shared(b, a)) / float64(max(len(a)+len(b), 1))
}

// endsLikeSentence looks past closing quotes and brackets for a stop.
func endsLikeSentence(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s, ` "'”“’»«)]」』`))
	return strings.ContainsRune(".!?…:。！？।؟", last)
}

// clip cuts a text to at most limit bytes, at a space if there is one.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if space := strings.LastIndexByte(s[:limit], ' '); space > limit/2 {
		return s[:space]
	}
	return strings.ToValidUTF8(s[:limit], "")
}

// clipStart keeps the end of a text.
func clipStart(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	s = s[len(s)-limit:]
	if _, rest, found := strings.Cut(s, " "); found {
		return rest
	}
	return strings.ToValidUTF8(s, "")
}

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if len(part) <= len(s) && strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// hasAnyPrefix takes no empty prefix.
func hasAnyPrefix(s string, prefixes ...string) bool {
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
