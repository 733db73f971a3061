package ingest

import (
	"cmp"
	"strings"

	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// maxFalseCanonicals is how many false claims in a row a site may make before its claims are ignored.
const maxFalseCanonicals = 3

// canonical sees to it that a story is delivered under its own URL, if another of its URLs, an AMP or print
// copy or one of its later pages is met first.
type canonical struct{ page }

// url is zero if the page is where its story belongs.
func (c canonical) url() weburl.URL {
	first, err := weburl.Parse(c.Result.Page.GetFirstPageUrl())
	if err == nil && c.Result.Page.GetPageNumber() > 1 && first.Normalize() != c.entry.Location {
		return first.Normalize()
	}
	return cmp.Or(c.Result.CopyOf, c.claimedURL())
}

// claimedURL is the page's canonical URL, if that is worth a request to confirm. One that only respells the page's URL
// is not. Nor is any on a site whose claims keep proving false, since templates often get them wrong.
func (c canonical) claimedURL() weburl.URL {
	own := c.entry.Location
	claimed, err := weburl.Parse(c.Result.Story.Canonical)
	isTrusted := c.site.FalseCanonicals < maxFalseCanonicals && c.entry.Depth() > 0 && !c.Imported
	if err != nil || !isTrusted || own.IsPart() || claimed.Host != own.Host || claimed.IsFrontPage() {
		return weburl.URL{}
	}
	claimed.Scheme = own.Scheme
	if strings.EqualFold(folderForm(claimed.Path), folderForm(own.Path)) && claimed.Query == own.Query {
		return weburl.URL{}
	}
	return claimed
}

func folderForm(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, "index.html"), "/")
}

// defersToOther reports whether the page's story is left to that other URL, or waits for it.
func (c canonical) defersToOther(article *store.Article) bool {
	url := c.url()
	if url == (weburl.URL{}) {
		return false
	}
	known := c.urlAt(url)
	if known == nil && c.hasExpired(url) || known != nil && known.Reason == reason.Expired {
		setReason(c.entry, reason.Expired, "its story was fetched long ago, at "+url.String())
		return true
	}
	// TOO_OLD does not say whether a URL was fetched, but only a fetched one has a date.
	if known != nil && (reason.WasRequested(known.Reason) || !known.Published.IsZero()) {
		if article.Page.GetPageNumber() <= 1 || !c.covers(known, article) {
			return false
		}
		setReason(c.entry, reason.LaterPage, laterPageNote(url.String()))
		return true
	}
	if c.await(url, &store.Draft{Article: article}) != "" {
		return false
	}
	setReason(c.entry, reason.Pending, "it waits for "+url.String())
	target := c.urlAt(url)
	target.Flags |= c.entry.Flags & (store.InFeed | store.NamedAsPost)
	if len(target.Candidate.GetSightings()) == 0 { // a feed's date is among them
		target.Candidate.Sightings = c.entry.Candidate.GetSightings()
	}
	c.copyFeedText(target)
	return true
}

// covers is true of a first page that gave an article, unless that is whole without the later page's text.
func (c canonical) covers(first *store.URL, later *store.Article) bool {
	stored := c.articleAt(first.ID)
	if stored == nil {
		return first.Reason == reason.Pending || first.Reason == reason.TooOld
	}
	text := later.Page.GetText()
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return stored.Page.GetPartial() || strings.Contains(stored.Page.GetText(), lastLine)
}

// confirm takes in what came of the URL that a draft has waited for.
// If that does not have the story, the draft's own URL is fetched again, and then judged as any other.
func (c canonical) confirm(draft *store.Draft) {
	article, result := draft.Article, c.Result
	owner := c.urlByID(article.URLID)
	if owner == nil || owner.Reason != reason.Pending {
		return
	}
	c.save(owner)
	isLaterPage := article.Page.GetPageNumber() > 1
	switch {
	case c.entry.Reason == reason.Redirected && c.followsRedirect(draft):
	case result.Story == nil:
		c.site.FalseCanonicals++
		c.fetchNext(owner)
	case isLaterPage && result.Page.GetNextPageUrl() != "":
		setReason(owner, reason.LaterPage, laterPageNote(c.entry.Location.String()))
	case !isLaterPage && c.hasStoryOf(article):
		c.site.FalseCanonicals = 0
		setReason(owner, reason.Duplicate, copyNote(c.entry.Location.String()))
	default:
		c.site.FalseCanonicals++
		c.fetchNext(owner)
	}
}

func (c canonical) followsRedirect(draft *store.Draft) bool {
	target := c.urlAt(c.entry.RedirectsTo)
	return target != nil && target.Waiting() && c.await(target.Location, draft) == ""
}

// hasStoryOf is false if the copy is on topic and the page is not, as when it shows only a teaser.
func (c canonical) hasStoryOf(copied *store.Article) bool {
	result := c.Result
	headline := result.Page.GetHeadline()
	sameHeadline := headline != "" && !dedup.Edited(copied.Page.GetHeadline(), headline)
	losesRelevance := copied.Verdict.GetRelevant() && !result.Verdict.GetRelevant()
	return (sameHeadline || copied.Story.Copies(result.Story)) && !losesRelevance
}

func laterPageNote(first string) string {
	return "a later page of " + first
}
