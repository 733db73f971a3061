package outline

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/htmltree"
)

// This file makes the text say what a reader sees, where the bare characters of the markup would not.

const (
	// maxHidden is the most bytes of a hidden label. A longer hidden text waits behind a "Read more".
	maxHidden = 80
	// maxReadAloud is the most bytes of a hint for screen readers.
	maxReadAloud = 200
	// maxStruckNodes bounds a correction. An element with more was probably never closed.
	maxStruckNodes = 8
)

var (
	superscripts = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷",
		"8", "⁸", "9", "⁹", "-", "⁻", "−", "⁻", "+", "⁺")
	subscripts = strings.NewReplacer("0", "₀", "1", "₁", "2", "₂", "3", "₃", "4", "₄", "5", "₅", "6", "₆", "7", "₇",
		"8", "₈", "9", "₉")
)

// asShown keeps a raised or lowered number from joining what stands before it: "480²", or "480[2]" for a link to a
// footnote. After a letter a lowered one stays plain, since "CO2" is what people search for.
func (w *walker) asShown(text string, in *inherited) string {
	mayBeMark := in.script != 0 || in.link >= 0 && len(text) <= 3 && w.open.Size > 0 && !w.spaced
	switch {
	case !mayBeMark, !strings.ContainsAny(text, "0123456789"), strings.Trim(text, "0123456789+-−–,.) ") != "",
		bytes.HasSuffix(w.buffer, []byte("[")), in.script == 0 && bytes.HasSuffix(w.buffer, []byte("(")):
		return text
	case in.link >= 0 && w.open.Linked < w.open.Size && strings.Contains(w.Links[in.link].Href, "#") &&
		w.Links[in.link].At == len(w.buffer):
		return "[" + strings.Trim(text, ") ") + "]"
	case in.script == 0:
		return text
	case in.script == atom.Sup:
		return superscripts.Replace(text)
	}
	if last, _ := utf8.DecodeLastRune(w.buffer); unicode.IsLetter(last) || last == ')' {
		return text
	}
	return subscripts.Replace(text)
}

// isStruckOut is true of words that the page has taken back, such as a figure beside its correction.
// A struck link is more often a thing that has been dealt with, and stays.
func isStruckOut(n *html.Node) bool {
	if n.DataAtom == atom.Span && !strings.Contains(Attr(n, "style"), "line-through") {
		return false
	}
	nodes := 0
	for inner := range n.Descendants() {
		nodes++
		if nodes > maxStruckNodes || htmltree.IsBlock(inner.DataAtom) || inner.DataAtom == atom.A {
			return false
		}
	}
	return true
}

// addUnseen notes a hidden inline element, in place of any inside it. Its text stays in the outline, because a
// hidden label such as "Posted on" or "Next page" helps to read what is beside it.
func (w *walker) addUnseen(text Span, h hint.Set) {
	if text.Size() == 0 || text.Size() > maxReadAloud || text.Size() > maxHidden && h&hint.ForScreenReaders == 0 {
		return
	}
	for len(w.unseen) > 0 && w.unseen[len(w.unseen)-1].From >= text.From {
		w.unseen = w.unseen[:len(w.unseen)-1]
	}
	w.unseen = append(w.unseen, text)
}

// Shown gives a stretch of a line without what is hidden in it, such as the hints for screen readers.
func (o *Outline) Shown(s Span) string {
	next, _ := slices.BinarySearchFunc(o.unseen, s.From+1, func(u Span, at int) int { return u.To - at })
	if next == len(o.unseen) || o.unseen[next].From >= s.To {
		return o.TextOf(s)
	}
	var shown strings.Builder
	for ; next < len(o.unseen) && o.unseen[next].From < s.To; next++ {
		cut := o.unseen[next]
		// An element's text starts with the separator before it, which a word or a cell after it still needs.
		hidden := strings.TrimLeft(o.TextOf(cut), CellMarks)
		after, _ := utf8.DecodeRuneInString(o.Text[cut.To:])
		if unicode.IsLetter(after) || unicode.IsDigit(after) || cut.Size()-len(hidden) > 1 {
			cut.From = cut.To - len(hidden)
		}
		shown.WriteString(o.Text[s.From:min(max(cut.From, s.From), s.To)])
		s.From = min(cut.To, s.To)
	}
	return strings.ReplaceAll(shown.String()+o.TextOf(s), "  ", " ")
}
