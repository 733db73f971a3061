package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/sdk"
)

// maxControl is the most bytes of a button's label or a price tag.
const maxControl = 40

// controls counts the buttons and links, outside menus and footers, that show what a page is for.
type controls struct {
	// buy puts a thing in a basket, pitch asks for custom, and filter narrows a list.
	buy, pitch, filter int
}

func (p *page) countControls() (c controls) {
	for i := range p.links {
		if l := &p.links[i]; l.place == sdk.PlaceContent && l.block >= 0 {
			c.add(p.textOf(p.elements[l.element].text))
		}
	}
	for i := range p.elements {
		if e := &p.elements[i]; e.node.DataAtom == atom.Button || e.node.DataAtom == atom.Label {
			c.add(p.textOf(e.text))
		}
	}
	return c
}

func (c *controls) add(label string) {
	if len(label) > maxControl {
		return
	}
	switch label = strings.ToLower(strings.TrimSpace(label)); {
	case containsAny(label, "add to cart", "add to basket", "add to bag", "in den warenkorb", "ajouter au panier",
		"al carrito", "a la cesta", "al carrello", "ao carrinho", "in winkelwagen", "do koszyka", "в корзину", "カートに"):
		c.buy++
	case hasAnyPrefix(label, "get started", "learn more", "contact us", "contact sales", "talk to ", "shop ",
		"apply now", "book a", "book now", "request ", "schedule ", "get in touch", "call ", "try ", "enroll",
		"mehr erfahren", "en savoir plus"),
		containsAny(label, "free trial", "a quote", "free quote", " demo", "for free"):
		c.pitch++
	case hasAnyPrefix(label, "sort by", "filter", "sortieren", "trier par", "ordenar por"):
		c.filter++
	}
}

// countPrices counts the lines that are little but a price.
func (p *page) countPrices() (count int) {
	for i := range p.blocks {
		b := &p.blocks[i]
		if b.size > maxControl || b.kind == tableRow {
			continue
		}
		if text := p.blockText(i); strings.ContainsAny(text, "$€£¥₹") && strings.ContainsAny(text, "0123456789") {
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

func (p *page) readProseShape() (s proseShape) {
	runs := map[int]int{}
	for _, i := range p.body {
		b := &p.blocks[i]
		if b.kind == heading || b.size < 60 {
			continue
		}
		home := p.homeOf(i)
		runs[home] += b.size
		s.longestRun = max(s.longestRun, runs[home])
		s.paragraphs++
		if containsAny(p.blockText(i), " our ", "Our ") {
			s.promotional++
		}
	}
	return s
}
