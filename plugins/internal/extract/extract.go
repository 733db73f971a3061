// Package extract is the stock extractor. It parses a page and walks it once, into an outline of text blocks and
// links. Each package below it then reads one thing from that outline. No rule is about a particular site.
package extract

import (
	"time"

	"golang.org/x/net/html"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/byline"
	"github.com/furrow/furrow/plugins/internal/extract/embedded"
	"github.com/furrow/furrow/plugins/internal/extract/headline"
	"github.com/furrow/furrow/plugins/internal/extract/images"
	"github.com/furrow/furrow/plugins/internal/extract/kind"
	"github.com/furrow/furrow/plugins/internal/extract/labels"
	"github.com/furrow/furrow/plugins/internal/extract/links"
	"github.com/furrow/furrow/plugins/internal/extract/markdown"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/pagination"
	"github.com/furrow/furrow/plugins/internal/extract/pubdate"
	"github.com/furrow/furrow/plugins/internal/extract/summary"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// extract finds the story in a tree, with any text that the page holds but does not show, and describes it.
func extract(root *html.Node, source sdk.Source, sites selectorsBySite, memory *outline.Memory) (sdk.Page, error) {
	if err := checkSize(&memory.Arena, nil); err != nil {
		return sdk.Page{}, err
	}
	selected := sites.apply(root, source.URL) // before the walk, since it may remove elements
	doc := outline.Walk(root, source.URL, memory)
	if err := checkSize(&memory.Arena, doc); err != nil {
		return sdk.Page{}, err
	}
	found := findStory(doc, source, selected, nil)
	if selected.body == nil {
		reread := func(box *html.Node) *embedded.Reading {
			return findStory(outline.Walk(root, source.URL, outline.NewMemory()), source, selected, box)
		}
		found = embedded.Fullest(found, embedded.Tree{Arena: &memory.Arena, Reread: reread})
	}
	if err := checkSize(&memory.Arena, found.Doc); err != nil {
		return sdk.Page{}, err
	}
	page := describe(found.Doc, found.Meta, found.Story, source, selected)
	page.TextSource = found.Source
	return page, nil
}

// findStory finds the headline and then the body. The box is that of an embedded text, or nil.
func findStory(doc *outline.Outline, source sdk.Source, selected selection, box *html.Node) *embedded.Reading {
	meta := metadata.Read(doc, source.SiteName)
	clues := body.Clues{
		SelectedHeadline: selected.headline,
		Selected:         selected.body,
		Embedded:         box,
		Boilerplate:      source.Boilerplate,
	}
	clues.Headline, clues.HeadlineBlock = headline.Find(doc, meta)
	story := body.Find(doc, meta, clues)
	if better := headline.AboveBody(doc, meta, story); better >= 0 && selected.headline == "" {
		clues.Headline, clues.HeadlineBlock = doc.BlockText(better), better
		story = body.Find(doc, meta, clues)
	}
	return &embedded.Reading{Doc: doc, Meta: meta, Story: story, Source: sdk.TextFromPage}
}

// describe reads every field.
func describe(
	doc *outline.Outline, meta *metadata.Metadata, story *body.Story, source sdk.Source, selected selection,
) sdk.Page {
	page := sdk.Page{
		Headline:     story.Headline,
		SiteName:     labels.SiteName(doc, meta, story),
		CanonicalURL: doc.Absolute(doc.Canonical),
		BaseURL:      doc.Base,
		TagPaths:     doc.Paths.Sample(),
	}
	var pages pagination.Pages
	pages, story.Body = pagination.Read(doc, story)
	page.Kind, page.KindUncertain = kind.Of(doc, meta, story, pages.Number > 1)
	isArticle, isListing := page.Kind == sdk.KindArticle, page.Kind == sdk.KindListing
	if isArticle || !isListing && page.KindUncertain {
		page.PageNumber, page.NextPageURL, page.FirstPageURL = pages.Number, pages.NextURL, pages.FirstURL
	}
	if !isListing || page.KindUncertain {
		pictures := images.Find(doc, story)
		page.Text, page.LineKinds, page.Images = story.PlainText(), story.LineKinds(), images.Plain(pictures)
		if source.WantMarkdown {
			page.Markdown = markdown.Render(doc, story, pictures)
		}
	}
	page.Summary = summary.Of(doc, meta, story, page.Text)
	page.Thumbnail = images.Thumbnail(doc, meta, story, page.Images)
	page.Section, page.Tags = labels.Section(doc, meta, story), labels.Tags(doc, meta)
	page.Partial = isArticle && body.IsPartial(doc, meta, story)
	page.NeedsJavaScript = !isArticle && kind.NeedsJavaScript(doc, story)

	page.Language = analysis.Language(meta.Locale, page.Text)
	locale := localeOf(page.Language, meta.Locale)
	page.Authors = byline.Authors(doc, meta, story, locale, selected.authors)
	when := pubdate.Find(doc, meta, story, locale, pubdate.Clues{
		Selected:  selected.date,
		HTML:      source.HTML,
		Fetched:   source.FetchedAt,
		IsListing: isListing,
	})
	page.Published, page.PublishedTimeKnown = when.Published.Time, when.Published.HasTime
	page.Modified, page.DatedByURL, page.ZoneUnknown = when.Modified, when.IsWeak, when.Published.ZoneUnknown

	var teaserDates map[string]time.Time
	if isListing || page.KindUncertain {
		teaserDates = pubdate.OfTeasers(doc, locale, source.FetchedAt)
	}
	page.Links = links.Describe(doc, story, page.Kind, teaserDates)
	return page
}
