package harvest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/cluster"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/feed"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/forms"
	"github.com/furrow/furrow/server/internal/web/siteprofile"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Do makes the job's request, calls answered as soon as the host is done with, and reads the answer.
func (h *Harvester) Do(ctx context.Context, j job.Job, answered func(*job.Answer)) (result *job.Result, err error) {
	start := time.Now()
	answer := h.Fetch(ctx, j)
	if ctx.Err() != nil {
		answer = job.Unanswered()
	}
	answered(answer)
	if j.KeepBody && answer.Reason == reason.None {
		answer.Kept = answer.Body
	}
	if j.Purpose == job.Robots {
		return &job.Result{Answer: answer}, nil
	}
	body := answer.Body
	result, err = h.Read(ctx, j, answer)
	result.Elapsed = time.Since(start)
	mayRender := j.Render == furrowv1.Render_RENDER_AUTO || j.Render == furrowv1.Render_RENDER_ALWAYS
	if !j.KeepBody && !mayRender { // the browser may hold on to a page that it has given up
		j.Reservation.Recycle(body)
	}
	return result, err
}

// Read extracts and classifies an answer's body. An error means that the
// plugins cannot serve at all, and says nothing about the page.
func (h *Harvester) Read(ctx context.Context, j job.Job, answer *job.Answer) (*job.Result, error) {
	result := &job.Result{Answer: answer, Textless: answer.Challenged || isRefusal(answer.Status) || j.URL.IsPart()}
	body := answer.Body
	answer.Body = nil
	var err error
	switch {
	case answer.Reason != reason.None:
	case j.Settings.GetPdf() && fetch.IsPDF(body):
		err = h.readPDF(ctx, j, body, result)
	default:
		err = h.readBody(ctx, j, fetch.Decode(body, answer.Header.Get("Content-Type")), result)
	}
	if err == nil && result.Textless && j.FeedText != "" {
		err = h.readFeedText(ctx, j, result)
	}
	if errors.Is(err, pluginhost.ErrPage) {
		answer.Reason, answer.Detail = reason.PluginFailed, err.Error()
		if errors.Is(err, pluginhost.ErrTooLarge) {
			answer.Reason = reason.TooLarge
		}
		return &job.Result{Answer: answer}, nil
	}
	return result, err
}

func (h *Harvester) readBody(ctx context.Context, j job.Job, body []byte, result *job.Result) error {
	if doc, ok := feed.Parse(body); ok {
		readFeed(result, j, doc, h.fetchedAt(j))
		return nil
	}
	asks := readInstructions(result.Header, body, j.Settings.GetUserAgent())
	if asks.refreshTo == "" {
		asks.refreshTo = forwardOf(j.URL, body)
	}
	if asks.redirects(j.URL) {
		redirectTo(result.Answer, j.URL, asks.refreshTo)
		return nil
	}
	read, err := h.extractOrRender(ctx, j, body, result)
	if read == nil {
		return err
	}
	if paths := read.GetTagPaths(); len(paths) > 0 {
		result.Layout = cluster.Layout(paths)
	}
	result.Title = job.ClipTitle(fetch.Title(read.html))
	takePage(j, read, result)
	takeLinks(j, read.links, asks.NoFollow, result)
	if j.Settings.GetKeepHtml() && !asks.NoIndex {
		result.Document = h.encoder().EncodeAll(read.html, nil)
	}
	if j.Settings.GetForms() && !asks.NoFollow {
		found := forms.Find(j.URL, result.Header.Get("Content-Type"), read.html)
		result.Forms = slices.DeleteFunc(found, func(f forms.Form) bool { return len(f.Fields) == 0 })
	}

	switch page := result.Page; {
	case isLocked(page, read.html):
		page.Kind = furrowv1.PageKind_PAGE_KIND_OTHER
		result.Reason, result.Detail, result.Locked = reason.NotArticle, "it asks for a password", true
	case page.GetKind() != furrowv1.PageKind_PAGE_KIND_ARTICLE:
		result.Reason = reason.NotArticle
		if page.GetNeedsJavascript() && !result.Rendered {
			result.Reason = reason.NeedsJavaScript
		}
		result.Textless = !asks.NoIndex && read.isEmpty()
	case asks.NoIndex:
		result.Reason = reason.NoIndex
	default:
		result.Story = storyOf(j.URL, page)
		result.CopyOf = copiedURL(j.URL, page, body)
	}
	return h.classify(ctx, j, result)
}

