package extract

import (
	"regexp"
	"slices"
	"strings"
)

var paywallNotice = regexp.MustCompile(`(?:subscribe|sign in|log in|register|subscription)\b.{0,40}\b(?:to (?:continue|keep) reading|to read (?:the (?:full|rest)|this|on))|` +
	`(?:continue|keep) reading\b.{0,30}\b(?:subscri|sign in|log in)|(?:article|story|content) is (?:only |exclusively )?(?:for|available to|reserved for) (?:\pL+ )?(?:subscribers|members)|` +
	`réservée? aux abonnés|nur für abonnenten|weiterlesen mit|exclusivo para suscriptores|riservato agli abbonati`)

// isPartial is true if the text stops short at a paywall.
func (p *page) isPartial() bool {
	size := p.bodySize()
	if size > 2*maxNotice {
		return false
	}
	last := p.body[len(p.body)-1]
	for i := max(last-1, 0); i < min(last+8, len(p.blocks)); i++ {
		if text := strings.ToLower(clip(p.blockText(i), 400)); containsAny(text, "read", "subscri", "member", "abonn", "weiterlesen", "suscri", "abbonat") && paywallNotice.MatchString(text) {
			return true
		}
	}
	free := p.meta.article["isAccessibleForFree"]
	locked := free == false || strings.EqualFold(p.meta.value(p.meta.article, "isAccessibleForFree", ""), "false") || p.meta.tag("article:content_tier") == "locked"
	end := p.blocks[last].text.to
	walled := slices.ContainsFunc(p.elements, func(e element) bool {
		return e.hints&hintPaywall != 0 && e.text.size() > 0 && e.text.from >= end && e.text.from < end+200
	})
	return size < maxNotice && (locked || walled)
}
