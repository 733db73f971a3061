package htmltree

import (
	"strings"

	"golang.org/x/net/html"
)

const (
	// maxAttributes bounds the attributes of one element.
	maxAttributes = 200
	// An attribute with a value over maxValueBytes is left out. Such a value is a picture or a script's data.
	maxValueBytes = 32 << 10
)

// ParseAttributes reads the attributes of a start tag, given the markup that follows its name.
func ParseAttributes(markup string) []html.Attribute {
	attributes, _ := readAttributes(nil, markup, 0)
	return attributes
}

// readAttributes appends a tag's attributes, and finds the ">" that ends it or else the end of the input.
func readAttributes(all []html.Attribute, in string, at int) (_ []html.Attribute, end int) {
	for first := len(all); at < len(in) && in[at] != '>'; {
		var name, value string
		name, value, at = nextAttribute(in, at)
		if name != "" && len(all)-first < maxAttributes && len(value) <= maxValueBytes {
			all = append(all, html.Attribute{Key: name, Val: unescapeValue(value)})
		}
	}
	return all, at
}

// nextAttribute reads one attribute as the HTML standard does. The name is empty if the tag ends first.
func nextAttribute(in string, at int) (name, value string, next int) {
	for at < len(in) && (isSpace(in[at]) || in[at] == '/') {
		at++
	}
	from, hasCapital := at, false
	for ; at < len(in); at++ {
		if c := in[at]; c < 'a' {
			if c == '=' && at > from || endsName(c) {
				break
			}
			hasCapital = hasCapital || isLetter(c)
		}
	}
	name = in[from:at]
	if hasCapital {
		name = strings.ToLower(name)
	}
	at = skipSpace(in, at)
	if at == len(in) || in[at] != '=' {
		return name, "", at
	}
	at = skipSpace(in, at+1)
	if at < len(in) && (in[at] == '"' || in[at] == '\'') {
		size := strings.IndexByte(in[at+1:], in[at])
		if size < 0 {
			return name, "", len(in)
		}
		return name, in[at+1 : at+1+size], at + size + 2
	}
	from = at
	for at < len(in) && in[at] != '>' && !isSpace(in[at]) {
		at++
	}
	return name, in[from:at], at
}

// unescapeValue differs from unescaping text in that it leaves alone the "&copy=1" and "&region" of a query.
func unescapeValue(value string) string {
	if strings.IndexByte(value, '&') < 0 {
		return value
	}
	before, rest, found := strings.Cut(value, "&")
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
	text = html.UnescapeString(s[:size])
	if size > 1 && s[1] != '#' && len(text) > 1 && text[len(text)-1] == s[size-1] {
		return "&", 1
	}
	return text, size
}