func takePage(j job.Job, read *extraction, result *job.Result) {
	page := read.GetPage()
	page.Url = j.URL.Normalize().String()
	switch {
	case j.Purpose == job.Results:
		page.Kind = furrowv1.PageKind_PAGE_KIND_LISTING
	case page.GetText() == "":
	case siteprofile.HasTemplate(j.Site.Templates, result.Layout) && mayBePost(read):
		page.Kind = furrowv1.PageKind_PAGE_KIND_ARTICLE
	case page.GetKindUncertain() && j.LikelyKind != furrowv1.PageKind_PAGE_KIND_UNSPECIFIED:
		page.Kind = j.LikelyKind
	}
	text := siteprofile.Strip(page.GetText(), j.Site.Boilerplate)
	page.LineKinds = job.LineKinds(text, page)
	page.Text = text
	page.Markdown = siteprofile.StripMarkdown(page.GetMarkdown(), j.Site.Boilerplate)
	if page.GetPublishedAt().CheckValid() != nil {
		page.PublishedAt = nil
	}
	if page.GetModifiedAt().CheckValid() != nil {
		page.ModifiedAt = nil
	}
	takeFeedNames(page, j.FeedText)
	result.Page = page
	result.Plugins = []*furrowv1.PluginInfo{read.by}
	result.DatedByURL, result.ZoneUnknown = read.GetDatedByUrl(), read.GetZoneUnknown()
}

// mayBePost is asked of a page with the URL pattern and the template of its site's posts.
// An error message may have both, but no date.
func mayBePost(read *extraction) bool {
	page := read.GetPage()
	isDated := page.GetPublishedAt() != nil && !read.GetDatedByUrl()
	return !page.GetNeedsJavascript() && (page.GetKindUncertain() || isDated)
}

func takeLinks(j job.Job, links []job.Link, nofollow bool, result *job.Result) {
	if limit := int(j.Settings.GetMaxLinks()); len(links) > limit {
		result.Detail = fmt.Sprintf("only the first %d of its %d links were taken (max_links)", limit, len(links))
		links = links[:limit]
	}
	for _, link := range links {
		link.Nofollow = link.Nofollow || nofollow
	}
	result.Links, result.NoFollow = links, nofollow
}

// extraction is what the extractor made of one document.
type extraction struct {
	*pluginv1.ExtractResponse
	html  []byte
	links []job.Link
	by    *furrowv1.PluginInfo
}

func (h *Harvester) extract(ctx context.Context, j job.Job, pageURL weburl.URL, html []byte) (*extraction, error) {
	e := &extraction{html: html}
	request := &pluginv1.ExtractRequest{
		Url:         pageURL.String(),
		Html:        html,
		Markdown:    j.Settings.GetMarkdown(),
		SiteName:    j.Site.Name,
		Boilerplate: j.Site.Boilerplate,
	}
	if now := h.fetchedAt(j); !now.IsZero() {
		request.FetchedAt = timestamppb.New(now)
	}
	err := h.Extractor.Call(ctx, func(ctx context.Context, p *pluginhost.Process) (err error) {
		e.by = p.Info
		e.ExtractResponse, err = p.Extractor.Extract(ctx, request)
		return err
	})
	if err != nil {
		return nil, err
	}
	e.Page = cmp.Or(e.GetPage(), &furrowv1.Page{})
	e.links, e.Page.Links = job.ResolveLinks(pageURL, e.GetBaseUrl(), e.GetPage().GetLinks()), nil
	return e, nil
}

func (h *Harvester) classify(ctx context.Context, j job.Job, result *job.Result) error {
	request := &pluginv1.ClassifyRequest{Document: job.DocumentOf(result.Page), Notes: result.Story != nil}
	if result.Page.GetKind() == furrowv1.PageKind_PAGE_KIND_ARTICLE {
		request.ProcessedText = j.Settings.GetProcessedText()
	} else { // a page without a story is as relevant as what it points to
		result.LinkText = linkText(result.Links)
		request.Document.Text += result.LinkText
	}
	result.TopicRevision = j.Revision.GetNumber()
	return h.Classifier.Call(ctx, func(ctx context.Context, p *pluginhost.Process) error {
		reply, err := h.callClassifier(ctx, p, request, j.Revision)
		if err == nil {
			result.Verdict = cmp.Or(reply.GetVerdict(), &furrowv1.Verdict{})
			result.Notes, result.Plugins = reply.GetNotes(), append(result.Plugins, p.Info)
			result.Verdict.Relevance = job.Unit(result.Verdict.GetRelevance())
		}
		return err
	})
}

func storyOf(pageURL weburl.URL, page *furrowv1.Page) *dedup.Story {
	story := &dedup.Story{
		Fingerprint: dedup.New(page.GetHeadline(), page.GetText()),
		Site:        pageURL.Site(),
		Canonical:   page.GetUrl(),
	}
	if canonical, err := pageURL.Resolve(page.GetCanonicalUrl()); err == nil {
		story.Canonical = canonical.Normalize().String()
	}
	if page.GetPublishedAt() != nil {
		story.Published = page.GetPublishedAt().AsTime()
	}
	return story
}
