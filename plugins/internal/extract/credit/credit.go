// Package credit recognises the lines and labels that say who wrote a story and when.
package credit

import (
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/furrow/furrow/plugins/internal/dates"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// MaxLine is the most bytes of a line that says who wrote a story or when.
const MaxLine = 200

// IsLine is true of a line that says who wrote the story or when, and nothing more.
func IsLine(doc *outline.Outline, locale string, block int) bool {
	text := doc.BlockText(block)
	if len(text) > MaxLine || doc.Blocks[block].Kind == outline.TableRow {
		return false
	}
	if SpelledByline(text) != "" {
		return true
	}
	isShort := utf8.RuneCountInString(text) < 60 && !textutil.EndsLikeSentence(text) &&
		(!doc.IsHeading(block) || len(text) < 32)
	if !isShort && !StartsWithPosted(text) {
		return false
	}
	language, _, _ := strings.Cut(locale, "-")
	if !dates.Parse(text, language+"-gb").IsZero() { // any order of day and month will do
		return true
	}
	_, hasAge := AgeIn(text, locale)
	return hasAge && (len(text) < 24 || StartsWithPosted(text) || strings.ContainsAny(text, "|·•"))
}

// SpelledByline gives the byline in a line like "By Ann Lee" or "Posted on 2 March 2026 by Ann Lee".
func SpelledByline(line string) string {
	line = fromBy(line)
	rest := WithoutBy(line)
	if rest == line || !textutil.StartsUpper(rest) {
		return ""
	}
	if name, _, hasRole := strings.Cut(rest, ","); hasRole && textutil.EndsLikeSentence(line) && LooksPersonal(name) &&
		strings.Contains(byLabel(line), ":") {
		return byLabel(line) + name // "Author: Ann Lee, who farms in Fife."
	}
	if textutil.EndsLikeSentence(line) && !LooksPersonal(strings.TrimSuffix(rest, ".")) {
		return ""
	}
	return strings.TrimSuffix(line, ".")
}

// fromBy drops the date or the words of posting before a line's "by", and the sentence after the name.
func fromBy(line string) string {
	for _, by := range []string{" by ", " By ", " von ", " Von ", " par ", " por ", " door "} {
		before, after, found := strings.Cut(line, by)
		if !found || WithoutBy(before) != before {
			continue
		}
		isDate := len(before) < 40 && strings.ContainsAny(before, "0123456789") && !textutil.EndsLikeSentence(line) &&
			(by == " by " || !dates.ParseShort(before, "en-gb").IsZero())
		if isDate || StartsWithPosted(line) {
			after, _, _ = strings.Cut(after, ". Bookmark")
			after, _, _ = strings.Cut(after, " veröffentlicht")
			return "By " + strings.TrimSuffix(after, ".")
		}
	}
	return line
}

// AgeIn reads an age such as "3 days ago". It passes over sentences, which speak of other events than publishing.
func AgeIn(line, locale string) (age time.Duration, found bool) {
	if textutil.EndsLikeSentence(line) && !StartsWithPosted(line) && len(line) > 16 {
		return 0, false
	}
	if label := publishingLabel(line); label.Size() > 0 {
		if labelled, isAge := dates.Age(strings.TrimLeft(line[label.To:], ": "), locale); isAge {
			return labelled, true
		}
	}
	return dates.Age(line, locale)
}

// maxByLabel is the most bytes of the words before a name, such as "Written by".
const maxByLabel = 40

// BylineStart matches the words before a name.
var BylineStart = regexp.MustCompile(`(?i)^[^\pL\d]*(?:` +
	`(?:(?:written|posted|published|words|story|article|analysis|opinion|reported|reporting|text|` +
	`écrit|publié|rédigé|escrito|publicado|` +
	`scritto|pubblicato|geschreven|geschrieben|verfasst|erstellt|eingestellt|gepostet|veröffentlicht|` +
	`(?:ein )?(?:artikel|beitrag|gastbeitrag|bericht)|eine kolumne) )?` +
	`(?:by|von|par|por|di|door|av|af|authors?|autor(?:in|en|innen|a|es|e)?|auteure?s?)(?:\s*:\s*|\s+)|` +
	`(?:text(?: (?:&|and|und) \pL+)?|texte|texto|tekst|words|interview|redaktion|автор|作者)\s*[:：]\s*)`)

// WithoutBy drops the "By" before a name. It keeps the "Di" of Di Smith and the "Von" of Von Hale, which one word
// follows.
func WithoutBy(byline string) string {
	rest := byline[len(byLabel(byline)):]
	isOneName := !strings.Contains(rest, " ") && rest != strings.ToUpper(rest) && rest != strings.ToLower(rest)
	if isOneName && textutil.HasAnyPrefix(byline, "Di ", "Von ") {
		return byline
	}
	return rest
}

// byLabel gives the "By " or "Author: " that a text starts with. The pattern is slow, so a cheap test goes first.
func byLabel(text string) string {
	text = text[:min(len(text), maxByLabel)]
	lower := strings.ToLower(text)
	if !textutil.ContainsAny(lower, ":", "：", "by ", "von ", "par ", "por ", "di ", "door ", "av ", "af ", "aut") {
		return ""
	}
	return BylineStart.FindString(text)
}

// IsByLabel is true of a "By" or an "Author:" with no name after it.
func IsByLabel(text string) bool {
	return len(text) < 24 && text != "" && (byLabel(text+" ") == text+" " || byLabel(text+":") == text+":")
}
