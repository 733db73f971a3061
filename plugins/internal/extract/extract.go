// Package extract is the stock extractor. It parses a page once and walks it
// once, into an outline of text blocks and links; every field is then read from
// that outline. Its rules are general: none is about a particular site.
package extract

import (
	"cmp"
	"context"
	"net/url"
	"runtime"
	"unsafe"

	"golang.org/x/net/html"

	"github.com/furrow/furrow/plugins/internal/htmltree"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

// Extractor implements sdk.Extractor.
type Extractor struct {
	selectors map[string]siteSelectors
	// memories holds those that are not in use. A sync.Pool would lose them to the collector.
	memories chan *memory
	// large is full while a large page is read.
	large chan struct{}
}

// New returns an Extractor that uses the topic's selectors.
func New(t *topic.Topic) *Extractor {
	return &Extractor{
		selectors: compileSelectors(t.Selectors),
		memories:  make(chan *memory, 2*runtime.GOMAXPROCS(0)),
		large:     make(chan struct{}, 1),
	}
}

// page is one document while it is being read.
type page struct {
	*outline
	meta *metadata
	url  string
	// location is the URL in the form in which URLs are compared. It is zero if there is none.
	location location
	locale   string
	site     siteNames
	chosen   selection

	headline string
	// headlineBlock is where the headline stands in the page, or -1.
	headlineBlock int
	// body holds the indexes of the article's blocks, and root the element around them.
	body []int
	root int
	// isBare is true if the document is an article with no template around it.
	isBare bool
	// prose holds the prose weight of the blocks before each block, and last that of all.
	prose []float64

	// source says where the body came from, and graft is its box if it was put into the tree.
	source sdk.TextSource
	graft  *html.Node
	// withheld is true if the page holds more of the story than it shows, but not for free.
	withheld bool

	// targetBytes counts those of the URLs that the Markdown links to.
	targetBytes int
}

// Extract implements sdk.Extractor.
func (e *Extractor) Extract(ctx context.Context, source sdk.Source) (sdk.Page, error) {
	done, err := e.awaitTurn(ctx, source.HTML)
	if err != nil {
		return sdk.Page{}, err
	}
	defer done()
	var m *memory
	select {
	case m = <-e.memories:
	default:
		m = newMemory()
	}
	document := unsafe.String(unsafe.SliceData(source.HTML), len(source.HTML)) // nothing writes to it
	out, err := e.read(htmltree.Parse(document, &m.arena), source, m)
	if m.reset() {
		select {
		case e.memories <- m:
		default:
		}
	}
	return out, err
}

func (e *Extractor) read(document *html.Node, source sdk.Source, m *memory) (sdk.Page, error) {
	if err := checkTree(&m.arena); err != nil {
		return sdk.Page{}, err
	}
	chosen := e.selectIn(document, source.URL) // before the walk, since it may remove elements
	p := &page{outline: walk(document, m), url: source.URL, chosen: chosen}
	if err := p.checkSize(); err != nil {
		return sdk.Page{}, err
	}
	p.analyze()
	p = p.withFullText(&m.arena)
	if err := cmp.Or(checkTree(&m.arena), p.checkSize()); err != nil {
		return sdk.Page{}, err
	}
	return p.describe(source), nil
}

// describe reads every field.
func (p *page) describe(source sdk.Source) sdk.Page {
	pages := p.readPagination()
	kind, uncertain := p.kind(pages.number > 1)
	out := sdk.Page{
		Kind:          kind,
		KindUncertain: uncertain,
		Headline:      p.headline,
		SiteName:      p.siteName(),
		CanonicalURL:  p.absolute(p.canonical),
		BaseURL:       p.base,
		TextSource:    p.source,
		TagPaths:      p.paths.sample(),
	}
	if kind == sdk.KindArticle || kind == sdk.KindOther && uncertain {
		out.PageNumber, out.NextPageURL, out.FirstPageURL = pages.number, pages.nextURL, pages.firstURL
	}
	if kind != sdk.KindListing || uncertain {
		out.Text = p.plainText()
		pictures := p.pictures()
		out.Images = imagesOf(pictures)
		if source.WantMarkdown {
			out.Markdown = p.markdown(pictures)
		}
	}
	out.Language = p.language(out.Text)
	p.locale = localeOf(out.Language, p.locale)
	out.Authors = p.authors()
	p.fillDates(&out, source)
	out.Summary = p.summary(out.Text)
	out.Thumbnail = p.thumbnail(out.Images)
	out.Section, out.Tags = p.section(), p.tags()
	out.Partial = out.Kind == sdk.KindArticle && p.isPartial()
	out.NeedsJavaScript = out.Kind != sdk.KindArticle && p.needsJavaScript()
	var linkDates map[string]teaserDate
	if kind == sdk.KindListing || uncertain {
		linkDates = p.teaserDates(source.FetchedAt)
	}
	out.Links = p.describeLinks(out.Kind, linkDates)
	return out
}

// analyze finds the page's headline and body.
func (p *page) analyze() {
	p.meta = readMetadata(p.outline)
	p.location, _ = p.locate(p.url)
	p.site, p.locale = p.readSiteNames(), p.readLocale()
	p.source = sdk.TextFromPage
	p.findHeadline()
	p.findBody()
	if !p.isBare && p.takeLeadTitle() {
		p.findBody()
	}
}

// reread analyzes a tree that has changed, and leaves this page as it is. The graft is the body's box, or nil.
func (p *page) reread(graft *html.Node) *page {
	again := &page{outline: walk(p.document(), newMemory()), url: p.url, chosen: p.chosen, graft: graft}
	again.analyze()
	return again
}

// absolute resolves a reference against the page. It gives "" for anything but a web address.
func (p *page) absolute(ref string) string {
	target, err := url.Parse(escapeStrayPercent(ref))
	if ref == "" || err != nil {
		return ""
	}
	if !target.IsAbs() {
		base, err := url.Parse(escapeStrayPercent(p.url))
		if err != nil {
			return ""
		}
		if declared, err := base.Parse(p.base); err == nil {
			base = declared
		}
		target = base.ResolveReference(target)
	}
	if target.Scheme != "http" && target.Scheme != "https" {
		return ""
	}
	return target.String()
}
