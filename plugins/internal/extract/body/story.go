package body

import (
	"bytes"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/internal/extract/credit"
	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
)

// The sizes of a story, in letters, and its reach in blocks.
const (
	// A story has at least MinStory letters. If the page claims to be one, MinClaimedStory will do.
	MinStory        = 170
	MinClaimedStory = 80
	// MaxNotice is the most text that an error page or a wall is expected to have.
	MaxNotice = 1500
	// TitleReach is how many blocks above a post's text its title may stand.
	TitleReach = 10
)

// Story says where a page's headline and body stand in its outline.
type Story struct {
	doc *outline.Outline
	// prose holds the prose weight of the blocks before each block, and last that of all.
	prose []float64

	Headline string
	// HeadlineBlock is -1 if the page does not show the headline.
	HeadlineBlock int
	// Body holds the indexes of the article's blocks, and Root the element around them.
	Body []int
	Root int
	// IsBare is true if the document is an article with no template around it.
	IsBare bool
	// IsSelected and IsEmbedded say that the body came from a selector, or from the page's data.
	IsSelected, IsEmbedded bool
	// Withheld is true if the page holds more of the story than it shows, but not for free.
	Withheld bool
}

// HintsOn gathers the hints of the boxes around a block that do not also hold the headline.
func (s *Story) HintsOn(block int) hint.Set {
	return s.doc.HintsAround(s.doc.Blocks[block].Owner, s.HeadlineBlock)
}

// Last gives the last block of a body that is not empty.
func (s *Story) Last() int { return s.Body[len(s.Body)-1] }

// Has reports whether a block is part of the body.
func (s *Story) Has(block int) bool {
	_, found := slices.BinarySearch(s.Body, block)
	return found
}

// Size counts the letters of the body.
func (s *Story) Size() (size int) {
	for _, i := range s.Body {
		size += s.doc.Blocks[i].Size
	}
	return size
}

// PlainText gives the body as a reader sees it, with one block on each line.
func (s *Story) PlainText() string {
	var text strings.Builder
	text.Grow(s.Size() + len(s.Body))
	for _, i := range s.Body {
		line := strings.TrimSpace(s.doc.Shown(s.doc.Blocks[i].Text))
		if line != "" && text.Len() > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(line)
	}
	return text.String()
}

// LineKinds is sdk.Page.LineKinds for PlainText.
func (s *Story) LineKinds() string {
	var kinds []byte
	for _, i := range s.Body {
		kind := byte('p')
		switch s.doc.Blocks[i].Kind {
		case outline.Heading:
			kind = 'h'
		case outline.ListItem:
			kind = 'l'
		}
		for range strings.Lines(strings.TrimSpace(s.doc.Shown(s.doc.Blocks[i].Text))) {
			kinds = append(kinds, kind)
		}
	}
	if !bytes.ContainsAny(kinds, "hl") {
		return ""
	}
	return string(kinds)
}

// IsIn is true of an element that holds the headline or any of the body.
func (s *Story) IsIn(element int) bool {
	blocks := s.doc.Elements[element].Blocks
	next, _ := slices.BinarySearch(s.Body, blocks.From)
	return blocks.Contains(s.HeadlineBlock) || next < len(s.Body) && s.Body[next] < blocks.To
}

// FollowsHeadline is true if a body that is not empty starts close below the headline.
func (s *Story) FollowsHeadline() bool {
	return s.HeadlineBlock >= 0 && s.Body[0] > s.HeadlineBlock && s.Body[0] <= s.HeadlineBlock+TitleReach
}

// IsNearHeadline is like FollowsHeadline, but leaves room for a standfirst, a picture and sharing buttons.
func (s *Story) IsNearHeadline() bool {
	if len(s.Body) == 0 || s.HeadlineBlock < 0 {
		return false
	}
	return s.Body[0] > s.HeadlineBlock && s.Body[0] <= s.HeadlineBlock+2*TitleReach
}

// How many blocks from the headline and from the body's ends a byline or a date is looked for.
const (
	creditsAfterHeadline = 14
	creditsAfterBody     = 3
	// labelledReach holds for lines that say what they are, such as "Published: 10 March 2026".
	labelledReach = 24
)

