package harvest

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"net/http"
	"regexp"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/web/feed"
)

// leastFeedText is in bytes. A shorter content is a teaser.
const leastFeedText = 300

// cutOff is how a feed ends a text that goes on in the page.
var cutOff = regexp.MustCompile(`(?i)(?:…|\.\.\.|read more|continue reading)\W*$`)

// isRefusal is true of a status that keeps this visitor from a page that is there.
func isRefusal(status int) bool {
	switch status {
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusNotAcceptable:
		return true
	default:
		return false
	}
}

// documentOf makes a page of a feed's entry, so that any extractor can read it.
func documentOf(entry feed.Entry) string {
	const layout = `<html><head><title>%[1]s</title><meta name="author" content="%[2]s"></head>` +
		`<body><article><h1>%[1]s</h1>%[3]s</article></body></html>`
	return fmt.Sprintf(layout, html.EscapeString(entry.Title), html.EscapeString(entry.Author), entry.Content)
}

// readFeedText puts the feed's text in the place of a page that was refused or empty.
func (h *Harvester) readFeedText(ctx context.Context, j job.Job, result *job.Result) error {
	read, err := h.extract(ctx, j, j.URL, []byte(j.FeedText))
	if err != nil || read.GetPage().GetKind() != furrowv1.PageKind_PAGE_KIND_ARTICLE {
		return err
	}
	j.LikelyKind = furrowv1.PageKind_PAGE_KIND_ARTICLE
	isPaid := result.Page.GetPartial()
	takePage(j, read, result)
	page := result.Page
	page.TextSource = furrowv1.TextSource_TEXT_SOURCE_FEED
	page.Partial = isPaid || page.GetPartial() || cutOff.MatchString(page.GetText())
	page.NextPageUrl = ""
	result.Detail = "its text is from its feed, as the page gave " + cmp.Or(result.Detail, "none")
	result.Reason, result.Textless = reason.None, false
	result.Document, result.Layout, result.LinkText = nil, nil, ""
	result.Story = storyOf(j.URL, page)
	return h.classify(ctx, j, result)
}
