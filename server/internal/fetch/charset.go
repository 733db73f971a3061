package fetch

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

var (
	charsetParam   = regexp.MustCompile(`(?i)charset\s*=\s*["']?\s*([\w.:-]+)`)
	xmlDeclaration = regexp.MustCompile(`^\s*<\?xml[^>]*\bencoding\s*=\s*["']([\w.:-]+)`)
)

// Decode turns a body into valid UTF-8. The charset is taken from the byte order
// mark, the Content-Type, or the markup; failing those it is UTF-8 if the bytes
// allow, and otherwise guessed.
func Decode(body []byte, contentType string) []byte {
	if rest, found := bytes.CutPrefix(body, []byte("\xEF\xBB\xBF")); found {
		return repair(rest)
	}
	name := utf16Order(body)
	if name == "" {
		name = charsetIn(contentType)
	}
	if name == "" {
		name = declaredCharset(body)
	}
	if name == "" {
		name = guessCharset(body)
	}
	if encoding, _ := charset.Lookup(name); name != "utf-8" {
		if decoded, err := encoding.NewDecoder().Bytes(body); err == nil {
			body = bytes.TrimPrefix(decoded, []byte("\uFEFF"))
		}
	}
	return repair(body)
}

func repair(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	return bytes.ToValidUTF8(text, []byte("\uFFFD"))
}

// utf16Order recognises UTF-16 by its byte order mark, or by a first "<".
func utf16Order(body []byte) string {
	switch string(body[:min(2, len(body))]) {
	case "\xFF\xFE", "<\x00":
		return "utf-16le"
	case "\xFE\xFF", "\x00<":
		return "utf-16be"
	}
	return ""
}

// known gives the standard name of a charset, or "" for one that cannot be decoded.
func known(label string) string {
	if _, name := charset.Lookup(label); name != "replacement" {
		return name
	}
	return ""
}

func charsetIn(contentType string) string {
	if match := charsetParam.FindStringSubmatch(contentType); match != nil {
		return known(match[1])
	}
	return ""
}

func declaredCharset(body []byte) string {
	name := ""
	if match := xmlDeclaration.FindSubmatch(body[:min(len(body), 256)]); match != nil {
		name = known(string(match[1]))
	}
	for meta := range MetaTags(body) {
		found := known(meta.Charset)
		if found == "" && meta.HTTPEquiv == "content-type" {
			found = charsetIn(meta.Content)
		}
		if found != "" {
			name = found
			break
		}
	}
	if strings.HasPrefix(name, "utf-16") {
		return "utf-8" // the declaration was readable as ASCII, so it is wrong
	}
	return name
}

func guessCharset(body []byte) string {
	if isMostlyUTF8(body) {
		return "utf-8"
	}
	// Markup and scripts are ASCII, and would drown the evidence.
	var sample []byte
	for tokens := html.NewTokenizer(bytes.NewReader(body)); len(sample) < 16<<10 && tokens.Next() != html.ErrorToken; {
		if raw := tokens.Raw(); !utf8.Valid(raw) {
			sample = append(append(sample, raw[:min(len(raw), 4<<10)]...), ' ')
		}
	}
	high := 0
	for _, c := range sample {
		high += int(c >> 7)
	}
	// A few accents among ASCII letters are Western far more often than a detector's guess is right.
	best, err := chardet.NewTextDetector().DetectBest(sample)
	if err == nil && (high*4 > len(sample) || best.Confidence >= 30) {
		if name := known(strings.ReplaceAll(best.Charset, "GB-", "GB")); name != "" && !strings.HasPrefix(name, "utf") {
			return name
		}
	}
	return "windows-1252"
}

// isMostlyUTF8 lets a stray byte pass in a text that has plenty of valid sequences.
func isMostlyUTF8(body []byte) bool {
	if utf8.Valid(body) {
		return true
	}
	good, bad := 0, 0
	for len(body) > 0 {
		r, size := utf8.DecodeRune(body)
		if size > 1 {
			good++
		} else if r == utf8.RuneError {
			bad++
		}
		body = body[size:]
	}
	return good >= 4*bad
}
