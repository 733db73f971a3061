package body

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/credit"
	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// keepBlocks chooses the body among the root's blocks before end. inContainer is true of a block that stands directly
// in one of the body's containers, and so is more easily kept.
func (f *finder) keepBlocks(end int, group []int, inContainer func(block int) bool) {
	root := &f.Elements[f.Root]
	from := root.Blocks.From
	isHeadedEarly := root.Blocks.Contains(f.HeadlineBlock) &&
		2*(f.Blocks[f.HeadlineBlock].Text.From-root.Text.From) < root.Text.Size()
	if isHeadedEarly {
		from = f.HeadlineBlock + 1
	}
	excluded := f.excludedElements(group)
	for i := from; i < min(root.Blocks.To, end); i++ {
		owner := f.Blocks[i].Owner
		isExcluded := owner >= f.Root && excluded[owner-f.Root]
		if i != f.HeadlineBlock && !isExcluded && f.belongs(i, inContainer(i)) {
			f.Body = append(f.Body, i)
		}
	}
	f.dropSecondCopy()
	f.dropRepeats(inContainer)
	f.trimEnds(inContainer)
}

func (f *finder) belongs(i int, contained bool) bool {
	b, text := &f.Blocks[i], f.BlockText(i)
	switch {
	case f.locked[b.Owner]:
		return false
	case b.Kind == outline.TableRow:
		return true
	case b.Size < 200 && isBoilerplate(text), b.Linked > 0 && isCrossReference(text), text == f.Headline:
		return false
	case b.Linked > 0 && isLabelledLink(f.Outline, i):
		return false
	case b.Quoted && b.LinkShare() == 1 && f.LinksToOtherPost(i): // the card of an embedded post
		return false
	case b.LinkShare() > 0.8 && f.isStoryLink(i, contained):
		return true
	case b.LinkShare() > 0.8 && !b.Quoted:
		return contained && b.Kind == outline.Paragraph && b.LinkShare() < 1 && textutil.EndsLikeSentence(text)
	case contained || b.Kind != outline.Paragraph || b.Quoted:
		return true
	}
	return f.Tag(b.Holder) == atom.P && (b.Size > 25 || textutil.EndsLikeSentence(text)) || b.Size > 80
}

// trimEnds drops what stands before the first and after the last line of the story itself.
func (f *finder) trimEnds(inContainer func(block int) bool) {
	isProse := func(i int) bool {
		b := &f.Blocks[i]
		return b.Kind != outline.Heading && (b.Size > 100 || b.Size > 15 && textutil.EndsLikeSentence(f.BlockText(i)))
	}
	if !slices.ContainsFunc(f.Body, isProse) {
		return
	}
	isPreamble := func(i int) bool {
		return f.isCredit(i) || !isProse(i) && f.isFrontMatter(i, inContainer(i))
	}
	for len(f.Body) > 1 && isPreamble(f.Body[0]) {
		f.Body = f.Body[1:]
	}
	for last := len(f.Body) - 1; last > 0; last-- {
		i := f.Body[last]
		b := &f.Blocks[i]
		isStory := isProse(i) || b.Kind != outline.Heading && b.Linked == 0 && inContainer(i) && !f.isStrayLine(i)
		if b.Kind == outline.TableRow || b.Quoted || isStory && (b.Kind != outline.Paragraph || !f.isCredit(i)) {
			break
		}
		f.Body = f.Body[:last]
	}
	// A heading whose section was dropped goes with it.
	all := slices.Clone(f.Body)
	f.Body = slices.DeleteFunc(f.Body, func(i int) bool {
		at, _ := slices.BinarySearch(all, i)
		return f.IsHeading(i) && at+1 < len(all) && all[at+1] > i+1 && f.Blocks[i+1].LinkShare() > 0.8
	})
}

// isStrayLine is true of a short line that is no paragraph, at the end of a body that is made of paragraphs.
func (f *finder) isStrayLine(i int) bool {
	b, middle := &f.Blocks[i], &f.Blocks[f.Body[len(f.Body)/2]]
	return b.Kind == outline.Paragraph && b.Size < textutil.MaxControl && f.Tag(b.Holder) != atom.P &&
		f.Tag(middle.Holder) == atom.P
}

