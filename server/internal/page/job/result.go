package job

import (
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/forms"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Result is an answer once it has been read. Its Reason stays unspecified for
// an article, whose fate depends on what the crawl has already.
type Result struct {
	*Answer
	// Page is nil if there was nothing to extract. Its links are in Links.
	Page  *furrowv1.Page
	Links []Link
	// Verdict is set for every page but a feed, under that revision of the topic.
	Verdict       *furrowv1.Verdict
	TopicRevision int32
	// Notes are the classifier's, for the scorer.
	Notes string
	// Story is set for an article that may be kept.
	Story *dedup.Story
	// LinkText is set for a page without a story. It has a line for each link in its content.
	LinkText string
	// DatedByURL is true if the page's date has a weak source, such as its URL. A feed's date goes before it.
	DatedByURL bool
	// ZoneUnknown is true if the page gives its time without a zone, so that a feed's time goes before it too.
	ZoneUnknown bool
	// NoFollow is true if the page as a whole asks that its links not be followed. Each link is then marked too.
	NoFollow bool
	// CopyOf is the canonical URL of an AMP or print copy.
	CopyOf weburl.URL
	// Textless is true if the page was refused or empty, and no feed's text could take its place.
	Textless bool
	// FeedTexts holds, by URL, a document for each entry of a feed that has its full text, authors or categories.
	FeedTexts map[string]string
	// Stamps holds, by URL, a hash of the title, dates and text of each of the newest entries of a feed or sitemap.
	Stamps map[string]uint32
	// Locked is true of a post that shows only a field for its password.
	Locked bool
	// Plugins are those that produced Page and Verdict.
	Plugins []*furrowv1.PluginInfo
	// Document is the packed HTML, if the crawl keeps that.
	Document []byte
	// Title is the text of its title element.
	Title string
	// Layout is the signature of its template, if the extractor gives one.
	Layout []byte
	// Forms are its search forms, if the crawl fills those in.
	Forms []forms.Form
	// Elapsed runs from the request to the verdict. CPU and Memory are those of the worker, if it was one.
	Elapsed, CPU time.Duration
	Memory       int64
	// Rendered is true if its scripts were run.
	Rendered bool
}

// Bytes is about what the result holds in memory, with the records that its links will become.
func (r *Result) Bytes() int64 {
	const perLink = 1 << 10
	size := len(r.Document) + len(r.Page.GetText()) + len(r.Page.GetMarkdown()) + perLink*len(r.Links)
	for _, text := range r.FeedTexts {
		size += len(text)
	}
	return int64(size)
}

// DocumentOf is the part of a page that classifier and scorer read.
func DocumentOf(page *furrowv1.Page) *furrowv1.Document {
	return &furrowv1.Document{
		Url:      page.GetUrl(),
		Headline: page.GetHeadline(),
		Text:     page.GetText(),
		Language: page.GetLanguage(),
		Summary:  page.GetSummary(),
		Authors:  page.GetAuthors(),
		Section:  page.GetSection(),
		Tags:     page.GetTags(),
	}
}

// Unit brings a plugin's figure into the range from 0 to 1, and NaN to 0.
func Unit(x float64) float64 {
	if x > 0 {
		return min(x, 1)
	}
	return 0
}
