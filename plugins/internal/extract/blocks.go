package extract

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// pointer matches the start of a line that sends the reader elsewhere.
var pointer = regexp.MustCompile(`^[^\pL\d]*(?:read (?:more|also|next)|also read|see also|related(?: \pL+)?|more(?: on this| from \pL+)?|recommended|watch|` +
	`lesen sie (?:auch|mehr)|auch interessant|mehr zum thema|(?:à )?lire aussi|voir aussi|lee también|leer más|te puede interesar|leggi anche|leia (?:também|mais)|lees ook|läs också|les også)\s*(?:[:|»>–-]|$)`)

// isAside is true of a short line that is the publisher talking, and no part of the story.
func isAside(text string) bool {
	text = strings.ToLower(text)
	switch strings.Trim(text, " -–—:.*") {
	case "advertisement", "advertisements", "advert", "ad", "anzeige", "werbung", "publicité", "publicidad", "pubblicità", "publicidade", "annonse",
		"share", "share this", "share this article", "comments", "loading", "sponsored":
		return true
	}
	return pointer.MatchString(text[:min(len(text), 40)]) ||
		hasAnyPrefix(strings.TrimLeft(text, "([ "), "©", "copyright ", "photo:", "photo by ", "image:", "foto:", "credit:", "photo credit", "image credit", "tags:",
			"click here", "sign up ", "subscribe ", "follow us ", "like us on") ||
		containsAny(text, "all rights reserved", "our newsletter", "continues below", "continue reading", "follow him on", "follow her on", "enable javascript")
}

// keepBlocks chooses the body among the root's blocks before end. Those that are native stand in the article's own containers.
func (p *page) keepBlocks(end int, family []int, isNative func(block int) bool) {
	root := &p.elements[p.root]
	from := root.blocks.from
	if root.blocks.contains(p.headlineBlock) && 2*(p.blocks[p.headlineBlock].text.from-root.text.from) < root.text.size() {
		from = p.headlineBlock + 1
	}
	foreign := p.foreignElements(family)
	for i := from; i < min(root.blocks.to, end); i++ {
		if b := &p.blocks[i]; i != p.headlineBlock && (b.owner < p.root || !foreign[b.owner-p.root]) && p.belongs(i, isNative(i)) {
			p.body = append(p.body, i)
		}
	}
	p.trimEnds(isNative)
}

func (p *page) belongs(i int, native bool) bool {
	b, text := &p.blocks[i], p.blockText(i)
	switch {
	case p.elements[b.owner].hints&hintLocked != 0:
		return false
	case b.kind == tableRow:
		return true
	case b.size < 200 && isAside(text), b.linked > 0 && pointer.MatchString(strings.ToLower(text[:min(len(text), 40)])), text == p.headline:
		return false
	case b.linkShare() > 0.8 && p.isStoryLink(i, native):
		return true
	case b.linkShare() > 0.8 && !b.quoted:
		return native && b.kind == paragraph && b.linkShare() < 1 && endsLikeSentence(text)
	case native || b.kind != paragraph || b.quoted:
		return true
	}
	return p.tag(b.holder) == atom.P && (b.size > 25 || endsLikeSentence(text)) || b.size > 80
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

// trimEnds drops what stands before the first and after the last line of the story itself.
func (p *page) trimEnds(isNative func(block int) bool) {
	isProse := func(i int) bool {
		b := &p.blocks[i]
		return b.kind != heading && (b.size > 100 || b.size > 15 && endsLikeSentence(p.blockText(i)))
	}
	if !slices.ContainsFunc(p.body, isProse) {
		return
	}
	for len(p.body) > 1 && (p.isCredit(p.body[0]) || !isProse(p.body[0]) && p.isFrontMatter(p.body[0], isNative(p.body[0]))) {
		p.body = p.body[1:]
	}
	for last := len(p.body) - 1; last > 0; last-- {
		i := p.body[last]
		b := &p.blocks[i]
		isStory := isProse(i) || b.kind != heading && b.linked == 0 && isNative(i)
		if b.kind == tableRow || b.quoted || isStory && (b.kind != paragraph || !p.isCredit(i)) {
			break
		}
		p.body = p.body[:last]
	}
	// A heading whose section was dropped goes with it.
	all := slices.Clone(p.body)
	p.body = slices.DeleteFunc(p.body, func(i int) bool {
		at, _ := slices.BinarySearch(all, i)
		return p.blocks[i].kind == heading && at+1 < len(all) && all[at+1] > i+1 && p.blocks[i+1].linkShare() > 0.8
	})
}

// isFrontMatter is true of a short opening line that is a byline, a date or a label.
func (p *page) isFrontMatter(i int, native bool) bool {
	b, text := &p.blocks[i], p.blockText(i)
	if b.kind == tableRow || b.quoted || b.kind == preformatted {
		return false
	}
	isLabel := b.size < 15 && (p.tag(b.holder) != atom.P || !strings.Contains(text, " "))
	return !native || b.linked > 0 || isLabel || bylineStart.MatchString(text) ||
		looksPersonal(text) && i+1 < len(p.blocks) && p.isCredit(i+1)
}

func (p *page) plainText() string {
	var text strings.Builder
	for n, i := range p.body {
		if n > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(p.blockText(i))
	}
	return text.String()
}
