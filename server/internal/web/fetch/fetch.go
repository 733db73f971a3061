// Package fetch makes single HTTP requests and turns their bodies into text.
// It follows no redirect and tries nothing twice: the frontier decides those.
package fetch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

// The ways in which a request fails, beside those of the network.
var (
	ErrPrivateAddress = errors.New("a private address")
	ErrTooLarge       = errors.New("over the size limit")
	ErrUnreadable     = errors.New("unreadable body")
	ErrDownload       = errors.New("not a page")
	ErrTimeout        = errors.New("timed out")
)

// Config holds the operator's settings.
type Config struct {
	// Proxies are used in rotation. With none, the environment's are used.
	Proxies      []*url.URL
	AllowPrivate bool
	// Network is the real one if nil.
	Network Network
	// Roots are the trusted authorities, the system's if nil.
	Roots *x509.CertPool
}

// Fetcher makes requests over connections that it keeps alive.
type Fetcher struct {
	guard  guard
	routes *routes
	memory *Memory
}

// New returns a Fetcher.
func New(config Config) *Fetcher {
	if config.Network == nil {
		config.Network = realNetwork{Resolver: net.DefaultResolver, Dialer: &net.Dialer{Timeout: 15 * time.Second}}
	}
	g := guard{network: config.Network, allowPrivate: config.AllowPrivate}
	return &Fetcher{guard: g, routes: newRoutes(config.Proxies, g, config.Roots), memory: newMemory()}
}

// Memory is shared by all who use the Fetcher.
func (f *Fetcher) Memory() *Memory { return f.memory }

// Request is one request.
type Request struct {
	// Method is GET if empty.
	Method    string
	Body      []byte
	URL       weburl.URL
	UserAgent string
	Cookies   []*http.Cookie
	// Header is sent beside the usual fields, or in their place.
	Header http.Header
	// Timeout covers the whole request, body included.
	Timeout time.Duration
	// MaxBytes limits the body once decompressed.
	MaxBytes int64
	// MaxBytesFor, if set, can lower that limit once the first bytes show what the body is.
	MaxBytesFor func(head []byte) int64
	// AnyType reads the body whatever type the headers give it.
	AnyType bool
	// PDF reads a PDF too.
	PDF bool
	// Reservation, if set, makes a large body wait for room. That wait is no part of the timeout.
	Reservation *Reservation
}

// Response is what a site answered. Only a 2xx answer has a body.
type Response struct {
	Status int
	Header http.Header
	// Body is decompressed, but still in its own charset.
	Body []byte
	// Sent and Received count the bytes of headers and compressed bodies, as HTTP/1.1 has them.
	Sent, Received int64
	// Unsent is true if no proxy passed the request on.
	Unsent bool
}

// Get makes the request. If the failure came after the headers, the Response
// is filled in too; after ErrTooLarge it holds the first part of the body.
func (f *Fetcher) Get(ctx context.Context, req Request) (Response, error) {
	if err := f.guard.checkName(req.URL.Hostname()); err != nil {
		return Response{}, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timeout := startTimeout(req.Timeout, func() { cancel(ErrTimeout) })
	defer timeout.pause()
	var used usedConn
	response, err := f.get(used.trace(ctx), req, timeout)
	if err != nil && errors.Is(context.Cause(ctx), ErrTimeout) {
		used.closeIfSilent(req.Timeout / 2)
		err = fmt.Errorf("%w after %v", ErrTimeout, req.Timeout)
	}
	return response, err
}

func (f *Fetcher) get(ctx context.Context, req Request, timeout *timeout) (response Response, _ error) {
	request := (&http.Request{Method: cmp.Or(req.Method, http.MethodGet), URL: req.URL.Std(), Header: http.Header{
		"User-Agent":      {req.UserAgent},
		"Accept":          {"text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"},
		"Accept-Encoding": {"gzip, deflate, br, zstd"},
		// Some servers refuse a request without this field. Naming a language would make others serve a translation.
		"Accept-Language": {"*"},
	}}).WithContext(ctx)
	maps.Copy(request.Header, req.Header)
	if len(req.Body) > 0 {
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(req.Body)), nil }
		request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(req.Body)), int64(len(req.Body))
	}
	addCookies(request.Header, req.Cookies)
	answer, unsent, err := f.routes.roundTrip(request)
	if err != nil {
		return Response{Unsent: unsent}, err
	}
	response = Response{Status: answer.StatusCode, Header: answer.Header}
	opening := request.Method + " " + req.URL.Path + req.URL.Query + " HTTP/1.1\r\nHost: " + req.URL.Host
	response.Sent = headBytes(opening, request.Header) + request.ContentLength
	counted := &countedBody{ReadCloser: answer.Body}
	answer.Body = counted
	defer func() {
		_ = counted.Close()
		response.Received = headBytes(answer.Proto+" "+answer.Status, answer.Header) + counted.bytes
	}()

	if answer.StatusCode/100 != 2 {
		discard(answer.Body)
		return response, nil
	}
	if err := req.checkType(answer.Header); err != nil {
		return response, err
	}
	response.Body, err = readBody(answer, req, func(size int) error { return req.Reservation.grow(ctx, size, timeout) })
	return response, err
}

// discard reads a short body to its end, which keeps the connection alive,
// but gives up on a long or slow one.
func discard(body io.ReadCloser) {
	timer := time.AfterFunc(200*time.Millisecond, func() { _ = body.Close() })
	defer timer.Stop()
	_, _ = io.CopyN(io.Discard, body, 64<<10)
}

// Close drops the idle connections.
func (f *Fetcher) Close() {
	f.routes.close()
}
