package body

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// weighProse gives no weight to what a paywall hides, or to the lines that the whole site shares.
func (s *Story) weighProse(locked []bool, boilerplate []string) {
	s.prose = make([]float64, len(s.doc.Blocks)+1)
	for i := range s.doc.Blocks {
		s.prose[i+1] = s.prose[i]
		if !locked[s.doc.Blocks[i].Owner] && !slices.Contains(boilerplate, s.doc.BlockText(i)) {
			s.prose[i+1] += s.weighBlock(i)
		}
	}
}

func (s *Story) weighBlock(i int) float64 {
	b := &s.doc.Blocks[i]
	isData := strings.HasPrefix(s.doc.BlockText(i), `{"`)
	if b.Kind == outline.Heading || i == s.HeadlineBlock || b.LinkShare() > 0.6 || isData {
		return 0
	}
	weight := float64(b.Size - b.Linked)
	switch {
	case textutil.EndsLikeSentence(s.doc.BlockText(i)):
	case b.Size > 120:
		weight *= 0.7
	case b.Size > 30 || b.Kind == outline.TableRow:
		weight *= 0.3
	default:
		weight *= 0.05
	}
	return weight
}

// proseIn sums the prose weight of some blocks.
func (s *Story) proseIn(blocks outline.Span) float64 {
	return s.proseBetween(blocks.From, blocks.To)
}

func (s *Story) proseBetween(from, to int) float64 {
	return s.prose[to] - s.prose[from]
}

// proseWeight says how much of an article a block looks like, in letters.
func (s *Story) proseWeight(i int) float64 {
	return s.proseBetween(i, i+1)
}

// ambiguousHints are those that one word in a class often gives by chance, as in "toc-section" or "newsletter-body".
const ambiguousHints = hint.Navigation | hint.Caption | hint.Clutter

// minProseBox is the prose weight from which a box is judged by its content and not by its class.
const minProseBox = 300

// trust gives each element a factor for the weight of its prose, from the hints on it and around it. The hints of an
// element that holds the headline describe the page's layout, and do not count.
func (f *finder) trust() []float64 {
	trust := make([]float64, len(f.Elements))
	boosted := make([]bool, len(f.Elements))
	trust[0] = 1
	for i := 1; i < len(trust); i++ {
		e := &f.Elements[i]
		factor := 1.0
		switch {
		case e.Blocks.Contains(f.HeadlineBlock):
		case e.Hints&(hint.Comments|hint.Footer) != 0:
			factor = 0.08
		case e.Hints&hint.NotBody != 0 && e.Hints&hint.Body == 0 && f.isProseDespiteName(i):
			factor = 0.7
		case e.Hints&hint.NotBody != 0 && e.Hints&hint.Body == 0:
			factor = 0.25
		case f.IsTeaser(i):
			factor = 0.15
		}
		boosted[i] = boosted[e.Parent]
		if !boosted[i] && e.Hints&hint.Body != 0 {
			boosted[i], factor = true, factor*1.5
		}
		trust[i] = trust[e.Parent] * factor
	}
	return trust
}

// isProseDespiteName is true of a box of paragraphs below the headline that has only ambiguous hints against it.
func (f *finder) isProseDespiteName(i int) bool {
	e := &f.Elements[i]
	if e.Hints&(hint.NotBody|hint.Dialog)&^ambiguousHints != 0 || e.Blocks.Size() < 2 ||
		e.Blocks.From < f.HeadlineBlock {
		return false
	}
	if tag := f.Tag(i); tag != atom.Div && tag != atom.Section && tag != atom.Article {
		return false
	}
	prose := f.proseIn(e.Blocks)
	return prose >= minProseBox && prose > 0.7*float64(e.Text.Size())
}

// IsTeaser is true of a small box that leads with a linked heading, or ends in a bare link after one.
func (s *Story) IsTeaser(i int) bool {
	e := &s.doc.Elements[i]
	if e.Blocks.Size() < 2 || e.Blocks.Size() > 7 || e.Links.Size() == 0 || e.Text.Size() > 800 {
		return false
	}
	if s.doc.Tag(i) == atom.P && s.proseIn(e.Blocks) > MinStory {
		return false
	}
	if s.isRoundUpItem(i) || s.isTimedEntry(i) {
		return false
	}
	titled := false
	for _, b := range s.doc.Blocks[e.Blocks.From:e.Blocks.To] {
		if b.LinkShare() > 0.9 && (b.Kind == outline.Heading || titled && b.Size < 25) {
			return true
		}
		titled = titled || b.Kind == outline.Heading
	}
	first := &s.doc.Blocks[e.Blocks.From]
	return first.LinkShare() > 0.9 && first.Size > 25 && e.Blocks.Size() <= 4
}

// isRoundUpItem is true of a box that leads with a link to another site, and has something to say about it.
func (s *Story) isRoundUpItem(i int) bool {
	e := &s.doc.Elements[i]
	first := e.Blocks.From
	if s.doc.Blocks[first].LinkShare() <= 0.9 || s.proseIn(e.Blocks) < 60 {
		return false
	}
	return s.doc.LinksAway(first) && !textutil.ContainsAny(s.doc.LinkIn(first).Rel, "sponsored")
}

// isTimedEntry is true of a box that opens with a time of day and links only within its page, as live entries do.
func (s *Story) isTimedEntry(i int) bool {
	e := &s.doc.Elements[i]
	leaves := func(l outline.Link) bool { return !strings.HasPrefix(l.Href, "#") }
	return startsWithClock(s.doc.BlockText(e.Blocks.From)) &&
		!slices.ContainsFunc(s.doc.Links[e.Links.From:e.Links.To], leaves)
}
