package extract

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/htmltree"
	"github.com/furrow/furrow/plugins/sdk"
)

// cellSeparator stands between the cells of a table row.
const cellSeparator = " | "

// cellMarks are its characters, for trimming.
const cellMarks = " |"

// maxBaseBytes bounds the base address, which every link in the Markdown repeats.
const maxBaseBytes = 2048

// walker builds an outline in one pass over the tree.
type walker struct {
	*outline
	buffer []byte
	// open is the block being filled. It has no text while open.size is 0.
	open block
	// lastOwner is the element of the open block's latest text.
	lastOwner int
	// spaced is true if white space has followed the latest text.
	spaced bool
	// cellsEnded counts the table cells that have ended since the latest text.
	cellsEnded int
	classHints map[uint64]hints
	jsonLDCost int
}

// setting is what an element inherits from those around it.
type setting struct {
	element, holder int
	kind            blockKind
	place           sdk.Place
	// link is the index of the enclosing link, or -1.
	link int
	// path is the hash of the tag names from the root.
	path                     uint32
	quoted, inRow, inArticle bool
}

func walk(document *html.Node, m *memory) *outline {
	o := &outline{
		elements: append(m.elements, element{node: document}),
		blocks:   m.blocks,
		links:    m.links,
		metas:    m.metas,
		scripts:  m.scripts,
		images:   m.images,
		paths:    m.paths,
	}
	w := &walker{outline: o, buffer: m.text, classHints: m.classes}
	w.children(document, setting{place: sdk.PlaceContent, link: -1})
	w.endBlock()
	w.text = string(w.buffer)
	w.elements[0].text.to, w.elements[0].blocks.to, w.elements[0].links.to = len(w.text), len(w.blocks), len(w.links)
	m.elements, m.blocks, m.links, m.text = w.elements, w.blocks, w.links, w.buffer
	m.metas, m.scripts, m.images = w.metas, w.scripts, w.images
	return w.outline
}

func (w *walker) children(n *html.Node, in setting) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		switch {
		case child.Type == html.TextNode:
			w.addText(child.Data, &in)
		case child.Type == html.ElementNode && !w.takeWhole(child, &in):
			w.visit(child, in)
		}
	}
}

// takeWhole deals with the elements that show no text of their own, and reports whether n is one.
func (w *walker) takeWhole(n *html.Node, in *setting) bool {
	content := ""
	if n.FirstChild != nil {
		content = n.FirstChild.Data
	}
	switch n.DataAtom {
	case atom.Br:
		if in.inRow || in.kind == heading {
			w.space()
		} else {
			w.endBlock()
		}
	case atom.Meta:
		w.metas = append(w.metas, n)
	case atom.Title:
		w.title = cmp.Or(w.title, tidy(clip(content, maxValueBytes)))
	case atom.Base:
		if href := strings.TrimSpace(attr(n, "href")); w.base == "" && len(href) <= maxBaseBytes {
			w.base = href
		}
	case atom.Link:
		w.readLinkElement(n, in)
	case atom.Script:
		if isJSONLD(n) {
			w.addJSONLD(content)
		} else {
			w.scripts = append(w.scripts, content)
		}
	case atom.Noscript:
		w.noscripts = append(w.noscripts, noscript{content, in.element, len(w.buffer), n})
	case atom.Frame, atom.Iframe:
		if src := attr(n, "src"); src != "" {
			w.links = append(w.links, link{
				href:    src,
				label:   attr(n, "title"),
				element: in.element,
				block:   -1,
				at:      len(w.buffer),
				place:   sdk.PlaceFrame,
			})
		}
	case atom.Style, atom.Svg, atom.Template, atom.Select, atom.Textarea, atom.Input, atom.Source, atom.Noframes,
		atom.Video, atom.Audio, atom.Canvas, atom.Object, atom.Rt, atom.Rp:
	default:
		return false
	}
	return true
}

func (w *walker) addJSONLD(script string) {
	cost := w.jsonLDCost + jsonCost(script)
	if cost <= maxJSONCost {
		w.jsonLD, w.jsonLDCost = append(w.jsonLD, script), cost
	}
}

func (w *walker) readLinkElement(n *html.Node, in *setting) {
	found := link{href: attr(n, "href"), label: attr(n, "title"), element: in.element, at: len(w.buffer), block: -1}
	switch rel := strings.ToLower(attr(n, "rel")); {
	case rel == "canonical":
		w.canonical = cmp.Or(w.canonical, found.href)
	case rel == "next":
		found.place, found.label, found.rel = sdk.PlaceContent, "Next", rel
	case rel == "prev":
		w.previous = found.href
	case strings.Contains(rel, "alternate") && isFeedType(attr(n, "type")):
		found.place = sdk.PlaceFeed
	}
	if found.place != 0 && found.href != "" {
		w.links = append(w.links, found)
	}
}

