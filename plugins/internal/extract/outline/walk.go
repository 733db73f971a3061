package outline

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/internal/htmltree"
	"github.com/furrow/furrow/plugins/sdk"
)

// CellSeparator stands between the cells of a table row.
const CellSeparator = " | "

// CellMarks are its characters, for trimming.
const CellMarks = " |"

// maxBaseBytes bounds the base URL, which every link in the Markdown repeats.
const maxBaseBytes = 2048

// walker builds an outline in one pass over the tree.
type walker struct {
	*Outline
	buffer []byte
	// open is the block being filled. It has no text while open.size is 0.
	open Block
	// lastOwner is the element of the open block's latest text.
	lastOwner int
	// spaced is true if white space has followed the latest text.
	spaced bool
	// cellsEnded counts the table cells that have ended since the latest text.
	cellsEnded int
	classHints *hint.Cache
}

// inherited is what an element takes over from those around it.
type inherited struct {
	element, holder int
	kind            BlockKind
	place           sdk.Place
	// link is the index of the enclosing link, or -1.
	link int
	// path is the hash of the tag names from the root.
	path                     uint32
	quoted, inRow, inArticle bool
	// script is Sup or Sub inside such an element.
	script atom.Atom
}

// Walk makes the outline of a page's tree. It lasts until the memory is reset.
func Walk(document *html.Node, url string, m *Memory) *Outline {
	o := &Outline{
		URL:      url,
		Elements: append(m.elements, Element{Node: document}),
		Blocks:   m.blocks,
		Links:    m.links,
		Metas:    m.metas,
		Scripts:  m.scripts,
		Images:   m.images,
		Paths:    m.paths,
	}
	w := &walker{Outline: o, buffer: m.text, classHints: m.Hints}
	w.children(document, inherited{place: sdk.PlaceContent, link: -1})
	w.endBlock()
	w.Text = string(w.buffer)
	w.Elements[0].Text.To, w.Elements[0].Blocks.To, w.Elements[0].Links.To = len(w.Text), len(w.Blocks), len(w.Links)
	m.elements, m.blocks, m.links, m.text = w.Elements, w.Blocks, w.Links, w.buffer
	m.metas, m.scripts, m.images = w.Metas, w.Scripts, w.Images
	w.Location, _ = w.Locate(url)
	return o
}

func (w *walker) children(n *html.Node, in inherited) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		switch {
		case child.Type == html.TextNode:
			w.addText(w.asShown(child.Data, &in), &in)
		case child.Type == html.ElementNode && !w.takeWhole(child, &in):
			w.visit(child, in)
		}
	}
}

// takeWhole deals with the elements that show no text of their own, and reports whether n is one.
func (w *walker) takeWhole(n *html.Node, in *inherited) bool {
	content := ""
	if n.FirstChild != nil {
		content = n.FirstChild.Data
	}
	switch n.DataAtom {
	case atom.Br:
		if in.inRow || in.kind == Heading {
			w.space()
		} else {
			w.endBlock()
		}
	case atom.Meta:
		w.Metas = append(w.Metas, n)
	case atom.Title:
		w.Title = cmp.Or(w.Title, textutil.Tidy(textutil.Clip(content, textutil.MaxValue)))
	case atom.Base:
		if href := strings.TrimSpace(Attr(n, "href")); w.Base == "" && len(href) <= maxBaseBytes {
			w.Base = href
		}
	case atom.Link:
		w.readLinkElement(n, in)
	case atom.Script:
		if strings.Contains(Attr(n, "type"), "ld+json") {
			w.JSONLD = append(w.JSONLD, content)
		} else {
			w.Scripts = append(w.Scripts, content)
		}
	case atom.Noscript:
		w.Noscripts = append(w.Noscripts, Noscript{content, in.element, len(w.buffer), n})
	case atom.Frame, atom.Iframe:
		if src := Attr(n, "src"); src != "" {
			w.Links = append(w.Links, Link{
				Href:    src,
				Label:   Attr(n, "title"),
				Element: in.element,
				Block:   -1,
				At:      len(w.buffer),
				Place:   sdk.PlaceFrame,
			})
		}
	case atom.Style, atom.Svg, atom.Template, atom.Select, atom.Textarea, atom.Input, atom.Source, atom.Noframes,
		atom.Video, atom.Audio, atom.Canvas, atom.Object, atom.Rt, atom.Rp:
	case atom.Del, atom.S, atom.Strike, atom.Span:
		return isStruckOut(n)
	default:
		return false
	}
	return true
}

func (w *walker) readLinkElement(n *html.Node, in *inherited) {
	found := Link{Href: Attr(n, "href"), Label: Attr(n, "title"), Element: in.element, At: len(w.buffer), Block: -1}
	switch rel := strings.ToLower(Attr(n, "rel")); {
	case rel == "canonical":
		w.Canonical = cmp.Or(w.Canonical, found.Href)
	case rel == "next":
		found.Place, found.Label, found.Rel = sdk.PlaceContent, "Next", rel
	case rel == "prev":
		w.Previous = found.Href
	case strings.Contains(rel, "alternate") && isFeedType(Attr(n, "type")):
		found.Place = sdk.PlaceFeed
	case strings.Contains(rel, "alternate") && Attr(n, "hreflang") != "": // a translation
		found.Place, found.Label = sdk.PlaceContent, ""
	}
	if found.Place != 0 && found.Href != "" {
		w.Links = append(w.Links, found)
	}
}

func isFeedType(mediaType string) bool {
	return textutil.ContainsAny(strings.ToLower(mediaType), "rss", "atom", "rdf", "feed+json")
}

