package harvest

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/web/feed"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	// leastFeedText is in bytes. A shorter content is a teaser, unless the entry has no page: then leastNotes will do.
	leastFeedText = 300
	leastNotes    = 60
)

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

// textOf is an entry's full text as HTML or, failing that, its description.
func textOf(entry feed.Entry) string {
	return cmp.Or(entry.Content, entry.Description)
}

// documentOf makes a page of a feed's entry. Its head has the authors and categories, and it has a body if the entry
// has text enough. It is empty if the entry has none of those.
func documentOf(entry feed.Entry, target weburl.URL) string {
	head := metaTags("author", entry.Authors...) + metaTags("category", entry.Categories...)
	if target.IsPart() && entry.Enclosure != "" {
		head += `<link rel="canonical" href="` + html.EscapeString(entry.Enclosure) + `">`
	}
	switch text := textOf(entry); {
	case len(entry.Content) >= leastFeedText, (target.IsPart() || entry.IsRecording) && len(text) >= leastNotes:
		return plainPage(entry.Title, head, text)
	default:
		return head
	}
}

func metaTags(name string, contents ...string) string {
	var tags strings.Builder
	for _, content := range contents {
		fmt.Fprintf(&tags, `<meta name="%s" content="%s">`, name, html.EscapeString(content))
	}
	return tags.String()
}

// plainPage wraps a story that came without a page, so that any extractor can read it.
func plainPage(title, head, body string) string {
	title = html.EscapeString(title)
	return "<html><head><title>" + title + "</title>" + head + "</head>" +
		job.BodyStart + "<h1>" + title + "</h1>" + body + "</article></body></html>"
}

// takeFeedNames gives a page the authors of its feed's entry if it names none, and adds the entry's categories.
func takeFeedNames(page *furrowv1.Page, document string) {
	if document == "" {
		return
	}
	head, _, _ := strings.Cut(document, job.BodyStart)
	isSigned := len(page.GetAuthors()) > 0
	for meta := range fetch.MetaTags([]byte(head)) {
		isSame := func(known string) bool { return strings.EqualFold(known, meta.Content) }
		switch {
		case meta.Name == "author" && !isSigned && meta.Content != "" && !isSame(page.GetSiteName()):
			page.Authors = append(page.Authors, meta.Content)
		case meta.Name == "category" && !isSame(page.GetSection()) && !slices.ContainsFunc(page.GetTags(), isSame):
			page.Tags = append(page.Tags, meta.Content)
		}
	}
}

// readFeedText puts the feed's text in the place of a page that was refused or empty, or that does not exist.
func (h *Harvester) readFeedText(ctx context.Context, j job.Job, result *job.Result) error {
	if !job.HasBody(j.FeedText) {
		return nil
	}
	read, err := h.extract(ctx, j, j.URL, []byte(j.FeedText))
	if err != nil {
		return err
	}
	isStory := read.GetPage().GetKind() == furrowv1.PageKind_PAGE_KIND_ARTICLE
	if !isStory && (!j.URL.IsPart() || read.GetPage().GetText() == "") {
		return nil
	}
	isPaid := result.Page.GetPartial()
	takePage(j, read, result)
	page := result.Page
	page.Kind, page.KindUncertain = furrowv1.PageKind_PAGE_KIND_ARTICLE, false
	page.TextSource = furrowv1.TextSource_TEXT_SOURCE_FEED
	page.Partial = isPaid || page.GetPartial() || cutOff.MatchString(page.GetText())
	page.NextPageUrl = ""
	result.Detail = "its text is from its feed, as the page gave " + cmp.Or(result.Detail, "none")
	result.Reason, result.Textless = reason.None, false
	result.Document, result.Layout, result.LinkText = nil, nil, ""
	result.Story = storyOf(j.URL, page)
	if j.URL.IsPart() {
		result.Detail, result.Story.Canonical = "its text is from its feed, as it has no page", page.GetUrl()
	}
	return h.classify(ctx, j, result)
}
