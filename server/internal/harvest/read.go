package harvest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/cluster"
	"github.com/furrow/furrow/server/internal/dedup"
	"github.com/furrow/furrow/server/internal/feed"
	"github.com/furrow/furrow/server/internal/fetch"
	"github.com/furrow/furrow/server/internal/forms"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/weburl"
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
	// Story is set for an article that may be kept.
	Story *dedup.Story
	// LinkText is set for a page without a story. It has a line for each link in its content.
	LinkText string
	// DatedByURL is true if the page's date is only that in its address, which a feed's date goes before.
	DatedByURL bool
	// Plugins are those that produced Page and Verdict.
	Plugins []*furrowv1.PluginInfo
	// Document is the packed HTML, if the crawl keeps that.
	Document []byte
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

// Do makes the job's request, calls answered as soon as the host is done with, and reads the answer.
func (h *Harvester) Do(ctx context.Context, job Job, answered func(*Answer)) (result *Result, err error) {
	start := time.Now()
	answer := h.Fetch(ctx, job)
	if ctx.Err() != nil {
		answer = Unanswered()
	}
	if answered(answer); job.Purpose == Robots {
		return &Result{Answer: answer}, nil
	}
	result, err = h.Read(ctx, job, answer)
	result.Elapsed = time.Since(start)
	return result, err
}

// Unanswered stands for a request that was cut off at our end, for which the host is not to blame.
func Unanswered() *Answer {
	return &Answer{Reason: furrowv1.Reason_REASON_WAITING}
}

// Read extracts and classifies an answer's body. An error means that the
// plugins cannot serve at all, and says nothing about the page.
func (h *Harvester) Read(ctx context.Context, job Job, answer *Answer) (*Result, error) {
	result := &Result{Answer: answer}
	body := answer.Body
	if answer.Body = nil; answer.Reason != furrowv1.Reason_REASON_UNSPECIFIED {
		return result, nil
	}
	body = fetch.Decode(body, answer.Header.Get("Content-Type"))
	if doc, ok := feed.Parse(body); ok {
		result.readFeed(job, doc)
		return result, nil
	}
	err := h.readPage(ctx, job, body, result)
	if errors.Is(err, pluginhost.ErrPage) {
		answer.Reason, answer.Detail = furrowv1.Reason_REASON_PLUGIN_FAILED, err.Error()
		return &Result{Answer: answer}, nil
	}
	return result, err
}

func (h *Harvester) readPage(ctx context.Context, job Job, body []byte, result *Result) error {
	asks := readRequests(result.Header, body, job.Settings.GetUserAgent())
	if asks.redirects(job.URL) {
		result.redirectTo(job.URL, asks.refreshTo)
		return nil
	}
	read, err := h.extractOrRender(ctx, job, body, result)
	if read == nil {
		return err
	}
	page := read.GetPage()
	result.Page, result.Links, result.Plugins, result.DatedByURL = page, read.links, []*furrowv1.PluginInfo{read.by}, read.GetDatedByUrl()
	if page.Url = job.URL.Normalize().String(); job.Purpose == Results {
		page.Kind = furrowv1.PageKind_PAGE_KIND_LISTING
	}
	if page.GetPublishedAt().CheckValid() != nil {
		page.PublishedAt = nil
	}
	if page.GetModifiedAt().CheckValid() != nil {
		page.ModifiedAt = nil
	}
	if limit := int(job.Settings.GetMaxLinks()); len(result.Links) > limit {
		result.Detail = fmt.Sprintf("only the first %d of its %d links were taken (max_links)", limit, len(result.Links))
		result.Links = result.Links[:limit]
	}
	for _, link := range result.Links {
		link.Nofollow = link.Nofollow || asks.NoFollow
	}

	if job.Settings.GetKeepHtml() && !asks.NoIndex {
		result.Document = h.packing().EncodeAll(read.html, nil)
	}
	if job.Settings.GetForms() && !asks.NoFollow {
		result.Forms = slices.DeleteFunc(forms.Find(job.URL, result.Header.Get("Content-Type"), read.html), func(f forms.Form) bool { return len(f.Fields) == 0 })
	}
	if paths := read.GetTagPaths(); len(paths) > 0 {
		result.Layout = cluster.Layout(paths)
	}

	switch {
	case page.GetKind() != furrowv1.PageKind_PAGE_KIND_ARTICLE:
		if result.Reason = furrowv1.Reason_REASON_NOT_ARTICLE; page.GetNeedsJavascript() && !result.Rendered {
			result.Reason = furrowv1.Reason_REASON_NEEDS_JAVASCRIPT
		}
	case asks.NoIndex:
		result.Reason = furrowv1.Reason_REASON_NOINDEX
	default:
		result.Story = storyOf(job.URL, page)
	}
	return h.classify(ctx, job, result)
}

