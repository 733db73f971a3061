package yamlfile

import (
	"regexp"
	"strconv"
	"strings"
)

// plain matches a text that needs no quotes, unless it has one of notPlain.
var (
	plain    = regexp.MustCompile(`^[\pL\pN/(^$]`)
	notPlain = regexp.MustCompile(`: | #|[: ]$|^(?i:null)$`)
)

// Quote writes a text on one line, so that Parse reads it back as it is, as a key's value or an item under a dash.
func Quote(text string) string {
	switch {
	case strings.ContainsFunc(text, isUnprintable):
		return strconv.Quote(text) // YAML has all of Go's escapes
	case plain.MatchString(text) && !notPlain.MatchString(text):
		return text
	default:
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
}

// Block is Quote for a text of several lines, which it indents, unless Parse would then read another.
func Block(text, indent string) string {
	isBlock := strings.HasSuffix(text, "\n") && strings.TrimSpace(text)+"\n" == text && text != "\n" &&
		Tidy(text) == text && !strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && isUnprintable(r) })
	if !isBlock {
		return Quote(text)
	}
	var block strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			block.WriteString(indent)
		}
		block.WriteString(line)
	}
	return "|\n" + strings.TrimSuffix(block.String(), "\n")
}

func isUnprintable(r rune) bool { return !strconv.IsPrint(r) }