// Near is the stretch of text in which the story's own byline and date are expected.
func (s *Story) Near() outline.Span {
	near := outline.Span{From: 0, To: 0}
	if len(s.Body) > 0 {
		near = outline.Span{From: s.doc.Blocks[s.Body[0]].Text.From - 600, To: s.doc.Blocks[s.Last()].Text.To + 200}
	}
	if s.HeadlineBlock >= 0 {
		headline := s.doc.Blocks[s.HeadlineBlock].Text
		near = outline.Span{From: headline.From - 120, To: max(near.To, headline.To+400)}
	}
	return near
}

// IsBeside is true of an element in a teaser, a comment or a caption, whose names and dates are somebody else's.
func (s *Story) IsBeside(element int) bool {
	for up := element; up != 0 && up != s.Root; up = s.doc.Elements[up].Parent {
		if s.doc.Elements[up].Blocks.Contains(s.HeadlineBlock) {
			break
		}
		if s.doc.Elements[up].Hints&(hint.Comments|hint.Caption|hint.Navigation) != 0 ||
			s.IsTeaser(up) && !s.isMetaLine(up) {
			return true
		}
	}
	return false
}

// isMetaLine tells the row of links by a headline, to its author, date and comments, from a teaser.
func (s *Story) isMetaLine(element int) bool {
	blocks := s.doc.Elements[element].Blocks
	isByHeadline := s.HeadlineBlock >= 0 && blocks.To >= s.HeadlineBlock-1 && blocks.From <= s.HeadlineBlock+3
	if l := s.doc.LinkIn(blocks.From); isByHeadline && l != nil && outline.LeadsToAuthor(l) {
		return true
	}
	return s.HeadlineBlock >= 0 && blocks.From > s.HeadlineBlock && blocks.From <= s.HeadlineBlock+2 &&
		s.Head().Contains(s.doc.Blocks[blocks.To-1].Text.From) &&
		!slices.ContainsFunc(s.doc.Blocks[blocks.From:blocks.To], func(b outline.Block) bool {
			return b.Kind == outline.Heading
		})
}

// Head is the part of Near up to the body's first line.
func (s *Story) Head() outline.Span {
	head := s.Near()
	if len(s.Body) > 0 {
		head.To = s.doc.Blocks[s.Body[0]].Text.From + 1
	}
	return head
}

// LinesAround lists the blocks after the headline, before it, and around the body's ends, in that order.
func (s *Story) LinesAround() (lines []int) {
	if s.HeadlineBlock >= 0 {
		end := s.HeadlineBlock + 8
		if len(s.Body) > 0 {
			end = max(end, min(s.Body[0], s.HeadlineBlock+1+creditsAfterHeadline))
		}
		lines = s.addLines(lines, s.HeadlineBlock+1, end)
		lines = s.addLines(lines, s.HeadlineBlock-2, s.HeadlineBlock)
	}
	if len(s.Body) > 0 {
		last := s.Last()
		lines = s.addLines(lines, s.Body[0]-4, s.Body[0]+1)
		lines = s.addLines(lines, last, last+1+creditsAfterBody)
	}
	return lines
}

// LinesFurtherOut lists the lines above the headline, and below the body up to the comments. They are far enough to be
// another story's, so only labelled ones should count.
func (s *Story) LinesFurtherOut() (lines []int) {
	if len(s.Body) == 0 {
		return nil
	}
	last := s.Last()
	lines = s.addLines(lines, last-3, min(last+labelledReach, s.CommentsStart()))
	if s.HeadlineBlock >= 0 {
		lines = s.addLines(lines, s.HeadlineBlock-labelledReach/2, s.HeadlineBlock)
	}
	return lines
}

func (s *Story) addLines(lines []int, from, to int) []int {
	for i := max(from, 0); i < min(to, len(s.doc.Blocks)); i++ {
		if i != s.HeadlineBlock && s.doc.Blocks[i].Text.Size() <= credit.MaxLine {
			lines = append(lines, i)
		}
	}
	return lines
}
