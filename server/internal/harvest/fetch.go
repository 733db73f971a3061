// Package harvest turns one lease into one result: it fetches, extracts and
// classifies. It touches no state of the crawl, and decides nothing about what
// to fetch next.
package harvest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/fetch"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/render"
	"github.com/furrow/furrow/server/internal/robots"
	"github.com/furrow/furrow/server/internal/weburl"
)

// maxRetryAfter bounds what a site can ask, since a mistake would otherwise last for ever.
const maxRetryAfter = 24 * time.Hour

// RedirectPrefix stands before the target in the detail of a redirect.
const RedirectPrefix = "to "

// Harvester does the work for one crawl.
type Harvester struct {
	Fetcher               *fetch.Fetcher
	Extractor, Classifier *pluginhost.Slot
	Browser               *render.Browser

	subrequestRules robotsCache
	packerOnce      sync.Once
	packer          *zstd.Encoder
}

// Purpose says what a request is expected to bring.
type Purpose int

// The purposes differ in their size limits. A page may still turn out to be a feed.
const (
	Page Purpose = iota
	Sitemap
	Robots
	// Results are those of a search form, and never an article.
	Results
)

// Job is one request, with all that is needed to make it and to read the answer.
type Job struct {
	URL     weburl.URL
	Purpose Purpose
	Cookies []*http.Cookie
	// Header holds any further fields of the request, such as validators.
	Header   http.Header
	Settings *Brief
	// Render is the setting for this page. Again is true if it has been read before.
	Render furrowv1.Render
	Again  bool
	// Revision is nil until the topic has been widened.
	Revision *pluginv1.TopicRevision
}

// Answer is what one request brought.
type Answer struct {
	fetch.Response
	// Reason is unspecified when there is a body to read.
	Reason furrowv1.Reason
	Detail string
	// Redirect is the target when Reason is REDIRECTED.
	Redirect weburl.URL
	// RetryAfter is how long the host asked to be left alone.
	RetryAfter time.Duration
	Took       time.Duration
}

// Retryable reports whether the request failed in a way that is worth another try.
func (a *Answer) Retryable() bool {
	return a.Reason == furrowv1.Reason_REASON_SERVER_ERROR || a.Reason == furrowv1.Reason_REASON_NETWORK_ERROR || a.Reason == furrowv1.Reason_REASON_TIMEOUT
}

// Unchanged reports whether the site said that the request's validators still hold.
func (a *Answer) Unchanged() bool {
	return a.Status == http.StatusNotModified
}

// Cookies are those that the answer sets.
func (a *Answer) Cookies() []*http.Cookie {
	return (&http.Response{Header: a.Header}).Cookies()
}

// Fetch makes the job's request.
func (h *Harvester) Fetch(ctx context.Context, job Job) *Answer {
	request := fetch.Request{
		URL:       job.URL,
		UserAgent: job.Settings.GetUserAgent(),
		Cookies:   job.Cookies,
		Header:    job.Settings.withAccount(job.URL, job.Header),
		Timeout:   job.Settings.GetTimeout().AsDuration(),
		MaxBytes:  job.Settings.GetMaxPageBytes(),
		AnyType:   job.Purpose == Sitemap || job.Purpose == Robots,
	}
	switch job.Purpose {
	case Sitemap:
		request.MaxBytes = job.Settings.GetMaxSitemapBytes()
	case Robots:
		request.MaxBytes = robots.MaxBytes
	}
	start := time.Now()
	response, err := h.Fetcher.Get(ctx, request)
	answer := &Answer{Response: response, Took: time.Since(start)}
	if err != nil {
		answer.Reason, answer.Detail = reasonFor(err), err.Error()
	} else {
		answer.readStatus(job.URL)
	}
	return answer
}

func reasonFor(err error) furrowv1.Reason {
	switch {
	case errors.Is(err, fetch.ErrPrivateAddress):
		return furrowv1.Reason_REASON_PRIVATE_ADDRESS
	case errors.Is(err, fetch.ErrTooLarge):
		return furrowv1.Reason_REASON_TOO_LARGE
	case errors.Is(err, fetch.ErrDownload):
		return furrowv1.Reason_REASON_DOWNLOAD
	case errors.Is(err, fetch.ErrUnreadable):
		return furrowv1.Reason_REASON_UNREADABLE
	case errors.Is(err, fetch.ErrTimeout):
		return furrowv1.Reason_REASON_TIMEOUT
	default:
		return furrowv1.Reason_REASON_NETWORK_ERROR
	}
}

func (a *Answer) readStatus(from weburl.URL) {
	if a.Status/100 == 2 {
		return
	}
	a.Detail = strings.TrimSpace(fmt.Sprintf("HTTP %d %s", a.Status, http.StatusText(a.Status)))
	switch location := a.Header.Get("Location"); {
	case a.Status/100 == 3 && location != "" && !a.Unchanged():
		a.redirectTo(from, location)
	case a.Status >= 500, a.Status == http.StatusTooManyRequests, a.Status == http.StatusRequestTimeout:
		a.Reason, a.RetryAfter = furrowv1.Reason_REASON_SERVER_ERROR, retryAfter(a.Header, time.Now())
	default:
		a.Reason = furrowv1.Reason_REASON_HTTP_ERROR
	}
}

func (a *Answer) redirectTo(from weburl.URL, location string) {
	target, err := from.Resolve(location)
	if err != nil {
		a.Reason, a.Detail = furrowv1.Reason_REASON_BAD_REDIRECT, fmt.Sprintf("redirects to %.200q: %v", location, err)
		return
	}
	a.Reason, a.Detail, a.Redirect = furrowv1.Reason_REASON_REDIRECTED, RedirectPrefix+target.Normalize().String(), target
}

// retryAfter reads seconds or a date. A date is held against the server's own clock, which may be off.
func retryAfter(header http.Header, now time.Time) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if theirs, err := http.ParseTime(header.Get("Date")); err == nil {
		now = theirs
	}
	return min(max(until.Sub(now), 0), maxRetryAfter)
}

// RobotsFile reads the answer to a request for robots.txt. It returns nil if the matter is still open.
func (a *Answer) RobotsFile() *robots.File {
	switch a.Reason {
	case furrowv1.Reason_REASON_UNSPECIFIED, furrowv1.Reason_REASON_TOO_LARGE:
		return robots.Parse(a.Body)
	case furrowv1.Reason_REASON_HTTP_ERROR, furrowv1.Reason_REASON_DOWNLOAD, furrowv1.Reason_REASON_BAD_REDIRECT:
		return &robots.File{}
	default:
		return nil
	}
}
