package fetch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// proxyRest is how long a dead proxy is passed over before it is tried again.
const proxyRest = 30 * time.Second

var errProxyRefuses = errors.New("it wants a valid user name and password")

// ParseProxy reads a proxy's address. Its errors never repeat the address, which may hold a password.
func ParseProxy(raw string) (*url.URL, error) {
	raw = strings.TrimSpace(raw)
	if !strings.Contains(raw, "://") {
		raw = "http://" + raw
	}
	proxy, err := url.Parse(raw)
	if err != nil || proxy.Hostname() == "" || len(proxy.Path) > 1 || proxy.RawQuery+proxy.Fragment != "" ||
		!slices.Contains([]string{"http", "https", "socks5", "socks5h"}, proxy.Scheme) {
		return nil, errors.New("write it as http://, https:// or socks5://[USER:PASSWORD@]HOST:PORT, with the password percent-encoded")
	}
	return proxy, nil
}

// route is one way out: through a proxy, or direct.
type route struct {
	proxy     *url.URL
	transport *http.Transport
	restUntil time.Time
}

// routes chooses the way out for each request.
type routes struct {
	direct    *route
	fromEnv   func(*url.URL) (*url.URL, error)
	dialProxy func(ctx context.Context, network, address string) (net.Conn, error)
	rest      time.Duration

	mu       sync.Mutex
	rotation []*route
	turn     int
	envRoute map[string]*route
	// pinned holds the hosts that have said 403 or 429. They hear from that proxy alone.
	pinned map[string]*route
}

func newRoutes(proxies []*url.URL, g guard) *routes {
	r := &routes{
		direct:    &route{transport: newTransport(nil, g.dial)},
		fromEnv:   httpproxy.FromEnvironment().ProxyFunc(),
		dialProxy: g.network.DialContext, // the operator's own proxy may well be private
		rest:      proxyRest,
		envRoute:  map[string]*route{},
		pinned:    map[string]*route{},
	}
	for _, proxy := range proxies {
		r.rotation = append(r.rotation, r.through(proxy))
	}
	return r
}

func (r *routes) through(proxy *url.URL) *route {
	return &route{proxy: proxy, transport: newTransport(proxy, r.dialProxy)}
}

func newTransport(proxy *url.URL, dial func(context.Context, string, string) (net.Conn, error)) *http.Transport {
	idlePerHost := 2
	if proxy != nil {
		idlePerHost = 256 // plain HTTP to every site shares the proxy's connections
	}
	return &http.Transport{
		Proxy:                  http.ProxyURL(proxy),
		DialContext:            dial,
		ForceAttemptHTTP2:      true,
		DisableCompression:     true,
		MaxIdleConns:           1024,
		MaxIdleConnsPerHost:    idlePerHost,
		IdleConnTimeout:        90 * time.Second,
		TLSHandshakeTimeout:    15 * time.Second,
		MaxResponseHeaderBytes: 256 << 10,
		ReadBufferSize:         16 << 10,
		OnProxyConnectResponse: func(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
			if answer.StatusCode == http.StatusProxyAuthRequired {
				return errProxyRefuses
			}
			return nil
		},
	}
}

// roundTrip moves on to the next proxy only when one is dead, so the site sees a single request.
func (r *routes) roundTrip(request *http.Request) (*http.Response, error) {
	candidates, err := r.choose(request.URL)
	if err != nil {
		return nil, err
	}
	for _, via := range candidates {
		var answer *http.Response
		answer, err = via.transport.RoundTrip(request)
		if via.proxy == nil {
			return answer, err
		}
		if err == nil && answer.StatusCode == http.StatusProxyAuthRequired {
			_ = answer.Body.Close()
			err = errProxyRefuses
		}
		if err == nil {
			r.noteAnswer(via, request.URL.Hostname(), answer.StatusCode)
			return answer, nil
		}
		dead, silent := isProxyFault(err), request.Context().Err() != nil
		if dead || silent {
			r.startBackoff(via)
		}
		err = fmt.Errorf("through proxy %s: %w", via.proxy.Host, err)
		if !dead || silent {
			break
		}
	}
	return nil, err
}

func isProxyFault(err error) bool {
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

func (r *routes) startBackoff(via *route) {
	r.mu.Lock()
	defer r.mu.Unlock()
	via.restUntil = time.Now().Add(r.rest)
}

func (r *routes) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.direct.transport.CloseIdleConnections()
	for _, via := range slices.AppendSeq(slices.Clone(r.rotation), maps.Values(r.envRoute)) {
		via.transport.CloseIdleConnections()
	}
}
