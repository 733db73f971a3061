package extract

import (
	"bytes"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// markerPrefix starts the name of the one attribute that the parser sees in place of a tag's own.
const markerPrefix = "#"

// attributeTable holds a document's attributes while the parser builds its tree. The parser
// copies every name and value twice, which is most of its work; here each distinct list is copied once.
type attributeTable struct {
	// numbers gives equal lists one number, since the parser compares attributes when it mends unclosed tags.
	numbers map[string]int
	lists   []span
	all     []html.Attribute
}

func newAttributeTable(documentSize int) *attributeTable {
	expected := min(documentSize/400, 1000)
	return &attributeTable{numbers: make(map[string]int, expected), lists: make([]span, 0, expected), all: make([]html.Attribute, 0, 2*expected)}
}

// appendMarker stores a tag's attributes, and appends to out the marker that stands for them.
func (t *attributeTable) appendMarker(out, attributes []byte) []byte {
	number, known := t.numbers[string(attributes)]
	if !known {
		number = t.add(attributes)
	}
	return strconv.AppendInt(append(out, " "+markerPrefix...), int64(number), 10)
}

func (t *attributeTable) add(attributes []byte) (number int) {
	text, from := string(attributes), len(t.all)
	for at := 0; at < len(attributes); {
		var name, value span
		if name, value, at = nextAttribute(attributes, at); name.size() > 0 {
			t.all = append(t.all, html.Attribute{Key: strings.ToLower(text[name.from:name.to]), Val: unescapeValue(text[value.from:value.to])})
		}
	}
	t.numbers[text], t.lists = len(t.lists), append(t.lists, span{from, len(t.all)})
	return len(t.lists) - 1
}

// restore replaces the markers in a tree. Elements with equal attributes share one list.
func (t *attributeTable) restore(root *html.Node) {
	for n := root.FirstChild; n != nil; n = n.NextSibling {
		if len(n.Attr) == 1 && strings.HasPrefix(n.Attr[0].Key, markerPrefix) {
			if number, err := strconv.Atoi(n.Attr[0].Key[len(markerPrefix):]); err == nil && number >= 0 && number < len(t.lists) {
				list := t.lists[number]
				n.Attr = t.all[list.from:list.to:list.to]
			}
		}
		t.restore(n)
	}
}

// nextAttribute reads one attribute as the HTML standard does. The name is empty if the tag ends first.
func nextAttribute(in []byte, at int) (name, value span, next int) {
	for at < len(in) && (isSpace(in[at]) || in[at] == '/') {
		at++
	}
	name.from = at
	for at < len(in) && (in[at] > '>' || in[at] != '>' && in[at] != '/' && !isSpace(in[at]) && (in[at] != '=' || at == name.from)) {
		at++
	}
	name.to = at
	if at = skipSpace(in, at); at == len(in) || in[at] != '=' {
		return name, span{}, at
	}
	if at = skipSpace(in, at+1); at < len(in) && (in[at] == '"' || in[at] == '\'') {
		size := bytes.IndexByte(in[at+1:], in[at])
		if size < 0 {
			return name, span{}, len(in)
		}
		return name, span{at + 1, at + 1 + size}, at + size + 2
	}
	value.from = at
	for at < len(in) && in[at] != '>' && !isSpace(in[at]) {
		at++
	}
	value.to = at
	return name, value, at
}

// unescapeValue differs from unescaping text in that it leaves alone the "&copy=1" and "&region" of a query.
func unescapeValue(value string) string {
	before, rest, found := strings.Cut(value, "&")
	if !found {
		return value
	}
	var out strings.Builder
	out.Grow(len(value))
	for out.WriteString(before); found; out.WriteString(before) {
		text, size := readReference(value[len(value)-len(rest)-1:])
		out.WriteString(text)
		before, rest, found = strings.Cut(rest[size-1:], "&")
	}
	return out.String()
}

// readReference reads the character reference that a text starts with, or else just its ampersand.
func readReference(s string) (text string, size int) {
	switch {
	case strings.HasPrefix(s, "&amp;"):
		return "&", len("&amp;")
	case strings.HasPrefix(s, "&quot;"), strings.HasPrefix(s, "&#34;"): // JSON in attributes is full of these
		return `"`, strings.IndexByte(s, ';') + 1
	}
	size = 1
	for size < len(s) && (isLetter(s[size]) || s[size] >= '0' && s[size] <= '9' || size == 1 && s[size] == '#') {
		size++
	}
	if size < len(s) && s[size] == '=' && s[1] != '#' {
		return "&", 1
	}
	if size < len(s) && s[size] == ';' {
		size++
	}
	// Letters are left over if only the start of the name was known.
	if text = html.UnescapeString(s[:size]); size > 1 && s[1] != '#' && len(text) > 1 && text[len(text)-1] == s[size-1] {
		return "&", 1
	}
	return text, size
}
