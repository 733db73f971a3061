package kind

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/sdk"
)

// controls counts the buttons and links, outside menus and footers, that show what a page is for.
type controls struct {
	// buy puts a thing in a basket, pitch asks for custom, and filter narrows a list.
	buy, pitch, filter int
}

func countControls(doc *outline.Outline) (c controls) {
	for i := range doc.Links {
		if l := &doc.Links[i]; l.Place == sdk.PlaceContent && l.Block >= 0 {
			c.add(doc.TextOf(doc.Elements[l.Element].Text))
		}
	}
	for i := range doc.Elements {
		if e := &doc.Elements[i]; e.Node.DataAtom == atom.Button || e.Node.DataAtom == atom.Label {
			c.add(doc.TextOf(e.Text))
		}
	}
	return c
}

func (c *controls) add(label string) {
	if len(label) > textutil.MaxControl {
		return
	}
	switch label = strings.ToLower(strings.TrimSpace(label)); {
	case textutil.ContainsAny(label, "add to cart", "add to basket", "add to bag", "in den warenkorb",
		"ajouter au panier",
		"al carrito", "a la cesta", "al carrello", "ao carrinho", "in winkelwagen", "do koszyka", "в корзину", "カートに"):
		c.buy++
	case textutil.HasAnyPrefix(label, "get started", "learn more", "contact us", "contact sales", "talk to ", "shop ",
		"apply now", "book a", "book now", "request ", "schedule ", "get in touch", "call ", "try ", "enroll",
		"mehr erfahren", "en savoir plus"),
		textutil.ContainsAny(label, "free trial", "a quote", "free quote", " demo", "for free"):
		c.pitch++
	case textutil.HasAnyPrefix(label, "sort by", "filter", "sortieren", "trier par", "ordenar por"):
		c.filter++
	}
}

// countPrices counts the lines that are little but a price.
func countPrices(doc *outline.Outline) (count int) {
	for i := range doc.Blocks {
		b := &doc.Blocks[i]
		if b.Size > textutil.MaxControl || b.Kind == outline.TableRow {
			continue
		}
		if text := doc.BlockText(i); strings.ContainsAny(text, "$€£¥₹") && strings.ContainsAny(text, "0123456789") {
			count++
		}
	}
	return count
}

// proseShape describes how the body's paragraphs hang together.
type proseShape struct {
	// longestRun measures the most paragraphs that one box holds. A sales page spreads its own over many.
	longestRun int
	// promotional counts the paragraphs in which a firm speaks of itself, and paragraphs all of them.
	promotional, paragraphs int
}

func readProseShape(doc *outline.Outline, story *body.Story) (s proseShape) {
	runs := map[int]int{}
	for _, i := range story.Body {
		b := &doc.Blocks[i]
		if b.Kind == outline.Heading || b.Size < 60 {
			continue
		}
		home := doc.ContainerOf(i)
		runs[home] += b.Size
		s.longestRun = max(s.longestRun, runs[home])
		s.paragraphs++
		if textutil.ContainsAny(doc.BlockText(i), " our ", "Our ") {
			s.promotional++
		}
	}
	return s
}
