package extract

import (
	"regexp"
	"strings"

	"github.com/furrow/furrow/plugins/internal/dates"
)

// maxCredit is the most bytes of a line that says who wrote a story or when.
const maxCredit = 200

var commentsHeading = regexp.MustCompile(`(?i)^(?:(?:\d+|one|no) (?:comments?|responses?|repl(?:y|ies)|` +
	`thoughts? on|kommentare?|commentaires?|comentarios?)\b.*|` +
	`(?:reader )?comments(?: ?\(\d+\))?:?|(?:leave|post|add) a (?:reply|comment)\b.*|kommentare|` +
	`commentaires|comentarios)$`)

// isCredit is true of a line that says who wrote the story or when, and nothing more.
func (p *page) isCredit(block int) bool {
	text := p.blockText(block)
	if len(text) > maxCredit || p.blocks[block].kind == tableRow {
		return false
	}
	if spelledByline(text) != "" {
		return true
	}
	isShort := len(text) < 60 && !endsLikeSentence(text) && (p.blocks[block].kind != heading || len(text) < 32)
	if !isShort && !speaksOfPosting(text) {
		return false
	}
	if !dates.Parse(text, "en-gb").IsZero() { // any order of day and month will do
		return true
	}
	_, hasAge := ageIn(text, p.locale)
	return hasAge && (len(text) < 24 || speaksOfPosting(text) || strings.ContainsAny(text, "|·•"))
}

// spelledByline gives the byline in a line like "By Ann Lee" or "Posted on 2 March 2026 by Ann Lee".
func spelledByline(line string) string {
	line = fromBy(line)
	rest := withoutBy(line)
	if rest == line || !startsUpper(rest) {
		return ""
	}
	if name, _, hasRole := strings.Cut(rest, ","); hasRole && endsLikeSentence(line) && looksPersonal(name) &&
		strings.Contains(byLabel(line), ":") {
		return byLabel(line) + name // "Author: Ann Lee, who farms in Fife."
	}
	if endsLikeSentence(line) && !looksPersonal(strings.TrimSuffix(rest, ".")) {
		return ""
	}
	return strings.TrimSuffix(line, ".")
}

// fromBy drops the date or the words of posting before a line's "by", and the sentence after the name.
func fromBy(line string) string {
	for _, by := range []string{" by ", " By ", " von ", " Von ", " par ", " por ", " door "} {
		before, after, found := strings.Cut(line, by)
		if !found || withoutBy(before) != before {
			continue
		}
		isDate := len(before) < 40 && strings.ContainsAny(before, "0123456789") && !endsLikeSentence(line) &&
			(by == " by " || !dates.ParseShort(before, "en-gb").IsZero())
		if isDate || speaksOfPosting(line) {
			after, _, _ = strings.Cut(after, ". Bookmark")
			after, _, _ = strings.Cut(after, " veröffentlicht")
			return "By " + strings.TrimSuffix(after, ".")
		}
	}
	return line
}

// commentsStart gives the heading after the story at which readers' comments start, or else the number of blocks.
func (p *page) commentsStart() int {
	prose := 0.0
	for i := p.headlineBlock + 1; i < len(p.blocks); i++ {
		b := &p.blocks[i]
		if b.kind != heading {
			if b.size > 100 && prose <= 2*leastStory {
				prose += p.proseWeight(i)
			}
			continue
		}
		mayHeadComments := prose > 2*leastStory && b.linked == 0 && b.size < maxCredit
		if mayHeadComments && commentsHeading.MatchString(p.blockText(i)) && !p.isTuckedAway(b.owner) {
			return i
		}
	}
	return len(p.blocks)
}
