package htmltree

import "golang.org/x/net/html/atom"

// traits are what the HTML standard says about how an element nests.
type traits uint16

const (
	// A leaf is never open: it is void, or the parser reads its content.
	traitLeaf traits = 1 << iota
	// A special element is not closed by the end tag of an inline element around it.
	traitSpecial
	// A scope hides the elements around it from the tags inside it.
	traitScope
	traitEndsParagraph
	// traitHoldsItems marks an element in which a list item does not close the item around it.
	traitHoldsItems
	traitList
	traitHeading
	traitFormatting
	traitTablePart
	traitInHead
)

func traitsOf(tag atom.Atom) traits {
	const box = traitSpecial | traitEndsParagraph | traitHoldsItems
	switch tag {
	case atom.Div, atom.P, atom.Address:
		return traitSpecial | traitEndsParagraph
	case atom.Li, atom.Dl, atom.Dd, atom.Dt, atom.Article, atom.Section, atom.Main, atom.Header, atom.Footer,
		atom.Nav, atom.Aside, atom.Figure, atom.Figcaption, atom.Blockquote, atom.Pre, atom.Center, atom.Hgroup,
		atom.Form, atom.Fieldset, atom.Details, atom.Summary, atom.Dialog, atom.Menu, atom.Dir, atom.Search:
		return box
	case atom.Ul, atom.Ol:
		return box | traitList
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return box | traitHeading
	case atom.Table:
		return box | traitScope
	case atom.Td, atom.Th, atom.Caption:
		return traitSpecial | traitScope | traitTablePart
	case atom.Tr, atom.Tbody, atom.Thead, atom.Tfoot, atom.Colgroup:
		return traitSpecial | traitTablePart
	case atom.Html, atom.Body, atom.Object, atom.Marquee, atom.Template:
		return traitSpecial | traitScope
	case atom.Button, atom.Select:
		return traitSpecial | traitHoldsItems
	case atom.A, atom.B, atom.I, atom.U, atom.S, atom.Em, atom.Strong, atom.Font,
		atom.Small, atom.Big, atom.Code, atom.Tt, atom.Strike, atom.Nobr:
		return traitFormatting
	case atom.Meta, atom.Link, atom.Base, atom.Title, atom.Script, atom.Style, atom.Noscript, atom.Noframes:
		return traitLeaf | traitInHead
	case atom.Hr, atom.Xmp:
		return traitLeaf | traitEndsParagraph
	case atom.Br, atom.Img, atom.Input, atom.Source, atom.Area, atom.Col, atom.Embed, atom.Param, atom.Track,
		atom.Wbr, atom.Frame, atom.Basefont, atom.Bgsound, atom.Svg, atom.Iframe, atom.Textarea, atom.Noembed:
		return traitLeaf
	}
	return 0
}

// IsBlock is true of the elements that start a new line of text.
func IsBlock(tag atom.Atom) bool {
	switch tag {
	case atom.Div, atom.P, atom.Li, atom.Ul, atom.Ol, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Article, atom.Section, atom.Main, atom.Header, atom.Footer, atom.Nav, atom.Aside, atom.Body, atom.Html,
		atom.Figure, atom.Figcaption, atom.Blockquote, atom.Pre, atom.Address, atom.Center, atom.Hr, atom.Hgroup,
		atom.Table, atom.Caption, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th, atom.Dl, atom.Dt,
		atom.Dd, atom.Form, atom.Fieldset, atom.Legend, atom.Details, atom.Summary, atom.Dialog, atom.Menu:
		return true
	}
	return false
}
