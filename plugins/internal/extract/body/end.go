package body

import (
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/credit"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

var commentsHeading = regexp.MustCompile(`(?i)^(?:(?:\d+|one|no) (?:comments?|responses?|repl(?:y|ies)|` +
	`thoughts? on|kommentare?|commentaires?|comentarios?)\b.*|` +
	`(?:reader )?comments(?: ?\(\d+\))?:?|(?:leave|post|add) a (?:reply|comment)\b.*|kommentare|` +
	`commentaires|comentarios)$`)

// CommentsStart gives the heading after the story at which readers' comments start, or else the number of blocks.
func (s *Story) CommentsStart() int {
	prose := 0.0
	for i := s.HeadlineBlock + 1; i < len(s.doc.Blocks); i++ {
		b := &s.doc.Blocks[i]
		if b.Kind != outline.Heading {
			if b.Size > 100 && prose <= 2*MinStory {
				prose += s.proseWeight(i)
			}
			continue
		}
		mayHeadComments := prose > 2*MinStory && b.Linked == 0 && b.Size < credit.MaxLine
		if mayHeadComments && commentsHeading.MatchString(s.doc.BlockText(i)) && !s.doc.IsHiddenOrMenu(b.Owner) {
			return i
		}
	}
	return len(s.doc.Blocks)
}

// nextStoryStart gives the headline of a story that is loaded below this one, or else the number of blocks.
func (f *finder) nextStoryStart() int {
	if f.HeadlineBlock < 0 || !f.IsHeading(f.HeadlineBlock) {
		return len(f.Blocks)
	}
	ownArticle := articleAround(f.Outline, f.Blocks[f.HeadlineBlock].Holder)
	for i := f.HeadlineBlock + 1; i < len(f.Blocks); i++ {
		isOtherHeading := f.IsHeading(i) && f.BlockText(i) != f.Headline
		if !isOtherHeading || f.proseBetween(f.HeadlineBlock, i) < MinClaimedStory {
			continue
		}
		if f.isMadeLikeHeadline(i) && !f.isInText(i) || f.opensOtherArticle(i, ownArticle) {
			return i
		}
	}
	return len(f.Blocks)
}

// isMadeLikeHeadline is true of a second h1 that links to another post, or has the class of a headline.
// Any other may be a subheading.
func (f *finder) isMadeLikeHeadline(block int) bool {
	own, other := &f.Elements[f.Blocks[f.HeadlineBlock].Holder], &f.Elements[f.Blocks[block].Holder]
	if own.Node.DataAtom != atom.H1 || other.Node.DataAtom != atom.H1 {
		return false
	}
	isAlike := other.Class == own.Class && other.Depth >= own.Depth
	return isAlike && textutil.ContainsAny(strings.ToLower(own.Class), "title", "headline") || f.LinksToOtherPost(block)
}

// isInText is true of a heading that stands in a story's box of text, below some of its prose.
func (f *finder) isInText(block int) bool {
	holder := f.Blocks[block].Holder
	return f.isPartOfText(holder) && f.proseBetween(f.Elements[f.Elements[holder].Parent].Blocks.From, block) > 0
}

// opensOtherArticle is true of the title of an article element that follows the one with the whole of this story.
func (f *finder) opensOtherArticle(block, ownArticle int) bool {
	own, holder := f.Elements[ownArticle].Blocks, f.Blocks[block].Holder
	if ownArticle == 0 || own.Contains(block) || f.proseBetween(f.HeadlineBlock, own.To) < MinStory {
		return false
	}
	article := articleAround(f.Outline, holder)
	if article == 0 {
		return false
	}
	other := f.Elements[article].Blocks
	return f.Tag(holder) == f.Tag(f.Blocks[f.HeadlineBlock].Holder) ||
		block <= other.From+2 && f.proseIn(other) > MaxNotice/2 && f.LinksToOtherPost(block)
}

// articleAround gives the innermost article element around another, or 0.
func articleAround(doc *outline.Outline, element int) int {
	for element != 0 && doc.Tag(element) != atom.Article {
		element = doc.Elements[element].Parent
	}
	return element
}
