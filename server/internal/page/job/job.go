// Package job holds the plain types that pass between the stages of a crawl. It imports none of the stages.
package job

import (
	"context"
	"errors"
	"net/http"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/siteprofile"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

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
	Settings *Settings
	// Render is the setting for this page. Again is true if it has been read before.
	Render furrowv1.Render
	Again  bool
	// LikelyKind settles the page's kind if the extractor is not sure of it. It may be unspecified.
	LikelyKind furrowv1.PageKind
	// Site is what the crawl has learnt of the page's site.
	Site siteprofile.Hints
	// FeedText is a document made of the story's entry in its publisher's feed. It fills in what the page lacks.
	FeedText string
	// KeepBody asks for the answer's Kept.
	KeepBody bool
	// Capture is set if the answer has been recorded, and no request is to be made.
	Capture *Capture `cbor:"-"`
	// Reservation makes a large page wait its turn. Whoever runs the job releases it once the result is handed on.
	Reservation *fetch.Reservation `cbor:"-"`
	// Revision is nil until something has been learnt of the topic.
	Revision *pluginv1.TopicRevision
}

// Capture is an answer from an archive.
type Capture struct {
	// Response has the bytes of an HTTP/1.1 response.
	Response []byte
	At       time.Time
}

// Runner does jobs, on this machine or on a worker.
type Runner interface {
	// Do makes the job's request and reads the answer. It calls answered exactly once, when the host is done with.
	// An error says nothing about the page.
	Do(ctx context.Context, j Job, answered func(*Answer)) (*Result, error)
}

// The ways in which a worker can fail to do a job. Its URL simply goes on waiting.
var (
	// ErrUnclaimed means that no request was made.
	ErrUnclaimed = errors.New("no worker took the job")
	// ErrLost means that one may have been.
	ErrLost = errors.New("the worker gave no result")
)