// dropSecondCopy takes out the repeated lines if much of the body stands twice, in other containers or another style,
// as when a theme prints it once for each width of screen. A refrain stays, since it is set like its first time.
func (f *finder) dropSecondCopy() {
	firstAt := make(map[string]int, len(f.Body))
	var copies []int
	repeated, counted := 0, map[int]bool{}
	for _, i := range f.Body {
		first, isSeen := firstAt[f.BlockText(i)]
		if !isSeen {
			firstAt[f.BlockText(i)] = i
		} else if f.ContainerOf(first) != f.ContainerOf(i) || styleOf(f.Outline, first) != styleOf(f.Outline, i) {
			copies = append(copies, i)
			if !counted[first] {
				repeated, counted[first] = repeated+f.Blocks[i].Size, true
			}
		}
	}
	if 3*repeated >= f.Size() {
		f.Body = slices.DeleteFunc(f.Body, func(i int) bool {
			_, isCopy := slices.BinarySearch(copies, i)
			return isCopy
		})
	}
}

// dropRepeats takes out the lines in boxes of their own that stand more than once, as the notice on each video does.
func (f *finder) dropRepeats(inContainer func(block int) bool) {
	counts := map[string]int{}
	for _, i := range f.Body {
		b := &f.Blocks[i]
		if b.Kind == outline.Paragraph && b.Size > textutil.MaxControl && !b.Quoted && !inContainer(i) {
			counts[f.BlockText(i)]++
		}
	}
	f.Body = slices.DeleteFunc(f.Body, func(i int) bool { return !inContainer(i) && counts[f.BlockText(i)] > 1 })
}

// isFrontMatter is true of a short opening line that is a byline, a date or a label.
func (f *finder) isFrontMatter(i int, contained bool) bool {
	b, text := &f.Blocks[i], f.BlockText(i)
	if b.Kind == outline.TableRow || b.Quoted || b.Kind == outline.Preformatted {
		return false
	}
	isLabel := b.Size < 15 && (f.Tag(b.Holder) != atom.P || !strings.Contains(text, " "))
	return !contained || b.Linked > 0 || isLabel || credit.BylineStart.MatchString(text) ||
		credit.LooksPersonal(text) && i+1 < len(f.Blocks) && f.isCredit(i+1)
}

// addOpening puts before the body the paragraphs between it and the headline, which often have a box of their own.
// A standfirst that is the page's description stays out, since the summary gives it.
func (f *finder) addOpening() {
	if !f.IsNearHeadline() {
		return
	}
	var opening []int
	description := f.meta.Tag("og:description", "description")
	for i := f.HeadlineBlock + 1; i < f.Body[0]; i++ {
		if !f.isOpening(i) {
			continue
		}
		text := f.BlockText(i)
		start := textutil.Clip(text, 60)
		isRepeated := strings.Contains(textutil.Clip(f.Text[f.Blocks[i].Text.To:], 3*MaxNotice), start)
		isDescription := strings.Contains(description, start) && len(description)+10 > len(text)
		if !isRepeated && !isDescription {
			opening = append(opening, i)
		}
	}
	f.Body = append(opening, f.Body...)
}

// isOpening is true of a full paragraph under the headline that is no caption.
func (f *finder) isOpening(i int) bool {
	b := &f.Blocks[i]
	owner := &f.Elements[b.Owner]
	against := hint.NotBody &^ hint.Head
	if strings.Contains(owner.Class+f.Elements[owner.Parent].Class, "teaser") { // here it is this story's own
		against &^= hint.Clutter
	}
	return b.Size >= 120 && f.isLeadProse(i, against) && !f.IsFigure(f.Elements[b.Holder].Parent)
}

// isLeadProse is true of a paragraph under the headline that is in no box with any of the hints.
func (f *finder) isLeadProse(i int, against hint.Set) bool {
	b := &f.Blocks[i]
	return b.Size > 80 && b.LinkShare() < 0.5 && textutil.EndsLikeSentence(f.BlockText(i)) &&
		f.HintsOn(i)&against == 0 && !f.isCredit(i) && f.belongs(i, true)
}

func (f *finder) isCredit(block int) bool {
	return credit.IsLine(f.Outline, f.meta.Locale, block)
}
