package fetch

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/net/html/charset"
)

// leastConfidence is out of 100. Below it, a few accents are Western more often than the detector is right.
const leastConfidence = 30

var xmlDeclaration = regexp.MustCompile(`^\s*<\?xml[^>]*\bencoding\s*=\s*["']([\w.:-]+)`)

// Decode turns a body into valid UTF-8. The charset is taken from the byte order
// mark, the Content-Type, or the markup; failing those it is UTF-8 if the bytes
// allow, and otherwise guessed.
func Decode(body []byte, contentType string) []byte {
	_, name, certain := charset.DetermineEncoding(body, contentType)
	// Windows-1252 is also the library's default. It reads only the first kilobyte, and no XML declaration.
	if name == "windows-1252" && !certain {
		_, found := charset.Lookup(labelOf(body))
		name = cmp.Or(found, name)
	}
	if name != "utf-8" || !utf8.Valid(body) {
		encoding, _ := charset.Lookup(name)
		body, _ = encoding.NewDecoder().Bytes(body) // it replaces what it cannot read, and never fails
	}
	return bytes.TrimPrefix(body, []byte("\uFEFF"))
}

// labelOf names the charset of a whole document.
func labelOf(body []byte) string {
	if utf8.Valid(body) {
		return "utf-8"
	}
	if match := xmlDeclaration.FindSubmatch(body[:min(len(body), 256)]); match != nil {
		return string(match[1])
	}
	for meta := range MetaTags(body) {
		if meta.Charset != "" {
			return meta.Charset
		}
		_, label, found := strings.Cut(strings.ToLower(meta.Content), "charset=")
		if found && meta.HTTPEquiv == "content-type" {
			return label
		}
	}
	return guessLabel(body)
}

// guessLabel leaves out markup and scripts, which are ASCII and would drown the evidence.
func guessLabel(body []byte) string {
	texts := bytes.FieldsFunc(body[:min(len(body), 1<<20)], func(r rune) bool { return r == '<' || r == '>' })
	texts = slices.DeleteFunc(texts, func(text []byte) bool {
		return !slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf })
	})
	best, err := chardet.NewTextDetector().DetectBest(bytes.Join(texts, []byte(" ")))
	if err != nil || best.Confidence < leastConfidence {
		return ""
	}
	return strings.ReplaceAll(best.Charset, "GB-", "GB")
}
