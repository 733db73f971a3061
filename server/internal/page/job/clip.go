package job

import "strings"

// ClipTitle cuts a headline or the words of a link.
func ClipTitle(text string) string { return clip(text, 200) }

// ClipNote cuts a passage or a message.
func ClipNote(text string) string { return clip(text, 300) }

// clip cuts a string to at most limit bytes, between characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}
