package fetch

import (
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// proxyRest is how long a dead proxy is passed over before it is tried again.
const proxyRest = 30 * time.Second

// ParseProxy reads a proxy's URL. Its errors never repeat the URL, which may hold a password.
func ParseProxy(raw string) (*url.URL, error) {
	raw = strings.TrimSpace(raw)
	if !strings.Contains(raw, "://") {
		raw = "http://" + raw
	}
	proxy, err := url.Parse(raw)
	if err != nil || proxy.Hostname() == "" || len(proxy.Path) > 1 || proxy.RawQuery+proxy.Fragment != "" ||
		!slices.Contains([]string{"http", "https", "socks5", "socks5h"}, proxy.Scheme) {
		return nil, errors.New("write it as http://, https:// or socks5://[USER:PASSWORD@]HOST:PORT, " +
			"with the password percent-encoded")
	}
	return proxy, nil
}

// route is one way out: through a proxy, or direct.
type route struct {
	proxy     *url.URL
	transport *chainCompleter
	restUntil time.Time
}

// routes chooses the way out for each request.
type routes struct {
	direct  *route
	fromEnv func(*url.URL) (*url.URL, error)
	guard   guard
	roots   *x509.CertPool
	rest    time.Duration

	mu       sync.Mutex
	rotation []*route
	turn     int
	envRoute map[string]*route
	// pinned holds the route that each host answered with 403 or 429. That host is asked by no other route.
	pinned map[string]*route
}

func newRoutes(proxies []*url.URL, g guard, roots *x509.CertPool) *routes {
	r := &routes{
		fromEnv:  httpproxy.FromEnvironment().ProxyFunc(),
		guard:    g,
		roots:    roots,
		rest:     proxyRest,
		envRoute: map[string]*route{},
		pinned:   map[string]*route{},
	}
	r.direct = r.through(nil)
	for _, proxy := range proxies {
		r.rotation = append(r.rotation, r.through(proxy))
	}
	return r
}

// through makes the route through a proxy, or with nil the direct one.
func (r *routes) through(proxy *url.URL) *route {
	dial := r.guard.dial
	if proxy != nil {
		dial = r.guard.network.DialContext // the operator's own proxy may well be private
	}
	open := func() *http.Transport { return newTransport(proxy, dial, r.roots) }
	via := &route{proxy: proxy}
	download := issuerDownloads{routes: r, site: via}
	via.transport = &chainCompleter{newTransport: open, plain: open(), roots: r.roots, download: download}
	return via
}

// roundTrip moves on to the next proxy only when one has passed nothing on, so the site sees a single request.
// unsent means that none did.
func (r *routes) roundTrip(request *http.Request) (answer *http.Response, unsent bool, err error) {
	candidates, err := r.choose(request.URL)
	if err != nil {
		return nil, true, err
	}
	for i, via := range candidates {
		if via.proxy == nil {
			answer, err = via.transport.RoundTrip(request)
			return answer, false, err
		}
		answer, unsent, err = via.send(request)
		if err == nil {
			// A refused tunnel may be the site's fault. It is blamed on the proxy only once another proxy gets through.
			r.startBackoff(candidates[:i]...)
			r.noteAnswer(via, request.URL.Hostname(), answer.StatusCode)
			return answer, false, nil
		}
		silent := request.Context().Err() != nil
		if silent || isDeadProxy(err) {
			r.startBackoff(via)
		}
		err = fmt.Errorf("through proxy %s: %w", via.proxy.Host, err)
		if silent || !unsent {
			break
		}
	}
	return nil, unsent, err
}

// send makes a request through the route's proxy. unsent means that it failed before the site could hear of it.
func (via *route) send(request *http.Request) (_ *http.Response, unsent bool, _ error) {
	var connected atomic.Bool
	request = request.WithContext(httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{
		TLSHandshakeStart: func() { connected.Store(true) },
		GotConn:           func(httptrace.GotConnInfo) { connected.Store(true) },
	}))
	if request.GetBody != nil {
		request.Body, _ = request.GetBody() // it is in memory, and another proxy may have read it
	}
	answer, err := via.transport.RoundTrip(request)
	if err == nil && answer.StatusCode == http.StatusProxyAuthRequired {
		_ = answer.Body.Close()
		return nil, true, errProxyRefuses
	}
	return answer, err != nil && (!connected.Load() || isDeadProxy(err)), err
}

// isDeadProxy is true of the errors that cannot be the site's fault.
func isDeadProxy(err error) bool {
	var op *net.OpError
	if !errors.As(err, &op) {
		return errors.Is(err, errProxyRefuses)
	}
	// A SOCKS proxy that cannot reach the site says "unknown error ...", and is itself alive.
	return op.Op == "proxyconnect" || op.Op == "socks connect" && !strings.Contains(op.Err.Error(), "unknown error")
}

// choose lists the routes to try, in order: the resting ones come last.
func (r *routes) choose(target *url.URL) ([]*route, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.rotation) == 0 {
		via, err := r.byEnvironment(target)
		return []*route{via}, err
	}
	if via := r.pinned[target.Hostname()]; via != nil {
		return []*route{via}, nil
	}
	var fit, resting []*route
	for _, via := range r.rotation {
		if time.Now().Before(via.restUntil) {
			resting = append(resting, via)
		} else {
			fit = append(fit, via)
		}
	}
	first := r.turn % max(len(fit), 1)
	r.turn++
	return slices.Concat(fit[first:], fit[:first], resting), nil
}

func (r *routes) byEnvironment(target *url.URL) (*route, error) {
	proxy, err := r.fromEnv(target)
	if err != nil {
		return nil, errors.New("the proxy in HTTP_PROXY or HTTPS_PROXY cannot be used")
	}
	if proxy == nil {
		return r.direct, nil
	}
	if r.envRoute[proxy.String()] == nil {
		r.envRoute[proxy.String()] = r.through(proxy)
	}
	return r.envRoute[proxy.String()], nil
}

func (r *routes) noteAnswer(via *route, host string, status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	via.restUntil = time.Time{}
	if len(r.rotation) > 1 && (status == http.StatusForbidden || status == http.StatusTooManyRequests) {
		r.pinned[host] = via
	}
}

func (r *routes) startBackoff(failed ...*route) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, via := range failed {
		via.restUntil = time.Now().Add(r.rest)
	}
}

func (r *routes) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.direct.transport.closeIdleConnections()
	for _, via := range slices.AppendSeq(slices.Clone(r.rotation), maps.Values(r.envRoute)) {
		via.transport.closeIdleConnections()
	}
}
