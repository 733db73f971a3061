package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

const (
	// leadReach is how many blocks above the first paragraph a story's title may stand.
	leadReach = 6
	// maxLabelWords is the most that the name of a site or a section is expected to have.
	maxLabelWords = 5
)

// takeLeadTitle is for hand-built sites, whose title and h1 often name the site or the section on every page.
// It makes the headline of the line that stands out above the first paragraph, and reports whether it did.
func (p *page) takeLeadTitle() bool {
	if p.chosen.headline != "" || p.meta.article != nil || len(p.body) == 0 {
		return false
	}
	if p.headlineBlock >= 0 && p.meta.tag("og:type") == "article" && tidy(p.headline) == p.meta.tag("og:title") {
		return false
	}
	opening := p.body[max(slices.IndexFunc(p.body, func(i int) bool { return p.blocks[i].size > 100 }), 0)]
	lead := p.leadTitle(opening)
	if lead < 0 || !p.displaces(lead, opening) {
		return false
	}
	p.headlineBlock, p.headline = lead, p.blockText(lead)
	return true
}

// leadTitle gives the most prominent line between the opening paragraph and the headline so far, or -1.
func (p *page) leadTitle(opening int) int {
	found, best := -1, 0
	for i := opening - 1; i >= max(opening-leadReach, 0) && i != p.headlineBlock; i-- {
		b, text := &p.blocks[i], p.blockText(i)
		if b.size > 200 || strings.HasSuffix(text, ".") && b.size > 100 {
			break
		}
		readsAsTitle := b.size >= 8 && !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, ":")
		rank := p.prominence(i)
		if rank > best && readsAsTitle && !p.isSiteName(text) && !p.isCredit(i) && !p.isTuckedAway(b.owner) {
			found, best = i, rank
		}
	}
	return found
}

// prominence is 0 for plain text, 1 for a line that is styled as a whole, and more for a heading.
func (p *page) prominence(block int) int {
	b := &p.blocks[block]
	if b.kind == heading {
		return 8 - max(headingLevel(p.tag(b.holder)), 1)
	}
	for up := b.owner; up != 0 && b.linked == 0 && b.kind == paragraph; up = p.elements[up].parent {
		e := &p.elements[up]
		if e.text.size() > b.text.size()+2 {
			break
		}
		tag := p.tag(up)
		isBold := tag == atom.B || tag == atom.Strong
		isBig := tag == atom.Big || tag == atom.Font && attr(e.node, "size") > "3"
		isStyled := containsAny(attr(e.node, "style"), "font-size", "bold")
		if isBold || isBig || isStyled || containsAny(strings.ToLower(e.class), "title", "head") {
			return 1
		}
	}
	return 0
}

// displaces is true if the headline so far looks like a label beside the lead title, which may be a mere subheading.
func (p *page) displaces(lead, opening int) bool {
	body := span{p.blocks[opening].text.from, p.blocks[p.body[len(p.body)-1]].text.to}
	story := strings.ToLower(clip(p.textOf(body), summaryWindow))
	old, young := countIn(story, tellingWords(p.headline)), countIn(story, tellingWords(p.blockText(lead)))
	oldWords := len(wordsOf(p.headline))
	isLabel := oldWords <= maxLabelWords && oldWords < len(wordsOf(p.blockText(lead)))
	if p.headlineBlock < 0 {
		return young > old && (isLabel || old == 0 || p.blocks[lead].kind == heading) || isLabel && old == 0
	}
	isDated, isPastMenu := false, false
	for i := lead + 1; i < opening; i++ {
		isDated = isDated || p.isCredit(i)
	}
	if p.headlineBlock < lead {
		isPastMenu = p.linksBetween(p.headlineBlock, lead) >= 3
	}
	return isLabel && (old == 0 && isDated || isPastMenu && (young > old || isDated))
}

// linksBetween counts the links in the blocks between two.
func (p *page) linksBetween(before, after int) (count int) {
	for i := range p.links {
		l := &p.links[i]
		if l.block > before && l.block < after && !strings.Contains(l.href, "=") { // sharing buttons have queries
			count++
		}
	}
	return count
}
