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

// foreignElements marks the elements under the root, counted from it, that are no part of the article's text.
func (p *page) foreignElements(family []int) []bool {
	root := &p.elements[p.root]
	// A container that is marked as the article's text stays, whatever the layout around it is called.
	marked := map[int]bool{}
	for _, member := range family {
		for up := member; p.elements[member].hints&hintBody != 0 && up > p.root && !marked[up]; up = p.elements[up].parent {
			marked[up] = true
		}
	}
	foreign := []bool{false}
	for i := p.root + 1; i < len(p.elements) && p.elements[i].parent >= p.root; i++ {
		e := &p.elements[i]
		minor := 2*e.text.size() < root.text.size() && !marked[i]
		foreign = append(foreign, foreign[e.parent-p.root] || minor && (e.hints&notBody != 0 || p.isFigure(i) || p.isTeaser(i) || p.isLinkBox(i)))
	}
	return foreign
}

// isFigure is true of a picture with its caption. A figure may also hold a table or a quotation.
func (p *page) isFigure(i int) bool {
	e := &p.elements[i]
	if e.blocks.size() == 0 || e.blocks.size() > 4 && p.tag(i) != atom.Figure {
		return false
	}
	blocks := p.blocks[e.blocks.from:e.blocks.to]
	if slices.ContainsFunc(blocks, func(b block) bool { return b.kind == tableRow || b.quoted }) {
		return false
	}
	if p.tag(i) == atom.Figure {
		return true
	}
	next, _ := slices.BinarySearch(p.images, i)
	hasImage := next < len(p.images) && p.commonAncestor(i, p.images[next]) == i
	return hasImage && p.tag(i) == atom.Div && e.text.size() < 200
}

// isLinkBox is true of a box that is mostly links, together with its title.
func (p *page) isLinkBox(i int) bool {
	e := &p.elements[i]
	if e.blocks.size() < 2 || e.blocks.size() > 50 || e.links.size() == 0 {
		return false
	}
	size, linked := 0, 0
	for _, b := range p.blocks[e.blocks.from:e.blocks.to] {
		if b.kind == tableRow || b.quoted {
			return false
		}
		size, linked = size+b.size, linked+b.linked
	}
	return linked*10 > size*6
}

func (p *page) belongs(i int, native bool) bool {
	b, text := &p.blocks[i], p.blockText(i)
	switch {
	case b.kind == tableRow:
		return true
	case b.size < 200 && isAside(text), b.linked > 0 && pointer.MatchString(strings.ToLower(text[:min(len(text), 40)])), text == p.headline:
		return false
	case b.linkShare() > 0.8 && !b.quoted:
		return native && b.kind == paragraph && b.linkShare() < 1 && endsLikeSentence(text)
	case native || b.kind != paragraph || b.quoted:
		return true
	}
	return p.tag(b.holder) == atom.P && (b.size > 25 || endsLikeSentence(text)) || b.size > 80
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
	return !native || b.linked > 0 || b.size < 15 || bylineStart.MatchString(text) || looksPersonal(text) && i+1 < len(p.blocks) && p.isCredit(i+1)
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
