// Package body chooses the blocks that make up an article's text, and says what lies near it.
package body

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// Clues are what is known of a story before its body is looked for.
type Clues struct {
	Headline      string
	HeadlineBlock int
	// SelectedHeadline and Selected are the headline and the body's elements that a topic's selectors found, if any.
	SelectedHeadline string
	Selected         map[*html.Node]bool
	// Embedded is the box in which a text from the page's data was put into the tree, or nil.
	Embedded *html.Node
	// Boilerplate holds the lines that many of the site's articles share.
	Boilerplate []string
}

// finder fills in a Story.
type finder struct {
	*outline.Outline
	*Story
	meta  *metadata.Metadata
	clues Clues
	// locked marks the elements that a paid story hides.
	locked []bool
}

// Find takes the body from a box that is known to hold it, or else from the containers with the most prose.
func Find(doc *outline.Outline, meta *metadata.Metadata, clues Clues) *Story {
	story := &Story{
		doc:           doc,
		Headline:      cmp.Or(clues.SelectedHeadline, clues.Headline),
		HeadlineBlock: clues.HeadlineBlock,
		IsSelected:    clues.Selected != nil,
		IsEmbedded:    clues.Embedded != nil,
	}
	f := &finder{Outline: doc, Story: story, meta: meta, clues: clues}
	f.markLocked()
	story.weighProse(f.locked, clues.Boilerplate)
	if f.takeSelectedBody() || f.takeEmbeddedBody() || f.takeBareArticle() || f.takeLiveBlog() {
		return story
	}
	end := min(story.CommentsStart(), f.nextStoryStart())
	f.takeProse(end)
	f.cutAtPaywallNotice()
	f.takeShortPost(end)
	return story
}

// takeSelectedBody makes the body of all the blocks in the selected elements, and reports whether there are any.
func (f *finder) takeSelectedBody() bool {
	if f.clues.Selected == nil {
		return false
	}
	inside := make([]bool, len(f.Elements))
	for i, e := range f.Elements {
		inside[i] = inside[e.Parent] || f.clues.Selected[e.Node]
	}
	for i, b := range f.Blocks {
		if inside[b.Owner] && i != f.HeadlineBlock {
			f.Body = append(f.Body, i)
		}
	}
	return len(f.Body) > 0
}

// takeEmbeddedBody makes the body of the blocks in the box that was put into the tree, if there is one.
func (f *finder) takeEmbeddedBody() bool {
	if f.clues.Embedded == nil {
		return false
	}
	f.Root = max(slices.IndexFunc(f.Elements, func(e outline.Element) bool { return e.Node == f.clues.Embedded }), 0)
	if f.Root > 0 {
		f.keepBlocks(len(f.Blocks), []int{f.Root}, func(int) bool { return true })
	}
	return true
}

// bareArticle gives the article element of a document that is one such element under its own title and nothing else,
// as a feed's entry is. It gives 0 for any other document.
func (f *finder) bareArticle() int {
	if len(f.Blocks) == 0 || f.BodyClass != "" || f.meta.Tag("viewport") != "" {
		return 0
	}
	for i := 1; i+1 < len(f.Elements) && f.Elements[i].Text.From == 0; i++ {
		article, title := &f.Elements[i], &f.Elements[i+1]
		if f.Tag(i) != atom.Article || f.Tag(article.Parent) != atom.Body {
			continue
		}
		isTitled := f.Tag(i+1) == atom.H1 && title.Links.Size() == 0 && title.Text.Size() <= textutil.MaxValue &&
			textutil.Tidy(f.TextOf(title.Text)) == f.Title
		if isTitled && article.Blocks.Size() == len(f.Blocks) {
			return i
		}
		break
	}
	return 0
}

// takeBareArticle makes the body of a bare article, and reports whether the document is one.
// With no template around the text, only what is marked as no part of it stays out.
func (f *finder) takeBareArticle() bool {
	f.Root = f.bareArticle()
	if f.Root == 0 {
		return false
	}
	title := f.Elements[f.Root+1].Blocks
	if f.clues.SelectedHeadline == "" {
		f.Headline, f.HeadlineBlock = strings.Join(strings.Fields(f.TextOf(f.Elements[f.Root+1].Text)), " "), title.To-1
	}
	excluded := make([]bool, len(f.Elements))
	for i := f.Root + 1; i < len(f.Elements); i++ {
		e := &f.Elements[i]
		isMarked := e.Hints&(hint.Clutter|hint.Caption|hint.Hidden) != 0 && f.proseIn(e.Blocks) < minProseBox
		excluded[i] = excluded[e.Parent] || isMarked
	}
	for i := title.To; i < len(f.Blocks); i++ {
		if !excluded[f.Blocks[i].Owner] && f.BlockText(i) != f.Headline {
			f.Body = append(f.Body, i)
		}
	}
	f.IsBare = true
	return true
}

// takeShortPost takes all the lines of a post's box if weighing prose found too little. That happens when the box is
// mostly links to other sites, or has fewer words than the template.
func (f *finder) takeShortPost(end int) {
	if f.HeadlineBlock < 0 || f.Size() >= MinStory {
		return
	}
	from := f.Blocks[f.HeadlineBlock].Holder
	isTextBox := func(e outline.Element) bool { return e.Hints&hint.Body != 0 && e.Blocks.Size() > 0 }
	box := slices.IndexFunc(f.Elements[from:], isTextBox)
	if box < 0 || f.Elements[from+box].Blocks.From > f.HeadlineBlock+TitleReach {
		return
	}
	blocks := f.Elements[from+box].Blocks
	var lines []int
	away, linked := 0, 0
	for i := max(blocks.From, f.HeadlineBlock+1); i < min(blocks.To, end); i++ {
		if f.HintsOn(i)&hint.NotBody == 0 && !f.locked[f.Blocks[i].Owner] {
			lines = append(lines, i)
			linked += f.Blocks[i].Linked
			if f.Blocks[i].Linked > 25 && f.LinksAway(i) {
				away++
			}
		}
	}
	isOutweighed := len(lines) > 0 && linked == 0 && !slices.ContainsFunc(f.Body, blocks.Contains)
	if away >= 3 || isOutweighed && f.meta.TemplateType(f.HeadlineBlock) == metadata.TypePost {
		f.Root, f.Body = from+box, lines
	}
}
