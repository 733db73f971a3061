package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// leastEntries is the fewest entries by which a live blog is known if it does not say that it is one.
const leastEntries = 3

func (p *page) isDeclaredLive() bool {
	const name = "LiveBlogPosting"
	return slices.Contains(stringsIn(p.meta.article["@type"]), name) || slices.Contains(p.itemTypes, name)
}

// takeLiveBlog makes the body of a live blog's introduction and entries, and reports whether the page is one.
func (p *page) takeLiveBlog() bool {
	entries := p.liveEntries()
	if entries == nil {
		return false
	}
	first, last := entries[0], entries[len(entries)-1]
	p.root = p.commonAncestor(p.blocks[p.headlineBlock].holder, last)
	for i := p.headlineBlock + 1; i < p.elements[first].blocks.from; i++ {
		if p.isLeadProse(i, notBody) {
			p.body = append(p.body, i)
		}
	}
	for _, entry := range entries {
		for i := p.elements[entry].blocks.from; i < p.elements[entry].blocks.to; i++ {
			if p.isEntryText(i, entry) {
				p.body = append(p.body, i)
			}
		}
	}
	return true
}

func (p *page) isEntryText(block, entry int) bool {
	b := &p.blocks[block]
	var around hints
	for up := b.owner; up > entry; up = p.elements[up].parent {
		around |= p.elements[up].hints
	}
	if b.kind == heading {
		return around&notBody&^hintHead == 0
	}
	isStamp := block == p.elements[entry].blocks.from && b.size < maxControl && !endsLikeSentence(p.blockText(block))
	return around&notBody == 0 && !isStamp && p.belongs(block, true)
}

// liveEntries gives the largest group of like boxes below the headline that each have a time and prose,
// and are neither comments nor other pages' stories.
func (p *page) liveEntries() (entries []int) {
	declared := p.isDeclaredLive()
	if p.headlineBlock < 0 || !declared && len(p.times) < leastEntries {
		return nil
	}
	type likeness struct {
		tag   atom.Atom
		class string
		depth int
	}
	groups := map[likeness][]int{}
	for _, entry := range p.timedBoxes(declared) {
		e := &p.elements[entry]
		key := likeness{p.tag(entry), classToken(e.class), e.depth}
		groups[key] = append(groups[key], entry)
		if len(groups[key]) > len(entries) {
			entries = groups[key]
		}
	}
	if len(entries) < leastEntries-weigh(1, declared) {
		return nil
	}
	if !declared && p.followsStory(entries[0]) {
		return nil // a story with unmarked comments below
	}
	return entries
}

// timedBoxes gives, for each time below the headline, the nearest box around it that may be an entry.
func (p *page) timedBoxes(declared bool) (boxes []int) {
	end := p.commentsStart()
	seen := 0
	for i := p.blocks[p.headlineBlock].holder + 1; i < len(p.elements); i++ {
		if p.elements[i].hints&hintDate == 0 || p.elements[i].text.from < seen || !declared && p.tag(i) != atom.Time {
			continue
		}
		box := p.entryAround(i)
		if box == 0 {
			continue
		}
		e := &p.elements[box]
		if e.text.from < seen || e.blocks.from >= end {
			continue
		}
		seen = e.text.to
		isForeign := p.hintsAround(box, p.headlineBlock)&(hintComments|hintAside|hintFooter|hintNavigation) != 0
		isEntry := !isForeign && (declared || p.saysLive(box) || p.tag(box) == atom.Article && p.showsClock(i))
		if isEntry && !p.isOtherStory(box) {
			boxes = append(boxes, box)
		}
	}
	return boxes
}

// entryAround gives the nearest article around a time, or else the nearest box with prose. It is 0 if there is none.
func (p *page) entryAround(element int) (box int) {
	for range 6 {
		element = p.elements[element].parent
		e := &p.elements[element]
		if element == 0 || e.blocks.from <= p.headlineBlock && e.blocks.size() > 0 {
			break
		}
		if e.blocks.size() < 2 || p.proseIn(e.blocks) < 15 {
			continue
		}
		if p.tag(element) == atom.Article {
			return element
		}
		if box == 0 {
			box = element
		}
	}
	return box
}

// showsClock is true of a time such as "14:05", with no date.
func (p *page) showsClock(element int) bool {
	text := p.textOf(p.elements[element].text)
	return len(text) < len("12:30 pm CEST, ") && strings.Contains(text, ":")
}

// saysLive is true if the class of an entry or of its list names a live blog.
func (p *page) saysLive(entry int) bool {
	e := &p.elements[entry]
	class := strings.ToLower(e.class + " " + p.elements[e.parent].class)
	return containsAny(strings.ReplaceAll(class, "deliver", ""), "live", "ticker")
}

// isOtherStory is true of a box that opens with a top heading, or with the linked title of another page.
func (p *page) isOtherStory(box int) bool {
	blocks := p.elements[box].blocks
	for i := blocks.from; i < min(blocks.to, blocks.from+4); i++ {
		if p.blocks[i].kind == heading && (p.tag(p.blocks[i].holder) == atom.H1 || p.linksToOtherPost(i)) {
			return true
		}
	}
	return false
}

// followsStory is true of an entry with much prose between the headline and it, unless it says that it is live.
func (p *page) followsStory(entry int) bool {
	above := span{p.headlineBlock, p.elements[entry].blocks.from}
	return p.proseIn(above) > maxNotice/2 && !p.saysLive(entry)
}
