package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/sdk"
)

const (
	// A story has at least leastStory letters. With fair evidence leastClaimedStory will do,
	// and with strong evidence leastPost.
	leastStory        = 170
	leastClaimedStory = 80
	leastPost         = 15
	// A line of up to maxPlaceholder letters that trails off stands in for a story: "Loading the story...".
	maxPlaceholder = 40
	// A paragraph or two make no longStory.
	longStory = 1500
)

// The weights of evidence. No single sign is beyond doubt, since templates say the same of every page.
const (
	slight   = 1
	fair     = 2
	strong   = 4
	decisive = 8
)

// evidence sums the weights of the signs that a page is a story, a listing, or something else.
type evidence struct {
	story, listing, other int
}

// balance is negative if the page is no story. A page with prose has the benefit of the doubt.
func (e evidence) balance() int {
	return fair + e.story - e.listing - e.other
}

// weigh gives a sign's weight if it is there.
func weigh(weight int, sign bool) int {
	if sign {
		return weight
	}
	return 0
}

// kind says what the page is, and whether the evidence was weak either way.
// A later page of a pager needs less text, as it may hold only the end of a story.
func (p *page) kind(isLaterPage bool) (kind sdk.PageKind, uncertain bool) {
	size := p.bodySize()
	switch {
	case p.chosen.body != nil && size > 0:
		return sdk.KindArticle, false
	case p.isNotice(size):
		return sdk.KindOther, false
	case p.isBare && size > 0:
		return sdk.KindArticle, false
	}
	var e evidence
	p.weighMarkup(&e)
	if isLaterPage && p.isHeadedAsStory() {
		e.story += strong // and its URL may look like that of a listing's later page
	} else {
		p.weighURL(&e)
	}
	p.weighHeading(&e)
	if size > 0 && e.balance() <= decisive { // most stories are settled by now, and the rest is slower
		p.weighText(&e, size)
		p.weighControls(&e)
	}
	longEnough := p.isLongEnough(size, e)
	uncertain = longEnough && -fair <= e.balance() && e.balance() < fair
	if longEnough && e.balance() >= 0 {
		return sdk.KindArticle, uncertain
	}
	teasers, _ := p.teasersInContent()
	if e.listing >= max(e.other, fair) || !longEnough && teasers >= 2 && e.other < strong {
		return sdk.KindListing, uncertain
	}
	return sdk.KindOther, uncertain
}

// mayBeStory is false if the page's markup, URL or heading speak clearly against a story, whatever its text.
func (p *page) mayBeStory() bool {
	var e evidence
	p.weighMarkup(&e)
	p.weighURL(&e)
	p.weighHeading(&e)
	return e.listing+e.other <= strong
}

// isLongEnough asks more evidence of a shorter text, which may be a placeholder or a stray line of the template.
func (p *page) isLongEnough(size int, e evidence) bool {
	switch {
	case size >= leastStory:
		return true
	case size >= leastClaimedStory:
		return e.story >= fair
	case size < leastPost || e.story < strong:
		return false
	}
	opening := p.body[0]
	trailsOff := strings.HasSuffix(p.blockText(opening), "...") || strings.HasSuffix(p.blockText(opening), "…")
	isPlaceholder := trailsOff && size <= maxPlaceholder
	return p.followsHeadline() && !isPlaceholder && p.hintsAround(p.blocks[opening].owner, p.headlineBlock)&notBody == 0
}

// weighMarkup takes in what the page says of itself for machines.
func (p *page) weighMarkup(e *evidence) {
	template, structured, shared := p.templateTypes(), p.structuredTypes(), p.sharedType()
	e.story += weigh(strong, template == typePost) +
		weigh(strong, structured&typePost != 0) +
		weigh(slight, shared == typePost) +
		weigh(slight, p.meta.tag("article:published_time") != "")
	e.listing += weigh(decisive, template == typeListing) +
		weigh(strong, structured&typeListing != 0 || shared == typeListing)
	e.other += weigh(2*decisive, template == typeAttachment || template == typeThread) +
		weigh(decisive, template == typeProduct) +
		weigh(decisive, structured&typeThread != 0) +
		weigh(strong, structured&typeProduct != 0) +
		weigh(strong, shared == typeProduct) +
		weigh(fair, structured&typeStatic != 0)
	if template == typeStatic { // some sites publish their guides and even their news as static pages
		isSlight := p.bodySize() < 2*longStory && len(wordsOf(p.headline)) < maxLabelWords && !p.isCredited()
		e.other += fair + weigh(strong, isSlight)
	}
}

