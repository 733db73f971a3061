// Package kind tells articles from listings and other pages.
package kind

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/credit"
	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/location"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/sdk"
)

const (
	// With strong evidence, minPost letters make a story.
	minPost = 15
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

// balance is negative if the page is no story. It starts above zero, so that a page with prose and no signs is a story.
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

// Of says what the page is, and whether the evidence was weak either way. A later page of an article needs less text,
// as it may hold only the end.
func Of(
	doc *outline.Outline, meta *metadata.Metadata, story *body.Story, isLaterPage bool,
) (kind sdk.PageKind, uncertain bool) {
	size := story.Size()
	switch {
	case story.IsSelected && size > 0:
		return sdk.KindArticle, false
	case isNotice(doc, meta, story, size):
		return sdk.KindOther, false
	case story.IsBare && size > 0:
		return sdk.KindArticle, false
	}
	var e evidence
	weighMarkup(doc, meta, story, &e)
	if isLaterPage && isHeadedAsStory(doc, meta, story) {
		e.story += strong // and its URL may look like that of a listing's later page
	} else {
		weighURL(doc, &e)
	}
	weighHeading(doc, meta, story, &e)
	if size > 0 && e.balance() <= decisive { // most stories are settled by now, and the rest is slower
		weighText(doc, meta, story, &e, size)
		weighControls(doc, &e)
	}
	longEnough := isLongEnough(doc, story, size, e)
	uncertain = longEnough && -fair <= e.balance() && e.balance() < fair
	if longEnough && e.balance() >= 0 {
		return sdk.KindArticle, uncertain
	}
	teasers, _ := teasersInContent(doc, story)
	if e.listing >= max(e.other, fair) || !longEnough && teasers >= 2 && e.other < strong {
		return sdk.KindListing, uncertain
	}
	return sdk.KindOther, uncertain
}

// MayBeStory is false if the page's markup, URL or heading speak clearly against a story, whatever its text.
func MayBeStory(doc *outline.Outline, meta *metadata.Metadata, story *body.Story) bool {
	var e evidence
	weighMarkup(doc, meta, story, &e)
	weighURL(doc, &e)
	weighHeading(doc, meta, story, &e)
	return e.listing+e.other <= strong
}

// isLongEnough asks more evidence of a shorter text, which may be a placeholder or a stray line of the template.
func isLongEnough(doc *outline.Outline, story *body.Story, size int, e evidence) bool {
	switch {
	case size >= body.MinStory:
		return true
	case size >= body.MinClaimedStory:
		return e.story >= fair
	case size < minPost || e.story < strong:
		return false
	}
	opening := story.Body[0]
	trailsOff := strings.HasSuffix(doc.BlockText(opening), "...") || strings.HasSuffix(doc.BlockText(opening), "…")
	isPlaceholder := trailsOff && size <= maxPlaceholder
	return story.FollowsHeadline() && !isPlaceholder && story.HintsOn(opening)&hint.NotBody == 0
}

// weighMarkup adds the evidence of the page's metadata and template.
func weighMarkup(doc *outline.Outline, meta *metadata.Metadata, story *body.Story, e *evidence) {
	template, structured, openGraph := meta.TemplateType(story.HeadlineBlock), meta.StructuredTypes(),
		meta.OpenGraphType()
	e.story += weigh(strong, template == metadata.TypePost) +
		weigh(strong, structured&metadata.TypePost != 0) +
		weigh(slight, openGraph == metadata.TypePost) +
		weigh(slight, meta.Tag("article:published_time") != "")
	e.listing += weigh(decisive, template == metadata.TypeListing) +
		weigh(strong, structured&metadata.TypeListing != 0 || openGraph == metadata.TypeListing)
	e.other += weigh(2*decisive, template == metadata.TypeAttachment || template == metadata.TypeThread) +
		weigh(decisive, template == metadata.TypeProduct) +
		weigh(decisive, structured&metadata.TypeThread != 0) +
		weigh(strong, structured&metadata.TypeProduct != 0) +
		weigh(strong, openGraph == metadata.TypeProduct) +
		weigh(fair, structured&metadata.TypeStatic != 0)
	if template == metadata.TypeStatic { // some sites publish their guides and even their news as static pages
		isSlight := story.Size() < 2*longStory && hasShortHeadline(story) && !isCredited(doc, meta, story)
		e.other += fair + weigh(strong, isSlight)
	}
}

func weighURL(doc *outline.Outline, e *evidence) {
	l := doc.Location
	e.story += weigh(fair, l.IsPermalink()) + weigh(slight, l.SlugWords() >= location.MinSlugWords)
	if l.IsArchive() || l.IsFrontPage() {
		e.listing += strong + weigh(strong, hasPostTitles(doc))
	}
	e.other += weigh(decisive, l.IsInForum()) + weigh(fair, l.IsInShop()) + weigh(fair, l.IsAboutPage())
}

// weighHeading adds the evidence of what stands above the text.
func weighHeading(doc *outline.Outline, meta *metadata.Metadata, story *body.Story, e *evidence) {
	if headlineIsOtherPost(doc, story) {
		e.listing += 2 * decisive // the byline and the prose then belong to that post too
		return
	}
	if len(story.Body) == 0 {
		return
	}
	if !story.IsEmbedded && bodyIsOtherPost(doc, story) {
		e.listing += decisive
		return
	}
	inArticle, inBody := bodyMarks(doc, story)
	e.story += weigh(fair, isCredited(doc, meta, story)) + weigh(fair, inArticle) + weigh(slight, inBody)
}

// weighText adds the evidence of how the body reads, and of how much of the page it is.
func weighText(doc *outline.Outline, meta *metadata.Metadata, story *body.Story, e *evidence, size int) {
	shape := readProseShape(doc, story)
	teasers, teaserSize := teasersInContent(doc, story)
	e.story += weigh(slight, shape.longestRun > longStory) +
		weigh(slight, shape.longestRun > 2*longStory) +
		weigh(slight, 2*size > len(doc.Text)) +
		weigh(fair, 10*size > 7*len(doc.Text) && teasers == 0 && size >= body.MinStory)
	if teasers >= 4 && size < 2*teaserSize {
		e.listing += slight + weigh(strong, e.story == 0 || !isHeadedAsStory(doc, meta, story))
	}
	e.listing += weigh(strong, bodyIsTeasers(doc, story)) + weigh(decisive, bodyIsPosts(doc, meta, story))
	e.other += weigh(slight, 4*size < len(doc.Text)) +
		weigh(slight, hasShortHeadline(story)) +
		weigh(slight, story.HeadlineBlock >= 0 && story.Body[0] > story.HeadlineBlock+2*body.TitleReach) +
		weigh(slight, shape.promotional > 1 && 4*shape.promotional > shape.paragraphs)
}

// weighControls adds the evidence of the page's buttons and prices.
func weighControls(doc *outline.Outline, e *evidence) {
	c, prices := countControls(doc), countPrices(doc)
	e.listing += weigh(fair, prices > 5) + weigh(slight, c.filter > 0)
	e.other += weigh(fair, c.buy > 0) +
		weigh(slight, prices > 0) +
		weigh(slight, c.pitch > 0) +
		weigh(slight, c.pitch > 2)
}

// bodyMarks reports whether one article element holds both the headline and the body,
// and whether the body is in a box that is named as an article's text.
func bodyMarks(doc *outline.Outline, story *body.Story) (inArticle, inBody bool) {
	for up := story.Root; up != 0; up = doc.Elements[up].Parent {
		e := &doc.Elements[up]
		isEntry := doc.Tag(up) == atom.Article || textutil.ContainsAny(e.Class, "hentry", "h-entry")
		inArticle = inArticle || isEntry && e.Blocks.Contains(story.HeadlineBlock)
		inBody = inBody || e.Hints&hint.Body != 0
	}
	return inArticle, inBody
}

// isHeadedAsStory is true if the body closely follows a headline that cannot be a section's name, because it is long or
// has a byline or a date.
func isHeadedAsStory(doc *outline.Outline, meta *metadata.Metadata, story *body.Story) bool {
	return story.FollowsHeadline() && (!hasShortHeadline(story) || isCredited(doc, meta, story))
}

// isCredited is true if a byline or a date stands by the headline.
func isCredited(doc *outline.Outline, meta *metadata.Metadata, story *body.Story) bool {
	if story.HeadlineBlock < 0 {
		return false
	}
	for i := max(story.HeadlineBlock-2, 0); i < min(story.HeadlineBlock+body.TitleReach, len(doc.Blocks)); i++ {
		if i > story.HeadlineBlock && doc.IsHeading(i) && doc.LinksToOtherPost(i) {
			break // the first of a list of teasers
		}
		if i != story.HeadlineBlock && credit.IsLine(doc, meta.Locale, i) {
			return true
		}
	}
	return false
}

// hasShortHeadline is true of one that could be the name of a section.
func hasShortHeadline(story *body.Story) bool {
	return len(textutil.Words(story.Headline)) < textutil.MaxLabelWords
}