// extraction is what the extractor made of one document.
type extraction struct {
	*pluginv1.ExtractResponse
	html  []byte
	links []Link
	by    *furrowv1.PluginInfo
}

func (h *Harvester) extract(ctx context.Context, job Job, address weburl.URL, html []byte) (*extraction, error) {
	e := &extraction{html: html}
	err := h.Extractor.Call(ctx, func(ctx context.Context, p *pluginhost.Process) (err error) {
		e.by = p.Info
		e.ExtractResponse, err = p.Extractor.Extract(ctx, &pluginv1.ExtractRequest{Url: address.String(), Html: html, Markdown: job.Settings.GetMarkdown()})
		return err
	})
	if err != nil {
		return nil, err
	}
	e.Page = cmp.Or(e.GetPage(), &furrowv1.Page{})
	e.links, e.Page.Links = ResolveLinks(address, e.GetBaseUrl(), e.GetPage().GetLinks()), nil
	return e, nil
}

func (h *Harvester) classify(ctx context.Context, job Job, result *Result) error {
	request := &pluginv1.ClassifyRequest{Document: DocumentOf(result.Page), Revision: job.Revision}
	if result.Page.GetKind() == furrowv1.PageKind_PAGE_KIND_ARTICLE {
		request.ProcessedText = job.Settings.GetProcessedText()
	} else { // a page without a story is as relevant as what it points to
		result.LinkText = linkText(result.Links)
		request.Document.Text += result.LinkText
	}
	result.TopicRevision = job.Revision.GetNumber()
	return h.Classifier.Call(ctx, func(ctx context.Context, p *pluginhost.Process) error {
		reply, err := p.Classifier.Classify(ctx, request)
		if err == nil {
			result.Verdict, result.Plugins = cmp.Or(reply.GetVerdict(), &furrowv1.Verdict{}), append(result.Plugins, p.Info)
			result.Verdict.Relevance = Unit(result.Verdict.GetRelevance())
		}
		return err
	})
}

// DocumentOf is the part of a page that classifier and scorer read.
func DocumentOf(page *furrowv1.Page) *furrowv1.Document {
	return &furrowv1.Document{Url: page.GetUrl(), Headline: page.GetHeadline(), Text: page.GetText(), Language: page.GetLanguage()}
}

// Unit brings a plugin's figure into the range from 0 to 1, and NaN to 0.
func Unit(x float64) float64 {
	if x > 0 {
		return min(x, 1)
	}
	return 0
}

func storyOf(address weburl.URL, page *furrowv1.Page) *dedup.Story {
	story := &dedup.Story{Fingerprint: dedup.New(page.GetHeadline(), page.GetText()), Site: address.Site(), Canonical: page.GetUrl()}
	if canonical, err := address.Resolve(page.GetCanonicalUrl()); err == nil {
		story.Canonical = canonical.Normalize().String()
	}
	if page.GetPublishedAt() != nil {
		story.Published = page.GetPublishedAt().AsTime()
	}
	return story
}