func (p *page) weighURL(e *evidence) {
	l := p.location
	e.story += weigh(fair, l.isPermalink()) + weigh(slight, l.slugWords() >= leastSlugWords)
	if l.isArchive() || l.isFrontPage() {
		e.listing += strong + weigh(strong, p.hasPostTitles())
	}
	e.other += weigh(decisive, l.isInForum()) + weigh(fair, l.isInShop()) + weigh(fair, l.isAboutTheFirm())
}

// weighHeading takes in what stands above the text.
func (p *page) weighHeading(e *evidence) {
	if p.hasBorrowedHeadline() {
		e.listing += 2 * decisive // the byline, the markup and the prose are then all the other page's
		return
	}
	if len(p.body) == 0 {
		return
	}
	if p.graft == nil && p.hasBorrowedBody() {
		e.listing += decisive
		return
	}
	inArticle, inBody := p.bodyMarks()
	e.story += weigh(fair, p.isCredited()) + weigh(fair, inArticle) + weigh(slight, inBody)
}

// weighText takes in how the body reads, and how much of the page it is.
func (p *page) weighText(e *evidence, size int) {
	shape := p.readProseShape()
	teasers, teaserSize := p.teasersInContent()
	e.story += weigh(slight, shape.longestRun > longStory) +
		weigh(slight, shape.longestRun > 2*longStory) +
		weigh(slight, 2*size > len(p.text)) +
		weigh(fair, 10*size > 7*len(p.text) && teasers == 0 && size >= leastStory)
	if teasers >= 4 && size < 2*teaserSize {
		e.listing += slight + weigh(strong, e.story == 0 || !p.isHeadedAsStory())
	}
	e.listing += weigh(strong, p.bodyIsTeasers()) + weigh(decisive, p.bodyIsPosts())
	e.other += weigh(slight, 4*size < len(p.text)) +
		weigh(slight, len(wordsOf(p.headline)) < maxLabelWords) +
		weigh(slight, p.headlineBlock >= 0 && p.body[0] > p.headlineBlock+2*titleReach) +
		weigh(slight, shape.promotional > 1 && 4*shape.promotional > shape.paragraphs)
}

// weighControls takes in what the page asks its reader to do.
func (p *page) weighControls(e *evidence) {
	c, prices := p.countControls(), p.countPrices()
	e.listing += weigh(fair, prices > 5) + weigh(slight, c.filter > 0)
	e.other += weigh(fair, c.buy > 0) +
		weigh(slight, prices > 0) +
		weigh(slight, c.pitch > 0) +
		weigh(slight, c.pitch > 2)
}

// bodyMarks reports whether one article element holds both the headline and the body,
// and whether the body is in a box that is named as an article's text.
func (p *page) bodyMarks() (inArticle, inBody bool) {
	for up := p.root; up != 0; up = p.elements[up].parent {
		e := &p.elements[up]
		isEntry := p.tag(up) == atom.Article || containsAny(e.class, "hentry", "h-entry")
		inArticle = inArticle || isEntry && e.blocks.contains(p.headlineBlock)
		inBody = inBody || e.hints&hintBody != 0
	}
	return inArticle, inBody
}

// isHeadedAsStory is true if the body follows hard on a headline that is no section's name:
// it is too long for one, or has a byline or a date.
func (p *page) isHeadedAsStory() bool {
	return p.followsHeadline() && (len(wordsOf(p.headline)) >= maxLabelWords || p.isCredited())
}

func (p *page) followsHeadline() bool {
	return p.headlineBlock >= 0 && p.body[0] > p.headlineBlock && p.body[0] <= p.headlineBlock+titleReach
}

// isCredited is true if a byline or a date stands by the headline.
func (p *page) isCredited() bool {
	if p.headlineBlock < 0 {
		return false
	}
	for i := max(p.headlineBlock-2, 0); i < min(p.headlineBlock+titleReach, len(p.blocks)); i++ {
		if i > p.headlineBlock && p.blocks[i].kind == heading && p.linksToOtherPost(i) {
			break // the first of a list of teasers
		}
		if i != p.headlineBlock && p.isCredit(i) {
			return true
		}
	}
	return false
}
