// Package headline finds a page's headline, by comparing its headings with the titles in its metadata.
package headline

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

const (
	// maxHeadings bounds the headings that are compared with the titles.
	maxHeadings = 60
	// displayReach is how many blocks after an h1 the headline that readers see may stand.
	displayReach = 12
)

// Find gives the heading that agrees best with the titles in the metadata, and its block.
// If no heading does, it gives the best of those titles and -1.
func Find(doc *outline.Outline, meta *metadata.Metadata) (text string, block int) {
	t := readTitles(doc, meta)
	block = bestHeading(doc, meta, &t)
	if block < 0 {
		return cmp.Or(t.openGraph.text, t.structured.text, t.twitter.text, t.window.text), -1
	}
	shown := withoutKicker(doc, block, &t)
	if later, displayed := displayedAfter(doc, block, shown, &t); later >= 0 {
		block, shown = later, displayed
	} else if agreed := t.agreed(); !shown.equals(t.openGraph) && isRewording(agreed, shown) {
		shown = agreed
	}
	return withoutDate(shown).text, block
}

// bestHeading gives the block that is most likely the headline, or -1.
func bestHeading(doc *outline.Outline, meta *metadata.Metadata, t *titles) int {
	found, best, headings := -1, 0.0, 0
	for i := range doc.Blocks {
		b := &doc.Blocks[i]
		isH1 := b.Kind == outline.Heading && doc.Inside(b.Holder, atom.H1)
		mayBeTitle := isH1 || best < 1 && (b.Kind == outline.Heading && headings < maxHeadings ||
			t.include(doc.BlockText(i)))
		if !mayBeTitle || b.Text.Size() > textutil.MaxHeadline {
			continue
		}
		headings++
		if headings > 2*maxHeadings {
			break
		}
		words := textutil.Words(doc.BlockText(i))
		score := t.agreement(words)
		switch {
		case isH1 && !meta.Site.IsName(doc.BlockText(i)) && (b.Linked == 0 || score > 0.5):
			score += 0.6 + 0.01*float64(min(len(words), 6))
		case score < 0.7:
			continue
		case b.Kind != outline.Heading || b.Linked > 0:
			score -= 0.15
		}
		if score > best && !doc.LeadsHome(i) {
			found, best = i, score
		}
	}
	return found
}

// displayedAfter deals with an h1 that is there for search engines, often as the end of a breadcrumb trail.
// The headline that readers see then follows it before any prose, and is word for word a declared title.
func displayedAfter(doc *outline.Outline, h1 int, first title, t *titles) (block int, displayed title) {
	isHidden := doc.IsHiddenOrMenu(doc.Blocks[h1].Owner)
	for i := h1 + 1; i < min(h1+displayReach, len(doc.Blocks)); i++ {
		b := &doc.Blocks[i]
		if b.Linked == 0 && b.Text.Size() <= textutil.MaxHeadline && (b.Kind == outline.Heading || isHidden) {
			line := withoutKicker(doc, i, t)
			if !line.equals(first) && (line.equals(t.structured) || line.equals(t.openGraph)) {
				return i, line
			}
		}
		if b.Kind == outline.Paragraph && b.Size > 100 && textutil.EndsLikeSentence(doc.BlockText(i)) {
			break
		}
	}
	return -1, title{}
}

// agreed is the JSON-LD's headline if another title is the same. The other titles are often written for search engines.
func (t *titles) agreed() title {
	if t.structured.equals(t.openGraph) || t.structured.equals(t.window) {
		return t.structured
	}
	return title{}
}

// isRewording is true if a declared title says the same as the heading in other words. It is false if the title is the
// heading cut short, differs only by labels, or is about something else.
func isRewording(declared, shown title) bool {
	d, s := declared.words, shown.words
	if len(d) == 0 || strings.HasSuffix(declared.text, "...") || strings.HasSuffix(declared.text, "…") {
		return false
	}
	isCutShort := len(d) <= len(s) && slices.Equal(d[:len(d)-1], s[:len(d)-1])
	joinedD, joinedS := strings.Join(d, " "), strings.Join(s, " ")
	isLabelled := strings.Contains(joinedD, joinedS) || strings.HasSuffix(joinedS, joinedD)
	return !isCutShort && !isLabelled && textutil.Likeness(d, s) >= 0.25
}

// title is one of a page's names for itself.
type title struct {
	text  string
	words []string
}

func newTitle(text string) title {
	return title{text, textutil.Words(text)}
}

// equals is true of two titles with the same words.
func (t title) equals(other title) bool {
	return len(t.words) > 0 && slices.Equal(t.words, other.words)
}

// titles are those in the metadata, without the site's name. Any may be empty.
type titles struct {
	structured, openGraph, twitter, window title
}

func readTitles(doc *outline.Outline, meta *metadata.Metadata) titles {
	last, lastRead := "", title{} // most pages declare one title several times
	read := func(text string) title {
		if text == last {
			return lastRead
		}
		last, lastRead = text, title{}
		if bare := meta.Site.TrimFrom(text); !meta.Site.IsName(bare) {
			lastRead = newTitle(bare)
		}
		return lastRead
	}
	return titles{
		structured: read(meta.Value(meta.Article, "headline", "@value")),
		openGraph:  read(meta.Tag("og:title")),
		twitter:    read(meta.Tag("twitter:title")),
		window:     newTitle(meta.Site.TrimFrom(doc.Title)),
	}
}

func (t *titles) all() [4]title {
	return [4]title{t.structured, t.openGraph, t.twitter, t.window}
}

// agreement is the likeness of some words to the nearest title.
func (t *titles) agreement(words []string) (best float64) {
	for _, title := range t.all() {
		best = max(best, textutil.Likeness(words, title.words))
	}
	return best
}

// include is true of a text that is one of the titles. It allows for the site's name that Chinese sites join to the
// window's title with a bare "-" or "_".
func (t *titles) include(text string) bool {
	rest, isStart := strings.CutPrefix(t.window.text, text)
	return text == t.structured.text || text == t.openGraph.text || text == t.twitter.text ||
		isStart && (rest == "" || len(rest) < len(text) && textutil.HasAnyPrefix(rest, "-", "_"))
}
