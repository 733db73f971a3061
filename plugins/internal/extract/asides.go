package extract

import (
	"regexp"
	"strings"
	"unicode"
)

// pointer matches the start of a line that sends the reader elsewhere.
var pointer = regexp.MustCompile(`^[^\pL\d]*(?:read (?:more|also|next)|also read|see also|related(?: \pL+)?|` +
	`more(?: on this| from \pL+)?|recommended|watch|` +
	`lesen sie (?:auch|mehr)|auch interessant|mehr zum thema|(?:à )?lire aussi|voir aussi|lee también|leer más|` +
	`te puede interesar|leggi anche|leia (?:também|mais)|lees ook|läs också|les også)\s*(?:[:|»>–-]|$)`)

// isPointer spares most lines the pattern, by the starts of its words.
func isPointer(line string) bool {
	line = strings.ToLower(line[:min(len(line), 40)])
	words := strings.TrimLeftFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
	return hasAnyPrefix(words, "re", "also", "see", "more", "watch", "l", "auch", "mehr", "à", "voir", "te ") &&
		pointer.MatchString(line)
}

// isAside is true of a short line that is the publisher talking, and no part of the story.
func isAside(text string) bool {
	text = strings.ToLower(text)
	switch strings.Trim(text, " -–—:.*") {
	case "advertisement", "advertisements", "advert", "ad", "anzeige", "werbung",
		"publicité", "publicidad", "pubblicità", "publicidade", "annonse", "share",
		"share this", "share this article", "comments", "loading", "sponsored":
		return true
	}
	return isPointer(text) ||
		hasAnyPrefix(strings.TrimLeft(text, "([ "), "©", "copyright ", "photo:",
			"photo by ", "image:", "foto:", "credit:", "photo credit", "image credit",
			"tags:", "click here", "sign up ", "subscribe ", "follow us ", "like us on") ||
		containsAny(text, "all rights reserved", "our newsletter", "continues below",
			"continue reading", "follow him on", "follow her on", "enable javascript")
}

// isLabelledLink is true of a few words and a colon before the linked title of another post. In any language,
// that is how a story sends its reader elsewhere.
func (p *page) isLabelledLink(i int) bool {
	b := &p.blocks[i]
	if b.kind == listItem || b.linked < 20 || b.size-b.linked > 25 {
		return false
	}
	l := p.linkIn(i)
	if l == nil || l.at <= b.text.from || !strings.HasSuffix(strings.TrimRight(p.text[b.text.from:l.at], " "), ":") {
		return false
	}
	return !p.linksAway(i) && !strings.HasPrefix(l.href, "mailto:")
}

// isStoryLink is true of a linked line that the writer put there: a source or a round-up's subheading, which lead to
// other sites, or a subheading that links to itself.
func (p *page) isStoryLink(i int, native bool) bool {
	if p.blocks[i].kind != heading {
		return native && p.blocks[i].kind == paragraph && p.linksAway(i)
	}
	l := p.linkIn(i)
	headsProse := i+1 < len(p.blocks) && p.proseWeight(i+1) > 40
	return l != nil && headsProse && (p.linksAway(i) || strings.HasPrefix(l.href, "#"))
}
