package body

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// minEntries is the fewest entries by which a live blog is known if it does not say that it is one.
const minEntries = 3

// takeLiveBlog makes the body of a live blog's introduction and entries, and reports whether the page is one.
func (f *finder) takeLiveBlog() bool {
	entries := f.liveEntries()
	if entries == nil {
		return false
	}
	first, last := entries[0], entries[len(entries)-1]
	f.Root = f.CommonAncestor(f.Blocks[f.HeadlineBlock].Holder, last)
	for i := f.HeadlineBlock + 1; i < f.Elements[first].Blocks.From; i++ {
		if f.isLeadProse(i, hint.NotBody) {
			f.Body = append(f.Body, i)
		}
	}
	for _, entry := range entries {
		for i := f.Elements[entry].Blocks.From; i < f.Elements[entry].Blocks.To; i++ {
			if f.isEntryText(i, entry) {
				f.Body = append(f.Body, i)
			}
		}
	}
	return true
}

func (f *finder) isEntryText(block, entry int) bool {
	b := &f.Blocks[block]
	var around hint.Set
	for up := b.Owner; up > entry; up = f.Elements[up].Parent {
		around |= f.Elements[up].Hints
	}
	if b.Kind == outline.Heading {
		return around&hint.NotBody&^hint.Head == 0
	}
	isStamp := block == f.Elements[entry].Blocks.From && f.Elements[entry].Blocks.Size() > 1 &&
		b.Size < textutil.MaxControl &&
		!textutil.EndsLikeSentence(f.BlockText(block))
	return around&hint.NotBody == 0 && !isStamp && f.belongs(block, true)
}

// liveEntries gives the largest group of like boxes below the headline that each have a time and prose,
// and are neither comments nor other pages' stories.
func (f *finder) liveEntries() (entries []int) {
	declared := f.meta.IsLive()
	if f.HeadlineBlock < 0 || !declared && len(f.Times) < minEntries {
		return nil
	}
	type likeness struct {
		tag   atom.Atom
		class string
		depth int
	}
	groups := map[likeness][]int{}
	for _, entry := range f.timedBoxes(declared) {
		e := &f.Elements[entry]
		key := likeness{f.Tag(entry), outline.ClassToken(e.Class), e.Depth}
		groups[key] = append(groups[key], entry)
		if len(groups[key]) > len(entries) {
			entries = groups[key]
		}
	}
	if len(entries) < minEntries-1 || len(entries) < minEntries && !declared {
		return nil
	}
	if !declared && f.followsStory(entries[0]) {
		return nil // a story with unmarked comments below
	}
	return f.withSiblings(entries)
}

// withSiblings adds the other items of the entries' list: those of one line, of another class, or without a time.
func (f *finder) withSiblings(entries []int) []int {
	first := entries[0]
	list := f.Elements[first].Parent
	if f.Elements[entries[len(entries)-1]].Parent != list {
		return entries
	}
	var all []int
	for i := list + 1; i < len(f.Elements) && f.Elements[i].Parent >= list; i++ {
		e := &f.Elements[i]
		if e.Parent != list || f.Tag(i) != f.Tag(first) || e.Blocks.From <= f.HeadlineBlock {
			continue
		}
		_, isEntry := slices.BinarySearch(entries, i)
		isItem := f.Tag(i) == atom.Li || e.Blocks.Size() > 0 && startsWithClock(f.BlockText(e.Blocks.From))
		if isEntry || isItem && e.Hints&hint.NotBody == 0 && !isOtherStory(f.Outline, i) {
			all = append(all, i)
		}
	}
	return all
}

// startsWithClock is true of a line that opens with a time of day, as "14:05" or "9.30".
func startsWithClock(line string) bool {
	hour := strings.IndexAny(line[:min(len(line), len("14:"))], ":.h")
	return hour > 0 && len(line) >= hour+3 && textutil.IsNumber(line[:hour]) && textutil.IsNumber(line[hour+1:hour+3])
}

// timedBoxes gives, for each time below the headline, the nearest box around it that may be an entry.
func (f *finder) timedBoxes(declared bool) (boxes []int) {
	end := f.CommentsStart()
	seen := 0
	for i := f.Blocks[f.HeadlineBlock].Holder + 1; i < len(f.Elements); i++ {
		if f.Elements[i].Hints&hint.Date == 0 || f.Elements[i].Text.From < seen || !declared && f.Tag(i) != atom.Time {
			continue
		}
		box := f.entryAround(i)
		if box == 0 {
			continue
		}
		e := &f.Elements[box]
		if e.Text.From < seen || e.Blocks.From >= end {
			continue
		}
		seen = e.Text.To
		isExcluded := f.HintsAround(box, f.HeadlineBlock)&(hint.Comments|hint.Aside|hint.Footer|hint.Navigation) != 0
		isEntry := !isExcluded && (declared || saysLive(f.Outline, box) ||
			f.Tag(box) == atom.Article && showsClock(f.Outline, i))
		if isEntry && !isOtherStory(f.Outline, box) {
			boxes = append(boxes, box)
		}
	}
	return boxes
}

// entryAround gives the nearest article around a time, or else the nearest box with prose. It is 0 if there is none.
func (f *finder) entryAround(element int) (box int) {
	for range 6 {
		element = f.Elements[element].Parent
		e := &f.Elements[element]
		if element == 0 || e.Blocks.From <= f.HeadlineBlock && e.Blocks.Size() > 0 {
			break
		}
		if f.Tag(element) == atom.Li && box == 0 && e.Text.Size() > len("12:30 pm CEST") {
			box = element // however short it is
		}
		if e.Blocks.Size() < 2 || f.proseIn(e.Blocks) < 15 {
			continue
		}
		if f.Tag(element) == atom.Article {
			return element
		}
		if box == 0 {
			box = element
		}
	}
	return box
}

// showsClock is true of a time such as "14:05", with no date.
func showsClock(doc *outline.Outline, element int) bool {
	text := doc.TextOf(doc.Elements[element].Text)
	return len(text) < len("12:30 pm CEST, ") && strings.Contains(text, ":")
}

// saysLive is true if the class of an entry or of its list names a live blog.
func saysLive(doc *outline.Outline, entry int) bool {
	e := &doc.Elements[entry]
	class := strings.ToLower(e.Class + " " + doc.Elements[e.Parent].Class)
	return textutil.ContainsAny(strings.ReplaceAll(class, "deliver", ""), "live", "ticker")
}

// isOtherStory is true of a box that opens with a top heading, or with the linked title of another page.
func isOtherStory(doc *outline.Outline, box int) bool {
	blocks := doc.Elements[box].Blocks
	for i := blocks.From; i < min(blocks.To, blocks.From+4); i++ {
		if doc.IsHeading(i) && (doc.Tag(doc.Blocks[i].Holder) == atom.H1 || doc.LinksToOtherPost(i)) {
			return true
		}
	}
	return false
}

// followsStory is true of an entry with much prose between the headline and it, unless it says that it is live.
func (f *finder) followsStory(entry int) bool {
	return f.proseBetween(f.HeadlineBlock, f.Elements[entry].Blocks.From) > MaxNotice/2 && !saysLive(f.Outline, entry)
}
