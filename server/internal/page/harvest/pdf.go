package harvest

import (
	"context"
	"errors"
	"html"
	"runtime"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/web/pdf"
)

// readPDF makes an article of a PDF. The extractor is given its text as a page, for the language, summary and the like.
func (h *Harvester) readPDF(ctx context.Context, j job.Job, file []byte, result *job.Result) error {
	doc, err := h.convertPDF(ctx, file, j.Settings.GetTimeout().AsDuration())
	switch {
	case errors.Is(err, pdf.ErrNoText):
		result.Reason, result.Detail = reason.NoText, err.Error()
		return nil
	case errors.Is(err, pdf.ErrUnreadable):
		result.Reason, result.Detail = reason.Unreadable, err.Error()
		return nil
	case err != nil:
		return err
	}
	var content strings.Builder
	for _, paragraph := range doc.Paragraphs {
		content.WriteString("<p>" + html.EscapeString(paragraph) + "</p>")
	}
	document := plainPage(doc.Title, metaTags("author", doc.Author), content.String())
	read, err := h.extract(ctx, j, j.URL, []byte(document))
	if err != nil {
		return err
	}
	takePage(j, read, result)
	page := result.Page
	page.Kind, page.KindUncertain = furrowv1.PageKind_PAGE_KIND_ARTICLE, false
	page.TextSource = furrowv1.TextSource_TEXT_SOURCE_PDF
	page.Headline, page.Text, page.Partial = doc.Title, strings.Join(doc.Paragraphs, "\n"), doc.Partial
	if !doc.Created.IsZero() && doc.Created.Before(h.fetchedAt(j).Add(24*time.Hour)) {
		page.PublishedAt, page.PublishedTimeKnown = timestamppb.New(doc.Created), true
		result.DatedByURL = true // a feed knows better when it was published
	}
	if readInstructions(result.Header, nil, j.Settings.GetUserAgent()).NoIndex {
		result.Reason = reason.NoIndex
	} else {
		result.Story = storyOf(j.URL, page)
	}
	return h.classify(ctx, j, result)
}

// convertPDF runs one pdftotext for each core at most, so that none spends its time waiting for the others.
func (h *Harvester) convertPDF(ctx context.Context, file []byte, timeout time.Duration) (*pdf.Document, error) {
	h.pdfOnce.Do(func() { h.pdfPlaces = make(chan struct{}, runtime.GOMAXPROCS(0)) })
	select {
	case h.pdfPlaces <- struct{}{}:
		defer func() { <-h.pdfPlaces }()
		return pdf.Read(ctx, file, timeout)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
