package ui

import (
	"cmp"
	"context"
	"errors"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/api"
)

// maxStrangerBytes is enough for the form that signs in.
const maxStrangerBytes = 64 << 10

// request is one HTTP request, with the means to answer it.
type request struct {
	*http.Request
	w   http.ResponseWriter
	ui  *UI
	api furrowv1.CrawlerServiceClient
	// ctx carries the user's token to the API.
	ctx    context.Context
	rights api.Rights
	// crawl is the one that the page is about, without its settings, or nil.
	crawl *furrowv1.Crawl
}

func (r *request) readForm() error {
	limit := r.ui.maxFormBytes
	if r.rights < api.Full {
		limit = maxStrangerBytes
	}
	r.Body = http.MaxBytesReader(r.w, r.Body, limit)
	err := r.ParseForm()
	if err == nil {
		err = r.ParseMultipartForm(limit) // all of it fits in memory, so no file is left behind
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		kib := units.Number(limit >> 10)
		return status.Errorf(codes.InvalidArgument, "the form is larger than the limit of %s KiB", kib)
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return status.Errorf(codes.InvalidArgument, "the request could not be read: %v", err)
	}
	return nil
}

// value is a field of the form or the query, fit for a protobuf string.
func (r *request) value(name string) string {
	return strings.TrimSpace(r.text(name))
}

// text is value with the white space at its ends, which a file's content needs.
func (r *request) text(name string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(r.Form.Get(name), "\r\n", "\n"), "\uFFFD")
}

// loadCrawl takes the first message of a watch, since GetCrawl would also send the seeds and the blocklist.
func (r *request) loadCrawl(name string) error {
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	watch, err := r.api.WatchCrawl(ctx, &furrowv1.WatchCrawlRequest{Name: name})
	if err != nil {
		return err
	}
	reply, err := watch.Recv()
	if name == "" || status.Code(err) == codes.NotFound {
		return status.Errorf(codes.NotFound, "there is no crawl named “%.100s”. It may have been deleted", name)
	}
	r.crawl = reply.GetCrawl()
	return err
}

// settings also gives the crawl its topic's words, which a watch leaves out too.
func (r *request) settings() (*furrowv1.CrawlSettings, error) {
	reply, err := r.api.GetCrawl(r.ctx, &furrowv1.GetCrawlRequest{Name: r.crawl.GetName()})
	r.crawl.TopicLanguages = reply.GetCrawl().GetTopicLanguages()
	return reply.GetCrawl().GetSettings(), err
}

// link is the URL of a page with names and values in turn. Empty values are left out.
func link(page string, pairs ...string) string {
	query := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			query.Set(pair[0], pair[1])
		}
	}
	return strings.TrimSuffix(page+"?"+query.Encode(), "?")
}

// link is the URL of one of the crawl's pages.
func (r *request) link(page string, pairs ...string) string {
	return link(page, append([]string{"crawl", r.crawl.GetName()}, pairs...)...)
}

// here is the URL to come back to: that of this page, or of the one that a form was sent from.
func (r *request) here() string {
	if r.Method == http.MethodPost {
		return r.back("./")
	}
	return strings.TrimSuffix(cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "./")+"?"+r.URL.RawQuery, "?")
}

var ownPage = regexp.MustCompile(`^(?:\./|[a-z-]+)(?:[?#][!-~]*)?$`)

// back is the page that a form names as the next, unless that is not one of ours.
func (r *request) back(otherwise string) string {
	if ownPage.MatchString(r.value("back")) {
		return r.value("back")
	}
	return otherwise
}

// redirect leaves the URL relative, which http.Redirect would not. The notice may be empty.
func (r *request) redirect(to, notice string) error {
	if notice != "" {
		r.leaveNotice(notice)
	}
	r.w.Header().Set("Location", to)
	r.w.WriteHeader(http.StatusSeeOther)
	return nil
}

// scripted is true of a request that the page's script makes in the background.
func (r *request) scripted() bool {
	return r.Header.Get("Furrow-Script") != ""
}

// offerAsFile has the browser save the reply under the crawl's name.
func (r *request) offerAsFile(contentType, ending string) {
	name := map[string]string{"filename": r.crawl.GetName() + ending}
	r.w.Header().Set("Content-Type", contentType)
	r.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", name))
}
