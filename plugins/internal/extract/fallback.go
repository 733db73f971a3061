package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/htmltree"
	"github.com/furrow/furrow/plugins/sdk"
)

// withFullText gives the page with the fullest text that the publisher offers for free. Such a text is put into the
// tree, which is then read again, so that every field treats it as it would a text that the page shows.
func (p *page) withFullText(arena *htmltree.Arena) *page {
	if p.chosen.body != nil {
		return p
	}
	if boxes := p.streamedBoxes(); len(boxes) > 0 && (!p.isPaid() || p.bodySize() < leastClaimedStory) {
		revealStreamed(p.document(), boxes)
		p = p.reread(nil)
		if p.bodyShareIn(boxes...) > 0.5 {
			p.source = sdk.TextFromHiddenHTML
		}
	}
	for _, fallback := range []func(*htmltree.Arena) *page{p.fromJSONLD, p.fromNoscript, p.fromScriptData} {
		fuller := fallback(arena)
		if fuller == nil || !p.isOutdoneBy(fuller.bodySize()) {
			continue
		}
		if p.isPaid() || fuller.withheld {
			p.withheld = true
			return p
		}
		return fuller
	}
	return p
}

// isOutdoneBy is true if a text of that size is clearly more than the page shows. A page's own text is the better
// kept, so a copy that merely adds the captions must not displace it.
func (p *page) isOutdoneBy(size int) bool {
	shown := p.bodySize()
	isClearlyMore := size > shown+max(shown/2, leastClaimedStory)
	return size >= leastStory && (isClearlyMore || p.isStrayBody() && shown < 2*maxNotice)
}

// isStrayBody is true if nothing ties the supposed body to the story, as when a shell has only its small print.
func (p *page) isStrayBody() bool {
	return len(p.body) == 0 || p.hintsAround(p.blocks[p.body[0]].owner, p.headlineBlock)&(hintFooter|hintDialog) != 0
}

func (p *page) document() *html.Node {
	return p.elements[0].node
}

// fromJSONLD reads the articleBody, or the entries of a live blog.
func (p *page) fromJSONLD(arena *htmltree.Arena) *page {
	markup := ""
	if p.meta.article != nil {
		var all strings.Builder
		for _, item := range append([]any{p.meta.article}, listOf(p.meta.article["liveBlogUpdate"])...) {
			entry, _ := item.(object)
			for _, body := range stringsIn(entry["articleBody"]) {
				if title, ok := entry["headline"].(string); ok && entry["liveBlogUpdate"] == nil && p.isDeclaredLive() {
					all.WriteString("<h2>" + html.EscapeString(tidy(title)) + "</h2>")
				}
				if p.isDeclaredLive() || p.isOutdoneBy(len(body)) {
					all.WriteString(asMarkup(body))
				}
			}
		}
		markup = all.String()
	}
	if !p.isOutdoneBy(len(markup)) || !p.mayBeStory() {
		return nil
	}
	return p.withBody(markup, p.meta.value(p.meta.article, "headline", "@value"), sdk.TextFromJSONLD, arena)
}

// fromNoscript shows the longest noscript element that has paragraphs, in its own place.
func (p *page) fromNoscript(arena *htmltree.Arena) *page {
	var best *noscript
	for i := range p.noscripts {
		n := &p.noscripts[i]
		if (best == nil || len(n.markup) > len(best.markup)) && containsAny(n.markup, "<p>", "<p ", "<br") {
			best = n
		}
	}
	if best == nil || !p.isOutdoneBy(len(best.markup)) {
		return nil
	}
	box := parseFragment(best.markup, arena)
	if parent := best.node.Parent; parent.DataAtom == atom.Head { // as a parser without scripts would
		parent.NextSibling.InsertBefore(box, parent.NextSibling.FirstChild)
	} else {
		parent.InsertBefore(box, best.node)
	}
	fuller := p.reread(nil)
	fuller.source = sdk.TextFromNoscript
	isPlea := fuller.bodySize() < maxNotice && strings.Contains(strings.ToLower(fuller.plainText()), "javascript")
	if isPlea || fuller.bodyShareIn(box) < 0.3 || !p.isOutdoneBy(fuller.bodySize()) {
		box.Parent.RemoveChild(box)
		return nil
	}
	return fuller
}

// withBody reads the page again with the markup as its body, under a headline if the page shows none.
func (p *page) withBody(markup, headline string, source sdk.TextSource, arena *htmltree.Arena) *page {
	box := parseFragment(markup, arena)
	box.Attr = []html.Attribute{{Key: "itemprop", Val: "articleBody"}}
	parent, before := p.placeForBody()
	parent.InsertBefore(box, before)
	added := []*html.Node{box}
	if p.headlineBlock < 0 && headline != "" {
		added = append(added, parseFragment("<h1>"+html.EscapeString(headline)+"</h1>", arena))
		parent.InsertBefore(added[1], box)
	}
	fuller := p.reread(box)
	fuller.source = source
	if !p.isOutdoneBy(fuller.bodySize()) {
		for _, n := range added {
			parent.RemoveChild(n)
		}
		return nil
	}
	return fuller
}

// placeForBody is where the shown text starts, so that the byline stays above it, or else the end of the story's box.
func (p *page) placeForBody() (parent, before *html.Node) {
	if len(p.body) > 0 && p.followsHeadline() && !p.isStrayBody() {
		holder := p.elements[p.blocks[p.body[0]].holder].node
		if holder.DataAtom == atom.P {
			return holder.Parent, holder
		}
		return holder, nil
	}
	if p.headlineBlock >= 0 {
		for up := p.blocks[p.headlineBlock].holder; up != 0; up = p.elements[up].parent {
			if tag := p.tag(up); tag == atom.Article || tag == atom.Main {
				return p.elements[up].node, nil
			}
		}
	}
	return p.document().FirstChild.LastChild, nil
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
	if containsAny(text, "&lt;p&gt;", "&lt;/p&gt;") {
		text = html.UnescapeString(text)
	}
	if containsAny(text, "</p>", "<p>", "</div>", "</li>") {
		return text
	}
	isInline := containsAny(text, "</", "<br")
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	for i, line := range lines {
		if !isInline {
			line = html.EscapeString(html.UnescapeString(line))
		}
		lines[i] = "<p>" + line + "</p>"
	}
	return strings.Join(lines, "")
}

// takeGraftedBody makes the body of the blocks in the box that was put into the tree, if there is one.
func (p *page) takeGraftedBody() bool {
	if p.graft == nil {
		return false
	}
	p.root = max(slices.IndexFunc(p.elements, func(e element) bool { return e.node == p.graft }), 0)
	if p.root > 0 {
		p.keepBlocks(len(p.blocks), []int{p.root}, func(int) bool { return true })
	}
	return true
}