func (w *walker) visit(n *html.Node, in inherited) {
	tag := n.DataAtom
	breaks := htmltree.IsBlock(tag) && !in.inRow
	if breaks {
		w.endBlock()
	}
	index := len(w.Elements)
	e := Element{Node: n, Parent: in.element, Depth: w.Elements[in.element].Depth + 1}
	e.Class, e.Hints = w.readHints(n)
	in.path = extendPath(in.path, n.Data)
	w.Paths.add(extendPath(in.path, ClassToken(e.Class)))
	e.Text.From, e.Blocks.From, e.Links.From = len(w.buffer), len(w.Blocks), len(w.Links)
	w.Elements = append(w.Elements, e)
	in.element = index
	if breaks {
		in.holder = index
	} else if htmltree.IsBlock(tag) {
		w.space()
	}
	w.enter(n, e.Hints, &in)
	w.children(n, in)
	if breaks {
		w.endBlock()
	} else if htmltree.IsBlock(tag) {
		w.space()
	}
	closed := &w.Elements[index]
	closed.Text.To, closed.Blocks.To, closed.Links.To = len(w.buffer), len(w.Blocks), len(w.Links)
	if e.Hints&(hint.Hidden|hint.ForScreenReaders) != 0 && !breaks {
		w.addUnseen(closed.Text, e.Hints)
	}
}

// enter works out what an element passes on to its children, and notes the element if it is of interest.
func (w *walker) enter(n *html.Node, h hint.Set, in *inherited) {
	switch tag := n.DataAtom; tag {
	case atom.Html:
		w.Lang = cmp.Or(Attr(n, "lang"), Attr(n, "xml:lang"))
	case atom.Body:
		w.BodyClass = Attr(n, "class")
	case atom.A, atom.Area:
		if href := Attr(n, "href"); href != "" {
			in.link = len(w.Links)
			w.Links = append(w.Links, Link{
				Href:    href,
				Label:   cmp.Or(Attr(n, "aria-label"), Attr(n, "title"), Attr(n, "alt")),
				Element: in.element,
				Block:   len(w.Blocks),
				At:      len(w.buffer),
				Place:   in.place,
				Rel:     strings.ToLower(Attr(n, "rel")),
			})
		}
	case atom.Img:
		if w.Images = append(w.Images, in.element); in.link >= 0 {
			w.Links[in.link].Label = cmp.Or(w.Links[in.link].Label, Attr(n, "alt"))
		}
	case atom.Time:
		w.Times = append(w.Times, in.element)
	case atom.Article, atom.Main:
		in.inArticle, in.place = true, sdk.PlaceContent
	case atom.Sup, atom.Sub:
		in.script = tag
	case atom.Blockquote:
		in.quoted = true
	case atom.Td, atom.Th:
		if in.inRow && w.Elements[in.element].Parent != in.element-1 { // any cell but the first
			w.cellsEnded++
		}
	case atom.Tr:
		if !in.inRow && isDataRow(n) {
			in.inRow, in.kind = true, TableRow
		}
	case atom.Li, atom.Dd, atom.Dt, atom.Pre, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if !in.inRow {
			in.kind = kindOf(tag)
		}
	}
	if h&hint.Raised != 0 {
		in.script = atom.Sup
	}
	switch {
	case h&hint.Navigation != 0, n.DataAtom == atom.Header && !in.inArticle:
		in.place = sdk.PlaceNavigation
	case h&hint.Footer != 0 && !in.inArticle:
		in.place = sdk.PlaceFooter
	case h&hint.Aside != 0 && in.place == sdk.PlaceContent:
		in.place = sdk.PlaceAside
	}
}

func kindOf(tag atom.Atom) BlockKind {
	switch {
	case tag == atom.Pre:
		return Preformatted
	case HeadingLevel(tag) > 0:
		return Heading
	}
	return ListItem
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

// maxClassBytes bounds the class that is kept, since it is compared for each container inside the element.
const maxClassBytes = 500

func (w *walker) readHints(n *html.Node) (class string, h hint.Set) {
	switch n.DataAtom {
	case atom.Html, atom.Body:
		return "", 0 // their classes describe the whole page
	case atom.Nav, atom.Menu:
		h = hint.Navigation
	case atom.Aside:
		h = hint.Aside
	case atom.Footer:
		h = hint.Footer
	case atom.Header, atom.Hgroup:
		h = hint.Head
	case atom.Figcaption:
		h = hint.Caption
	case atom.Dialog:
		h = hint.Clutter | hint.Dialog
	case atom.Button, atom.Label, atom.Form:
		h = hint.Clutter
	case atom.Time:
		h = hint.Date
	case atom.Address:
		h = hint.Byline
	}
	for _, a := range n.Attr {
		switch a.Key {
		case "class":
			class = a.Val[:min(len(a.Val), maxClassBytes)]
			h |= w.classHints.InNames(a.Val)
		case "id":
			isMadeOfText := HeadingLevel(n.DataAtom) > 0 || strings.Count(a.Val, "-") >= 4
			if !isMadeOfText {
				h |= w.classHints.InNames(a.Val)
			}
		case "itemprop", "role", "data-testid", "data-component":
			h |= w.classHints.InNames(a.Val)
		case "itemtype":
			w.ItemTypes = append(w.ItemTypes, a.Val[strings.LastIndexByte(a.Val, '/')+1:])
		case "rel":
			h |= hint.InWord(a.Val) & hint.Byline
		case "hidden":
			h |= hint.Hidden
		case "style":
			h |= hint.InStyle(a.Val)
		}
	}
	return class, h
}
