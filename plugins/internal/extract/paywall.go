package extract

import (
	"regexp"
	"slices"
	"strings"
)

var paywallNotice = regexp.MustCompile(`(?:subscribe|sign in|log in|register|subscription)\b.{0,40}\b` +
	`(?:to (?:continue|keep) reading|to read (?:the (?:full|rest)|this|on))|` +
	`(?:continue|keep) reading\b.{0,30}\b(?:subscri|sign in|log in)|` +
	`(?:article|story|content) is (?:only |exclusively )?` +
	`(?:for|available to|reserved for) (?:\pL+ )?(?:subscribers|members)|` +
	`to (?:continue reading|(?:read|view) the (?:full|rest of th\pL+) (?:story|article))` +
	`\b.{0,20}\b(?:subscribe|sign in|log in|register)|` +
	`réservée? aux abonnés|nur für abonnenten|weiterlesen mit|exclusivo para suscriptores|riservato agli abbonati`)

// isPartial is true if the text stops short at a paywall.
func (p *page) isPartial() bool {
	size := p.bodySize()
	return p.withheld || size <= 2*maxNotice && p.endsInPaywallNotice() || size < maxNotice && p.isPaid()
}

// isPaid is true if the page marks its story as paid, in any way.
func (p *page) isPaid() bool {
	return p.withheld || p.isDeclaredPaid() || p.endsInPaywallNotice() || p.endsInPaywallBox()
}

func (p *page) isDeclaredPaid() bool {
	isLocked := func(item any) bool {
		o, _ := item.(object)
		free := o["isAccessibleForFree"]
		word, _ := free.(string)
		return free == false || strings.EqualFold(word, "false")
	}
	m := p.meta
	return isLocked(m.article) || isLocked(m.webPage) || slices.ContainsFunc(listOf(m.article["hasPart"]), isLocked) ||
		m.tag("article:content_tier") == "locked" || strings.EqualFold(m.tag("isaccessibleforfree"), "false")
}

func (p *page) endsInPaywallNotice() bool {
	last := p.headlineBlock
	if len(p.body) > 0 {
		last = p.body[len(p.body)-1]
	}
	for i := max(last-1, 0); i < min(last+8, len(p.blocks)); i++ {
		if isPaywallNotice(p.blockText(i)) {
			return true
		}
	}
	return false
}

func isPaywallNotice(line string) bool {
	line = strings.ToLower(clip(line, 400))
	if !containsAny(line, "read", "subscri", "member", "abonn", "weiterlesen", "suscri", "abbonat") {
		return false
	}
	// The pattern is slow, and each of its wordings has one of these.
	mayMatch := containsAny(line, "continue reading", "keep reading", "to read ", "to view the ",
		"article is ", "story is ", "content is ", "abonn", "weiterlesen", "suscri", "abbonat")
	return mayMatch && paywallNotice.MatchString(line)
}

// cutAtPaywallNotice ends the body at a notice that is written into it, with the offer below.
func (p *page) cutAtPaywallNotice() {
	below := 0
	for n := len(p.body) - 1; n > 0 && below < maxNotice; n-- {
		b, text := &p.blocks[p.body[n]], p.blockText(p.body[n])
		if b.size < maxCredit && !b.quoted && !strings.ContainsAny(text, `"“«„`) && isPaywallNotice(text) {
			p.body, p.withheld = p.body[:n], true
			return
		}
		below += b.size
	}
}

func (p *page) endsInPaywallBox() bool {
	if len(p.body) == 0 {
		return false
	}
	end := p.blocks[p.body[len(p.body)-1]].text.to
	return slices.ContainsFunc(p.elements, func(e element) bool {
		return e.hints&hintPaywall != 0 && e.text.size() > 0 && e.text.from >= end && e.text.from < end+200
	})
}

// markLocked takes the hidden boxes of a paid story out of the running for its body.
func (p *page) markLocked() {
	paid := p.isDeclaredPaid()
	for i := 1; i < len(p.elements); i++ {
		e := &p.elements[i]
		around := p.elements[e.parent].hints
		isHidden := e.hints&hintHidden != 0 && (paid || (e.hints|around)&hintPaywall != 0)
		if around&hintLocked != 0 || isHidden && !e.blocks.contains(p.headlineBlock) {
			e.hints |= hintLocked
		}
	}
}
