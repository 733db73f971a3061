// Package clip bounds the text that is kept from the web.
package clip

import "strings"

// Title cuts a headline or the words of a link.
func Title(text string) string { return to(text, 200) }

// Note cuts a passage or a message.
func Note(text string) string { return to(text, 300) }

// to cuts a string to at most limit bytes, between characters.
func to(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}
