package sdk

import (
	"context"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Extractor turns HTML into a Page. It is called concurrently, and gives the
// same answer for the same input.
type Extractor interface {
	Extract(ctx context.Context, source Source) (Page, error)
}

// Source is a document to extract.
type Source struct {
	// URL may be empty.
	URL string
	// HTML is valid UTF-8, whatever its own markup declares.
	HTML []byte
	// WantMarkdown asks for Page.Markdown.
	WantMarkdown bool
}

// Page is what an extractor reads from one document.
type Page struct {
	Kind     PageKind
	Headline string
	// Text is the body: a paragraph or a table row on each line.
	Text     string
	Markdown string
	Summary  string
	// Thumbnail is an absolute URL.
	Thumbnail string
	Authors   []string
	// Published and Modified are zero when the page gives no date.
	Published, Modified time.Time
	// PublishedTimeKnown is false when only the day is known. Published is then midnight UTC.
	PublishedTimeKnown bool
	// DatedByURL says that Published was only read from the URL. A feed's date then goes before it.
	DatedByURL bool
	SiteName   string
	Section    string
	Tags       []string
	// Partial marks the free part of a paid article.
	Partial bool
	// NeedsJavaScript marks an empty shell that scripts fill in.
	NeedsJavaScript bool
	// Language is an ISO 639 code such as "en".
	Language     string
	CanonicalURL string
	// BaseURL is the href of the base element. The coordinator resolves Links against it.
	BaseURL string
	Links   []Link
	// TagPaths describes the page's template: distinct hashes of the paths of tag names from the root
	// to each element, at most 512. Pages of one template share most of them. It may be left empty.
	TagPaths []uint32
}

// PageKind says what a page is for.
type PageKind int32

// Only articles are classified and delivered. Links are followed from every kind.
const (
	KindArticle = PageKind(furrowv1.PageKind_PAGE_KIND_ARTICLE)
	KindListing = PageKind(furrowv1.PageKind_PAGE_KIND_LISTING)
	KindOther   = PageKind(furrowv1.PageKind_PAGE_KIND_OTHER)
)

// Link is one link with the evidence around it.
type Link struct {
	// URL is the target as the page wrote it.
	URL    string
	Anchor string
	// Context is the text around the link, such as the headline beside a "Read more".
	Context string
	// Heading is that of the box that it stands in, such as "Related" or "Most read".
	Heading  string
	Place    Place
	NoFollow bool
}

// Place says where a link stands.
type Place int32

// An extractor reports the places up to PlaceFeed. The coordinator finds the others.
const (
	PlaceContent      = Place(furrowv1.LinkPlace_LINK_PLACE_CONTENT)
	PlaceBody         = Place(furrowv1.LinkPlace_LINK_PLACE_BODY)
	PlaceNavigation   = Place(furrowv1.LinkPlace_LINK_PLACE_NAVIGATION)
	PlaceAside        = Place(furrowv1.LinkPlace_LINK_PLACE_ASIDE)
	PlaceFooter       = Place(furrowv1.LinkPlace_LINK_PLACE_FOOTER)
	PlaceFrame        = Place(furrowv1.LinkPlace_LINK_PLACE_FRAME)
	PlaceFeed         = Place(furrowv1.LinkPlace_LINK_PLACE_FEED)
	PlaceFeedEntry    = Place(furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY)
	PlaceSitemap      = Place(furrowv1.LinkPlace_LINK_PLACE_SITEMAP)
	PlaceSitemapEntry = Place(furrowv1.LinkPlace_LINK_PLACE_SITEMAP_ENTRY)
	PlaceForm         = Place(furrowv1.LinkPlace_LINK_PLACE_FORM)
)

type extractorServer struct {
	pluginv1.UnimplementedExtractorServiceServer
	*configured[Extractor]
}

func (s extractorServer) Extract(ctx context.Context, req *pluginv1.ExtractRequest) (*pluginv1.ExtractResponse, error) {
	extractor, err := s.get()
	if err != nil {
		return nil, err
	}
	page, err := extractor.Extract(ctx, Source{URL: req.GetUrl(), HTML: req.GetHtml(), WantMarkdown: req.GetMarkdown()})
	if err != nil {
		return nil, refusal(err)
	}
	return &pluginv1.ExtractResponse{
		BaseUrl:    valid(page.BaseURL),
		DatedByUrl: page.DatedByURL,
		TagPaths:   page.TagPaths,
		Page: &furrowv1.Page{
			Url:                req.GetUrl(),
			Kind:               furrowv1.PageKind(page.Kind),
			Headline:           valid(page.Headline),
			Text:               valid(page.Text),
			Summary:            valid(page.Summary),
			Thumbnail:          valid(page.Thumbnail),
			Authors:            allValid(page.Authors),
			PublishedAt:        timestamp(page.Published),
			Language:           valid(page.Language),
			CanonicalUrl:       valid(page.CanonicalURL),
			Links:              linksToWire(page.Links),
			PublishedTimeKnown: page.PublishedTimeKnown,
			ModifiedAt:         timestamp(page.Modified),
			SiteName:           valid(page.SiteName),
			Section:            valid(page.Section),
			Tags:               allValid(page.Tags),
			Partial:            page.Partial,
			NeedsJavascript:    page.NeedsJavaScript,
			Markdown:           valid(page.Markdown),
		},
	}, nil
}

// linksToWire allocates the messages together, since a page has hundreds.
func linksToWire(links []Link) []*furrowv1.Link {
	messages, pointers := make([]furrowv1.Link, len(links)), make([]*furrowv1.Link, len(links))
	for i, link := range links {
		m := &messages[i]
		m.Url, m.Anchor, m.Context, m.Heading = valid(link.URL), valid(link.Anchor), valid(link.Context), valid(link.Heading)
		m.Place, m.Nofollow = furrowv1.LinkPlace(link.Place), link.NoFollow
		pointers[i] = m
	}
	return pointers
}
