// Package embedded finds the text that a page holds but does not show: in hidden boxes, JSON-LD, a noscript element or
// the data of its scripts. Such a text is put into the tree, which is then read again, so that every field treats it as
// it would a text that the page shows.
package embedded

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/kind"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/internal/htmltree"
	"github.com/furrow/furrow/plugins/sdk"
)

// Reading is the result of one pass over a page's tree.
type Reading struct {
	Doc    *outline.Outline
	Meta   *metadata.Metadata
	Story  *body.Story
	Source sdk.TextSource
}

// Tree is the means to add to a page's tree and to read it again.
type Tree struct {
	Arena *htmltree.Arena
	// Reread takes the box that is to be the body, or nil to have the body looked for.
	Reread func(box *html.Node) *Reading
}

// Fullest gives the reading with the fullest text that the publisher offers for free.
func Fullest(shown *Reading, tree Tree) *Reading {
	isPaid := func() bool { return body.IsPaid(shown.Doc, shown.Meta, shown.Story) }
	if boxes := shown.streamedBoxes(); len(boxes) > 0 && (!isPaid() || shown.Story.Size() < body.MinClaimedStory) {
		revealStreamed(shown.Doc.Document(), boxes)
		shown = tree.Reread(nil)
		if shown.bodyShareIn(boxes...) > 0.5 {
			shown.Source = sdk.TextFromHiddenHTML
		}
	}
	for _, read := range []func(Tree) *Reading{shown.fromJSONLD, shown.fromNoscript, shown.fromScriptData} {
		fuller := read(tree)
		if fuller == nil || !shown.isShorterThan(fuller.Story.Size()) {
			continue
		}
		if isPaid() || fuller.Story.Withheld {
			shown.Story.Withheld = true
			return shown
		}
		return fuller
	}
	return shown
}

// isShorterThan is true if the shown body is clearly shorter than a text of that size. The shown text is usually
// cleaner, so a copy that merely adds the captions must not replace it.
func (r *Reading) isShorterThan(size int) bool {
	shown := r.Story.Size()
	isClearlyMore := size > shown+max(shown/2, body.MinClaimedStory)
	return size >= body.MinStory && (isClearlyMore || r.isUnrelatedBody() && shown < 2*body.MaxNotice)
}

// isUnrelatedBody is true if there is no body, or it is only the small print of a footer or a dialog.
func (r *Reading) isUnrelatedBody() bool {
	return len(r.Story.Body) == 0 || r.Story.HintsOn(r.Story.Body[0])&(hint.Footer|hint.Dialog) != 0
}

// fromJSONLD reads the articleBody, or the entries of a live blog.
func (r *Reading) fromJSONLD(tree Tree) *Reading {
	markup := ""
	if r.Meta.Article != nil {
		var all strings.Builder
		for _, item := range append([]any{r.Meta.Article}, metadata.ListOf(r.Meta.Article["liveBlogUpdate"])...) {
			entry, _ := item.(metadata.Object)
			for _, text := range metadata.StringsIn(entry["articleBody"]) {
				if title, ok := entry["headline"].(string); ok && entry["liveBlogUpdate"] == nil && r.Meta.IsLive() {
					all.WriteString("<h2>" + html.EscapeString(textutil.Tidy(title)) + "</h2>")
				}
				if r.Meta.IsLive() || r.isShorterThan(len(text)) {
					all.WriteString(asMarkup(text))
				}
			}
		}
		markup = all.String()
	}
	if !r.isShorterThan(len(markup)) || !kind.MayBeStory(r.Doc, r.Meta, r.Story) {
		return nil
	}
	return r.withBody(markup, r.Meta.Value(r.Meta.Article, "headline", "@value"), sdk.TextFromJSONLD, tree)
}

// fromNoscript shows the longest noscript element that has paragraphs, in its own place.
func (r *Reading) fromNoscript(tree Tree) *Reading {
	var best *outline.Noscript
	for i := range r.Doc.Noscripts {
		n := &r.Doc.Noscripts[i]
		if (best == nil || len(n.Markup) > len(best.Markup)) && textutil.ContainsAny(n.Markup, "<p>", "<p ", "<br") {
			best = n
		}
	}
	if best == nil || !r.isShorterThan(len(best.Markup)) {
		return nil
	}
	box := parseFragment(best.Markup, tree.Arena)
	if parent := best.Node.Parent; parent.DataAtom == atom.Head { // as a parser without scripts would
		parent.NextSibling.InsertBefore(box, parent.NextSibling.FirstChild)
	} else {
		parent.InsertBefore(box, best.Node)
	}
	fuller := tree.Reread(nil)
	fuller.Source = sdk.TextFromNoscript
	asksForScripts := fuller.Story.Size() < body.MaxNotice &&
		strings.Contains(strings.ToLower(fuller.Story.PlainText()), "javascript")
	if asksForScripts || fuller.bodyShareIn(box) < 0.3 || !r.isShorterThan(fuller.Story.Size()) {
		box.Parent.RemoveChild(box)
		return nil
	}
	return fuller
}

