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

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/web/feed"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/render"
	"github.com/furrow/furrow/server/internal/web/robots"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// maxRetryAfter bounds what a site can ask, since a mistake would otherwise last for ever.
const maxRetryAfter = 24 * time.Hour

// Harvester does the work for one crawl.
type Harvester struct {
	Fetcher               *fetch.Fetcher
	Extractor, Classifier *pluginhost.Slot
	Browser               *render.Browser
	// Now is the crawl's clock. If it is nil, that is the machine's.
	Now func() time.Time

	subrequestRules robotsCache
	sendingModel    sync.RWMutex
	compressorOnce  sync.Once
	compressor      *zstd.Encoder
	pdfOnce         sync.Once
	pdfPlaces       chan struct{}
}

func (h *Harvester) now() time.Time {
	if h.Now == nil {
		return time.Now()
	}
	return h.Now()
}

// Fetch makes the job's request.
func (h *Harvester) Fetch(ctx context.Context, j job.Job) *job.Answer {
	if j.URL.IsPart() && j.Capture == nil { // only its feed has its text, so a later look finds it unchanged
		unsent := fetch.Response{Status: http.StatusNotModified, Unsent: true}
		return &job.Answer{Response: unsent, Reason: furrowv1.Reason_REASON_NOT_ARTICLE}
	}
	request := fetch.Request{
		URL:         j.URL,
		UserAgent:   j.Settings.GetUserAgent(),
		Cookies:     j.Cookies,
		Header:      j.Settings.WithAccount(j.URL, j.Header),
		Timeout:     j.Settings.GetTimeout().AsDuration(),
		MaxBytes:    j.Settings.GetMaxPageBytes(),
		Reservation: j.Reservation,
		PDF:         j.Settings.GetPdf() && j.Purpose == job.Page,
		AnyType:     j.Purpose == job.Sitemap || j.Purpose == job.Robots,
	}
	switch j.Purpose {
	case job.Sitemap:
		request.MaxBytes = j.Settings.GetMaxSitemapBytes()
	case job.Robots:
		request.MaxBytes = robots.MaxBytes
	default: // a seed, or what it redirects to, may turn out to be a sitemap
		request.MaxBytes = max(request.MaxBytes, j.Settings.GetMaxSitemapBytes())
		request.MaxBytesFor = func(head []byte) int64 {
			if feed.IsSitemap(head) {
				return j.Settings.GetMaxSitemapBytes()
			}
			return j.Settings.GetMaxPageBytes()
		}
	}
	start := time.Now()
	response, err := h.get(ctx, j, request)
	answer := &job.Answer{Response: response, Took: time.Since(start) - j.Reservation.Waited()}
	if err != nil {
		answer.Reason, answer.Detail = reasonFor(err), err.Error()
	} else {
		readStatus(answer, j.URL, h.now())
	}
	return answer
}

func (h *Harvester) get(ctx context.Context, j job.Job, request fetch.Request) (fetch.Response, error) {
	if j.Capture != nil {
		return fetch.Replay(j.Capture.Response, request)
	}
	return h.Fetcher.Get(ctx, request)
}

// fetchedAt is the time that a page's "yesterday" counts from.
func (h *Harvester) fetchedAt(j job.Job) time.Time {
	if j.Capture != nil {
		return j.Capture.At
	}
	return h.now()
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

func readStatus(a *job.Answer, from weburl.URL, now time.Time) {
	isChallenge := a.IsChallenge()
	if a.Status/100 == 2 && !isChallenge {
		return
	}
	a.Detail = strings.TrimSpace(fmt.Sprintf("HTTP %d %s", a.Status, http.StatusText(a.Status)))
	switch location := a.Header.Get("Location"); {
	case isChallenge:
		a.Reason, a.RetryAfter = furrowv1.Reason_REASON_BOT_CHALLENGE, retryAfter(a.Header, now)
		a.Detail = "a challenge for bots (" + a.Detail + "), which Furrow does not try to pass"
		a.Challenged = true
	case a.Status/100 == 3 && location != "" && !a.Unchanged():
		redirectTo(a, from, location)
	case a.Status >= 500, a.Status == http.StatusTooManyRequests, a.Status == http.StatusRequestTimeout:
		a.Reason, a.RetryAfter = furrowv1.Reason_REASON_SERVER_ERROR, retryAfter(a.Header, now)
	default:
		a.Reason = furrowv1.Reason_REASON_HTTP_ERROR
	}
}

func redirectTo(a *job.Answer, from weburl.URL, location string) {
	target, err := from.Resolve(location)
	if err != nil {
		a.Reason, a.Detail = furrowv1.Reason_REASON_BAD_REDIRECT, fmt.Sprintf("redirects to %.200q: %v", location, err)
		return
	}
	a.Reason, a.Detail, a.Redirect = furrowv1.Reason_REASON_REDIRECTED, "to "+target.Normalize().String(), target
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
