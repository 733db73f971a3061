package extract

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/sdk"
)

const (
	// A story has at least leastStory letters, or leastClaimedStory if its markup says that it is one.
	leastStory        = 170
	leastClaimedStory = 80
	// maxNotice is the most text that an error page or a wall is expected to have.
	maxNotice = 1500
)

// noticeTitle matches the whole titles of error pages, robot checks and walls, and of a site's own small print.
var noticeTitle = regexp.MustCompile(`(?i)^[^\pL\d]*(?:(?:oops|sorry|error|fehler|erreur|40[0-4]|410|50[0-4])[^\pL\d]*)*(?:` +
	`(?:(?:the|this|that) )?(?:page|article|story|file|content|nothing|site)? ?(?:you .{0,30})?(?:was |is |could |can)?(?:not|n.t|no longer) (?:be )?(?:found|available|exist)|` +
	`(?:page |service |temporarily )+unavailable|nothing (?:found|here)|we (?:couldn.t|could not|can.t|cannot) find .{0,40}|.{0,20}page (?:doesn.t|does not) exist|` +
	`access denied|forbidden|internal server error|bad gateway|something went wrong|an error (?:has )?occurred|(?:down for|under) maintenance|` +
	`just a moment|attention required|are you a (?:robot|human)|verify you are (?:a )?human|checking your browser.*|` +
	`before you continue.*|we (?:value|care about|respect) your privacy|your privacy(?: choices| matters)?|(?:we|this (?:web)?site) uses? cookies|cookies?(?: consent| settings| preferences| notice| policy)?|` +
	`privacy (?:policy|notice|settings)|terms (?:of (?:use|service)|(?:and|&) conditions)|log ?in|sign in|about us|contact us|` +
	`seite nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada|pagina non trovata|pagina niet gevonden|)[^\pL\d]*$`)

var paywallNotice = regexp.MustCompile(`(?:subscribe|sign in|log in|register|subscription)\b.{0,40}\b(?:to (?:continue|keep) reading|to read (?:the (?:full|rest)|this|on))|` +
	`(?:continue|keep) reading\b.{0,30}\b(?:subscri|sign in|log in)|(?:article|story|content) is (?:only |exclusively )?(?:for|available to|reserved for) (?:\pL+ )?(?:subscribers|members)|` +
	`réservée? aux abonnés|nur für abonnenten|weiterlesen mit|exclusivo para suscriptores|riservato agli abbonati`)

func (p *page) bodySize() (size int) {
	for _, i := range p.body {
		size += p.blocks[i].size
	}
	return size
}

func (p *page) kind() sdk.PageKind {
	size := p.bodySize()
	if p.chosen.body != nil && size > 0 {
		return sdk.KindArticle
	}
	claimed := p.meta.claimsArticle() || p.isMarkedAsStory() || p.isHeadedAsStory()
	least := leastStory
	if claimed {
		least = leastClaimedStory
	}
	teasers, teaserSize := p.teasersInContent()
	switch {
	case p.isNotice(size):
		return sdk.KindOther
	case size < least && teasers >= 2:
		return sdk.KindListing
	case size < least:
		return sdk.KindOther
	case !claimed && teasers >= 4 && (size < 2*teaserSize && size < 1200 || p.bodyIsTeasers()):
		return sdk.KindListing
	}
	return sdk.KindArticle
}

// isMarkedAsStory is true if one article element holds both the headline and the body.
func (p *page) isMarkedAsStory() bool {
	for up := p.root; up != 0; up = p.elements[up].parent {
		if p.tag(up) == atom.Article && p.elements[up].blocks.contains(p.headlineBlock) {
			return p.blocks[p.headlineBlock].linked == 0
		}
	}
	return false
}

// isHeadedAsStory is true if the body follows hard on a headline that is too long for a section's name,
// and has a byline or a date there, or else is offered for sharing as an article.
func (p *page) isHeadedAsStory() bool {
	if p.headlineBlock < 0 || len(p.body) == 0 || p.blocks[p.headlineBlock].linked > 0 || p.body[0] > p.headlineBlock+leadReach || len(wordsOf(p.headline)) < maxLabelWords {
		return false
	}
	isCredited := false
	for i := p.headlineBlock + 1; i < p.body[0]; i++ {
		if p.blocks[i].kind == heading && p.blocks[i].linked > 0 {
			return false // the first of a list of teasers
		}
		isCredited = isCredited || p.isCredit(i)
	}
	return isCredited || strings.EqualFold(p.meta.tag("og:type"), "article") && p.headlineBlock < p.body[0] && !p.bodyIsTeasers()
}

// teasersInContent counts and measures the lines of the main content that announce other pages.
func (p *page) teasersInContent() (count, size int) {
	last := -1
	for _, l := range p.links {
		if l.place != sdk.PlaceContent || l.block <= last || l.block >= len(p.blocks) || l.block < p.headlineBlock {
			continue
		}
		last = l.block
		switch b := &p.blocks[l.block]; {
		case b.linkShare() < 0.7:
		case b.size >= 20 || b.kind == heading:
			count, size = count+1, size+b.size
		case l.block > 0 && isMute(p.blockText(l.block)):
			count, size = count+1, size+p.blocks[l.block-1].size
		}
	}
	return count, size
}

// bodyIsTeasers is true if the supposed body keeps being broken by linked headings, as a blog's front page is.
func (p *page) bodyIsTeasers() bool {
	titles := 0
	for i := max(p.body[0]-1, 0); i <= min(p.body[len(p.body)-1]+1, len(p.blocks)-1); i++ {
		if b := &p.blocks[i]; b.linkShare() > 0.9 && (b.kind == heading || isMute(p.blockText(i))) {
			titles++
		}
	}
	return titles >= 3 && titles*4 >= len(p.body)
}

// isNotice is true of a page that answers in place of the one that was asked for.
func (p *page) isNotice(size int) bool {
	isTitle := func(title string) bool {
		return len(title) < 100 && len(wordsOf(title)) > 0 && noticeTitle.MatchString(title)
	}
	if p.meta.article == nil && isTitle(p.headline) || size < maxNotice && isTitle(p.withoutSiteName(p.title)) {
		return true
	}
	if size == 0 || size > maxNotice {
		return false
	}
	// A story about cookies or errors speaks of them in the third person.
	text := strings.ToLower(p.plainText())
	opening := text[:min(len(text), 300)]
	return containsAny(opening, "we use cookies", "site uses cookies", "we and our partners", "wir verwenden cookies", "wir und unsere partner",
		"nous utilisons des cookies", "utilizamos cookies", "page you requested", "page you are looking for", "page you were looking for",
		"page you're looking for", "page you’re looking for", "enable javascript", "your browser before")
}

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

// needsJavaScript is true of a page with scripts and next to no content.
func (p *page) needsJavaScript() bool {
	if teasers, _ := p.teasersInContent(); p.scripts == 0 || teasers >= 2 || p.bodySize() >= leastStory {
		return false
	}
	asks := slices.ContainsFunc(append(p.noscripts, noscript{markup: clip(p.text, 500)}), func(n noscript) bool { return strings.Contains(strings.ToLower(n.markup), "javascript") })
	emptyMount := slices.ContainsFunc(p.elements, func(e element) bool {
		isMount := slices.Contains([]string{"root", "app", "__next", "__nuxt", "___gatsby", "main", "content"}, attr(e.node, "id"))
		return e.text.size() < 30 && (isMount || e.node.Data == "app-root" || e.node.DataAtom == atom.Main || e.node.DataAtom == atom.Article)
	})
	return asks || emptyMount || len(p.text) < 30 && len(p.links) == 0
}