// withBody reads the page again with the markup as its body, under a headline if the page shows none.
func (r *Reading) withBody(markup, headline string, source sdk.TextSource, tree Tree) *Reading {
	box := parseFragment(markup, tree.Arena)
	box.Attr = []html.Attribute{{Key: "itemprop", Val: "articleBody"}}
	parent, before := r.placeForBody()
	parent.InsertBefore(box, before)
	added := []*html.Node{box}
	if r.Story.HeadlineBlock < 0 && headline != "" {
		added = append(added, parseFragment("<h1>"+html.EscapeString(headline)+"</h1>", tree.Arena))
		parent.InsertBefore(added[1], box)
	}
	fuller := tree.Reread(box)
	fuller.Source = source
	if !r.isShorterThan(fuller.Story.Size()) {
		for _, n := range added {
			parent.RemoveChild(n)
		}
		return nil
	}
	return fuller
}

// placeForBody is where the shown text starts, so that the byline stays above it, or else the end of the story's box.
func (r *Reading) placeForBody() (parent, before *html.Node) {
	if len(r.Story.Body) > 0 && r.Story.FollowsHeadline() && !r.isUnrelatedBody() {
		holder := r.Doc.Elements[r.Doc.Blocks[r.Story.Body[0]].Holder].Node
		if holder.DataAtom == atom.P {
			return holder.Parent, holder
		}
		return holder, nil
	}
	if r.Story.HeadlineBlock >= 0 {
		for up := r.Doc.Blocks[r.Story.HeadlineBlock].Holder; up != 0; up = r.Doc.Elements[up].Parent {
			if tag := r.Doc.Tag(up); tag == atom.Article || tag == atom.Main {
				return r.Doc.Elements[up].Node, nil
			}
		}
	}
	return r.Doc.Document().FirstChild.LastChild, nil
}

// parseFragment gives a div that holds the markup.
func parseFragment(markup string, arena *htmltree.Arena) *html.Node {
	root := htmltree.Parse(markup, arena).FirstChild
	box := root.LastChild
	root.RemoveChild(box)
	box.DataAtom, box.Data, box.Attr = atom.Div, "div", nil
	return box
}

// asMarkup makes HTML of a text that may be HTML already, escaped HTML, or lines of plain text.
func asMarkup(text string) string {
	if textutil.ContainsAny(text, "&lt;p&gt;", "&lt;/p&gt;") {
		text = html.UnescapeString(text)
	}
	if textutil.ContainsAny(text, "</p>", "<p>", "</div>", "</li>") {
		return text
	}
	isInline := textutil.ContainsAny(text, "</", "<br")
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	for i, line := range lines {
		if !isInline {
			line = html.EscapeString(html.UnescapeString(line))
		}
		lines[i] = "<p>" + line + "</p>"
	}
	return strings.Join(lines, "")
}

// maxStreamedBoxes bounds how deep the boxes can nest once they are in place.
const maxStreamedBoxes = 200

// isStreamedBox is true of a box in which React sends a part of the page late, for a script to move it to the
// template element with the same number.
func isStreamedBox(n *html.Node) bool {
	isHidden := func(a html.Attribute) bool { return a.Key == "hidden" }
	return n.DataAtom == atom.Div && strings.Contains(outline.Attr(n, "id"), "S:") &&
		slices.ContainsFunc(n.Attr, isHidden)
}

// streamedBoxes lists the page's streamed boxes.
func (r *Reading) streamedBoxes() (boxes []*html.Node) {
	for i := range r.Doc.Elements {
		if e := &r.Doc.Elements[i]; e.Hints&hint.Hidden != 0 && len(boxes) < maxStreamedBoxes && isStreamedBox(e.Node) {
			boxes = append(boxes, e.Node)
		}
	}
	return boxes
}

// revealStreamed does what the page's scripts would: it shows each box, in the place of its template if it has one.
func revealStreamed(document *html.Node, boxes []*html.Node) {
	toBox := strings.NewReplacer("B:", "S:", "P:", "S:")
	templates := map[string]*html.Node{}
	for n := range document.Descendants() {
		if n.DataAtom == atom.Template {
			templates[toBox.Replace(outline.Attr(n, "id"))] = n
		}
	}
	for _, box := range boxes {
		place := templates[outline.Attr(box, "id")]
		box.Attr = nil
		if place == nil || slices.Contains(slices.Collect(place.Ancestors()), box) {
			continue
		}
		box.Parent.RemoveChild(box)
		place.Parent.InsertBefore(box, place)
	}
}

// bodyShareIn gives the share of the body's text that lies in some of the nodes.
func (r *Reading) bodyShareIn(nodes ...*html.Node) float64 {
	inside := make([]bool, len(r.Doc.Elements))
	for i := range r.Doc.Elements {
		e := &r.Doc.Elements[i]
		inside[i] = inside[e.Parent] || e.Node.DataAtom == atom.Div && slices.Contains(nodes, e.Node)
	}
	size := 0
	for _, i := range r.Story.Body {
		if b := &r.Doc.Blocks[i]; inside[b.Owner] {
			size += b.Size
		}
	}
	return float64(size) / float64(max(r.Story.Size(), 1))
}
