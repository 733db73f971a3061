package sdk

import (
	"context"
	"errors"
	"math"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Extractor turns HTML into a Page. It is called concurrently, and gives the
// same answer for the same input.
type Extractor interface {
	Extract(ctx context.Context, source Source) (Page, error)
}

// ErrPageTooLarge is what an Extractor returns or wraps to refuse a page for its size.
// The host gets it as RESOURCE_EXHAUSTED.
var ErrPageTooLarge = errors.New("the page is too large to extract")

// Source is a document to extract.
type Source struct {
	// URL may be empty.
	URL string
	// HTML is valid UTF-8, whatever its own markup declares.
	HTML []byte
	// WantMarkdown asks for Page.Markdown.
	WantMarkdown bool
	// FetchedAt is when the document was fetched. Relative dates, such as "3 days ago", count from it.
	// If it is zero they give no date, since an extractor never reads the clock.
	FetchedAt time.Time
	// SiteName is the name that the crawl has seen in the titles of many of the site's pages, or "".
	// It is no part of a headline.
	SiteName string
	// Boilerplate holds lines of Page.Text that many of the site's articles share. They are no part of a body.
	Boilerplate []string
}

// Page is what an extractor reads from one document.
type Page struct {
	Kind     PageKind
	Headline string
	// Text is the body: a paragraph or a table row on each line.
	Text string
	// LineKinds has a letter for each line of Text: h for a heading, l for a list item, p for any other.
	// It may be empty.
	LineKinds string
	Markdown  string
	Summary   string
	// Thumbnail is an absolute URL.
	Thumbnail string
	Authors   []string
	// Published and Modified are zero when the page gives no date.
	Published, Modified time.Time
	// PublishedTimeKnown is false when only the day is known. Published is then midnight UTC.
	PublishedTimeKnown bool
	// ZoneUnknown says that the page gives that time without a zone, so that it was read as UTC.
	// The zone of the story's entry in a feed then applies.
	ZoneUnknown bool
	// DatedByURL says that Published has only a weak source: the URL, an age such as "3 days ago", a line far from
	// the story, or the day of a change. A feed's date then goes before it.
	DatedByURL bool
	SiteName   string
	Section    string
	Tags       []string
	// Partial marks a text that is not the whole story, such as the free part of a paid article.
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
	// Images are the pictures of the article, in the page's order.
	Images []Image
	// TextSource says where Text came from. It may be left zero.
	TextSource TextSource
	// NextPageURL is the absolute URL of the next page of this same article. It is never the next post,
	// nor the next page of comments or of a listing.
	NextPageURL string
	// PageNumber is 2 and up for a later page of an article, and 0 or 1 for a first or only page.
	PageNumber int
	// FirstPageURL is the absolute URL of the first page, if this is a later page that links to it or names it.
	FirstPageURL string
	// KindUncertain marks Kind as a weak guess, which a crawl may overrule by what other pages of that site
	// and shape turned out to be. Text must then be filled in, whatever the kind.
	KindUncertain bool
}

// Image is a picture in an article.
type Image struct {
	// URL is absolute.
	URL string
	// Caption is the text that the page shows with the image, and Alt is its alternative text.
	Caption, Alt string
}

// TextSource says where a page's text came from.
type TextSource int32

// An extractor reports the sources up to TextFromNoscript. The coordinator alone takes a text from a feed.
const (
	TextFromPage       = TextSource(furrowv1.TextSource_TEXT_SOURCE_PAGE)
	TextFromJSONLD     = TextSource(furrowv1.TextSource_TEXT_SOURCE_JSON_LD)
	TextFromScriptData = TextSource(furrowv1.TextSource_TEXT_SOURCE_SCRIPT_DATA)
	TextFromHiddenHTML = TextSource(furrowv1.TextSource_TEXT_SOURCE_HIDDEN_HTML)
	TextFromNoscript   = TextSource(furrowv1.TextSource_TEXT_SOURCE_NOSCRIPT)
	TextFromFeed       = TextSource(furrowv1.TextSource_TEXT_SOURCE_FEED)
)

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
	// Heading is the heading of the box that the link stands in, such as "Related" or "Most read".
	Heading  string
	Place    Place
	NoFollow bool
	// Published is the date that a listing shows for the story, or zero. A day without a time is midnight UTC.
	Published time.Time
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
	sharedPages []byte
}

func (s extractorServer) Extract(ctx context.Context, req *pluginv1.ExtractRequest) (*pluginv1.ExtractResponse, error) {
	extractor, err := s.get()
	if err != nil {
		return nil, err
	}
	page, err := extractor.Extract(ctx, Source{
		URL:          req.GetUrl(),
		HTML:         req.GetHtml(),
		WantMarkdown: req.GetMarkdown(),
		FetchedAt:    moment(req.GetFetchedAt()),
		SiteName:     req.GetSiteName(),
		Boilerplate:  req.GetBoilerplate(),
	})
	if errors.Is(err, ErrPageTooLarge) {
		return nil, status.Error(codes.ResourceExhausted, valid(err.Error()))
	}
	if err != nil {
		return nil, refusal(err)
	}
	return &pluginv1.ExtractResponse{
		BaseUrl:     valid(page.BaseURL),
		DatedByUrl:  page.DatedByURL,
		TagPaths:    page.TagPaths,
		ZoneUnknown: page.ZoneUnknown,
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
			Links:              convert(page.Links, linkToWire),
			PublishedTimeKnown: page.PublishedTimeKnown,
			ModifiedAt:         timestamp(page.Modified),
			SiteName:           valid(page.SiteName),
			Section:            valid(page.Section),
			Tags:               allValid(page.Tags),
			Partial:            page.Partial,
			NeedsJavascript:    page.NeedsJavaScript,
			Markdown:           valid(page.Markdown),
			LineKinds:          valid(page.LineKinds),
			Images:             convert(page.Images, imageToWire),
			TextSource:         furrowv1.TextSource(page.TextSource),
			NextPageUrl:        valid(page.NextPageURL),
			PageNumber:         int32(min(page.PageNumber, math.MaxInt32)),
			FirstPageUrl:       valid(page.FirstPageURL),
			KindUncertain:      page.KindUncertain,
		},
	}, nil
}

func imageToWire(image Image) *furrowv1.Image {
	return &furrowv1.Image{Url: valid(image.URL), Caption: valid(image.Caption), Alt: valid(image.Alt)}
}

func linkToWire(link Link) *furrowv1.Link {
	return &furrowv1.Link{
		Url:         valid(link.URL),
		Anchor:      valid(link.Anchor),
		Context:     valid(link.Context),
		Heading:     valid(link.Heading),
		Place:       furrowv1.LinkPlace(link.Place),
		Nofollow:    link.NoFollow,
		PublishedAt: timestamp(link.Published),
	}
}