func isFeedType(mediaType string) bool {
	return containsAny(strings.ToLower(mediaType), "rss", "atom", "rdf", "feed+json")
}

func (w *walker) visit(n *html.Node, in setting) {
	tag := n.DataAtom
	breaks := htmltree.IsBlock(tag) && !in.inRow
	if breaks {
		w.endBlock()
	}
	index := len(w.elements)
	e := element{node: n, parent: in.element, depth: w.elements[in.element].depth + 1}
	e.class, e.hints = w.readHints(n)
	in.path = extendPath(in.path, n.Data)
	w.paths.add(extendPath(in.path, classToken(e.class)))
	e.text.from, e.blocks.from, e.links.from = len(w.buffer), len(w.blocks), len(w.links)
	w.elements = append(w.elements, e)
	in.element = index
	if breaks {
		in.holder = index
	} else if htmltree.IsBlock(tag) {
		w.space()
	}
	w.enter(n, e.hints, &in)
	w.children(n, in)
	if breaks {
		w.endBlock()
	} else if htmltree.IsBlock(tag) {
		w.space()
	}
	closed := &w.elements[index]
	closed.text.to, closed.blocks.to, closed.links.to = len(w.buffer), len(w.blocks), len(w.links)
}

// enter works out what an element passes on to its children, and notes the element if it is of interest.
func (w *walker) enter(n *html.Node, h hints, in *setting) {
	switch tag := n.DataAtom; tag {
	case atom.Html:
		w.lang = cmp.Or(attr(n, "lang"), attr(n, "xml:lang"))
	case atom.Body:
		w.bodyClass = attr(n, "class")
	case atom.A, atom.Area:
		if href := attr(n, "href"); href != "" {
			in.link = len(w.links)
			w.links = append(w.links, link{
				href:    href,
				label:   cmp.Or(attr(n, "aria-label"), attr(n, "title"), attr(n, "alt")),
				element: in.element,
				block:   len(w.blocks),
				at:      len(w.buffer),
				place:   in.place,
				rel:     strings.ToLower(attr(n, "rel")),
			})
		}
	case atom.Img:
		if w.images = append(w.images, in.element); in.link >= 0 {
			w.links[in.link].label = cmp.Or(w.links[in.link].label, attr(n, "alt"))
		}
	case atom.Time:
		w.times = append(w.times, in.element)
	case atom.Article, atom.Main:
		in.inArticle, in.place = true, sdk.PlaceContent
	case atom.Blockquote:
		in.quoted = true
	case atom.Td, atom.Th:
		if in.inRow && w.elements[in.element].parent != in.element-1 { // any cell but the first
			w.cellsEnded++
		}
	case atom.Tr:
		if !in.inRow && isDataRow(n) {
			in.inRow, in.kind = true, tableRow
		}
	case atom.Li, atom.Dd, atom.Dt, atom.Pre, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if !in.inRow {
			in.kind = kindOf(tag)
		}
	}
	switch {
	case h&hintNavigation != 0, n.DataAtom == atom.Header && !in.inArticle:
		in.place = sdk.PlaceNavigation
	case h&hintFooter != 0 && !in.inArticle:
		in.place = sdk.PlaceFooter
	case h&hintAside != 0 && in.place == sdk.PlaceContent:
		in.place = sdk.PlaceAside
	}
}

func kindOf(tag atom.Atom) blockKind {
	switch {
	case tag == atom.Pre:
		return preformatted
	case headingLevel(tag) > 0:
		return heading
	}
	return listItem
}

// isDataRow tells a row of figures from a table that lays out a page, whose cells hold much more.
func isDataRow(row *html.Node) bool {
	cells := 0
	for cell := range row.ChildNodes() {
		if cell.Type != html.ElementNode {
			continue
		}
		cells++
		nodes, size, breaks := 0, 0, 0
		for n := range cell.Descendants() {
			if n.Type == html.TextNode {
				size += len(strings.TrimSpace(n.Data))
			} else if n.DataAtom == atom.P || n.DataAtom == atom.Br || n.DataAtom == atom.Li {
				breaks++
			}
			if nodes++; nodes > 40 || size > 250 || breaks > 3 || n.DataAtom == atom.Table || n.DataAtom == atom.H1 {
				return false
			}
		}
	}
	return cells > 1
}

func isJSONLD(script *html.Node) bool {
	return strings.Contains(attr(script, "type"), "ld+json")
}
