package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// keepBlocks chooses the body among the root's blocks before end. A native one stands in the article's own containers.
func (p *page) keepBlocks(end int, family []int, isNative func(block int) bool) {
	root := &p.elements[p.root]
	from := root.blocks.from
	isHeadedEarly := root.blocks.contains(p.headlineBlock) &&
		2*(p.blocks[p.headlineBlock].text.from-root.text.from) < root.text.size()
	if isHeadedEarly {
		from = p.headlineBlock + 1
	}
	foreign := p.foreignElements(family)
	for i := from; i < min(root.blocks.to, end); i++ {
		owner := p.blocks[i].owner
		isForeign := owner >= p.root && foreign[owner-p.root]
		if i != p.headlineBlock && !isForeign && p.belongs(i, isNative(i)) {
			p.body = append(p.body, i)
		}
	}
	p.dropRepeats(isNative)
	p.trimEnds(isNative)
}

func (p *page) belongs(i int, native bool) bool {
	b, text := &p.blocks[i], p.blockText(i)
	switch {
	case p.elements[b.owner].hints&hintLocked != 0:
		return false
	case b.kind == tableRow:
		return true
	case b.size < 200 && isAside(text), b.linked > 0 && isPointer(text), text == p.headline:
		return false
	case b.linked > 0 && p.isLabelledLink(i):
		return false
	case b.quoted && b.linkShare() == 1 && p.linksToOtherPost(i): // the card of an embedded post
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

// trimEnds drops what stands before the first and after the last line of the story itself.
func (p *page) trimEnds(isNative func(block int) bool) {
	isProse := func(i int) bool {
		b := &p.blocks[i]
		return b.kind != heading && (b.size > 100 || b.size > 15 && endsLikeSentence(p.blockText(i)))
	}
	if !slices.ContainsFunc(p.body, isProse) {
		return
	}
	isPreamble := func(i int) bool { return p.isCredit(i) || !isProse(i) && p.isFrontMatter(i, isNative(i)) }
	for len(p.body) > 1 && isPreamble(p.body[0]) {
		p.body = p.body[1:]
	}
	for last := len(p.body) - 1; last > 0; last-- {
		i := p.body[last]
		b := &p.blocks[i]
		isStory := isProse(i) || b.kind != heading && b.linked == 0 && isNative(i) && !p.isStrayLine(i)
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

// isStrayLine is true of a short line that is no paragraph, at the end of a body that is made of paragraphs.
func (p *page) isStrayLine(i int) bool {
	b, middle := &p.blocks[i], &p.blocks[p.body[len(p.body)/2]]
	return b.kind == paragraph && b.size < maxControl && p.tag(b.holder) != atom.P && p.tag(middle.holder) == atom.P
}

// dropRepeats takes out the lines in boxes of their own that stand more than once, as the notice on each video does.
func (p *page) dropRepeats(isNative func(block int) bool) {
	counts := map[string]int{}
	for _, i := range p.body {
		if b := &p.blocks[i]; b.kind == paragraph && b.size > maxControl && !b.quoted && !isNative(i) {
			counts[p.blockText(i)]++
		}
	}
	p.body = slices.DeleteFunc(p.body, func(i int) bool { return !isNative(i) && counts[p.blockText(i)] > 1 })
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
	text.Grow(p.bodySize() + len(p.body))
	for n, i := range p.body {
		if n > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(p.blockText(i))
	}
	return text.String()
}
