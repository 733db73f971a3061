package fetch

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const secureFarm = "https://farm.test/"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// issue signs a certificate, with its own key if there is no issuer.
func issue(template x509.Certificate, issuer *tls.Certificate) *tls.Certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template.Subject = pkix.Name{CommonName: rand.Text()}
	template.BasicConstraintsValid = true
	if template.NotAfter.IsZero() {
		template.NotAfter = time.Now().Add(time.Hour)
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: &template, PrivateKey: key}
	}
	der := must(x509.CreateCertificate(rand.Reader, &template, issuer.Leaf, key.Public(), issuer.PrivateKey))
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: must(x509.ParseCertificate(der))}
}

func newRoot() (*tls.Certificate, *x509.CertPool) {
	root := issue(x509.Certificate{IsCA: true}, nil)
	pool := x509.NewCertPool()
	pool.AddCert(root.Leaf)
	return root, pool
}

func forFarm(issuerURLs ...string) x509.Certificate {
	return x509.Certificate{
		DNSNames: []string{"farm.test"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		IssuingCertificateURL: issuerURLs,
	}
}

// serveTLS offers HTTP/2. It asks for its certificate at each handshake.
func serveTLS(t *testing.T, certificate func() *tls.Certificate, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2 = true
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		return &tls.Config{Certificates: []tls.Certificate{*certificate()}, NextProtos: []string{"h2", "http/1.1"}}, nil
	}}
	server.StartTLS()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

func fixed(certificate *tls.Certificate) func() *tls.Certificate {
	return func() *tls.Certificate { return certificate }
}

func sayProtocol(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Via", r.Proto)
}

// tunnels leads every CONNECT to one server, and answers other requests itself.
type tunnels struct {
	to    *httptest.Server
	plain http.HandlerFunc
	// opened counts the tunnels. The bytes of the first few, up to dropped, vanish.
	opened, dropped atomic.Int32
}

func (p *tunnels) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		p.plain(w, r)
		return
	}
	number := p.opened.Add(1)
	site := must(net.Dial("tcp", p.to.Listener.Addr().String()))
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(err)
	}
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	relay := func(to, from net.Conn) {
		defer func() { _ = to.Close() }()
		buffer := make([]byte, 4096)
		for {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			if number > p.dropped.Load() {
				_, _ = to.Write(buffer[:n])
			}
		}
	}
	go relay(site, client)
	relay(client, site)
}

func proxies(servers ...*httptest.Server) (all []*url.URL) {
	for _, server := range servers {
		all = append(all, must(ParseProxy(server.URL)))
	}
	return all
}

func TestADeadHTTP2ConnectionCostsOneTimeout(t *testing.T) {
	root, roots := newRoot()
	proxy := &tunnels{to: serveTLS(t, fixed(issue(forFarm(), root)), sayProtocol)}
	fetcher := New(Config{Proxies: proxies(serve(t, proxy.ServeHTTP)), Roots: roots})
	if got := via(t, fetcher, secureFarm); got != "HTTP/2.0" {
		t.Fatalf("the site was asked in %s", got)
	}
	proxy.dropped.Store(1)
	brief := request(t, secureFarm)
	brief.Timeout = 100 * time.Millisecond
	if _, err := fetcher.Get(t.Context(), brief); !errors.Is(err, ErrTimeout) {
		t.Fatalf("got %v", err)
	}
	// A request that comes before net/http has noticed the closing fails at once.
	_, err := fetcher.Get(t.Context(), request(t, secureFarm))
	for errors.Is(err, net.ErrClosed) {
		_, err = fetcher.Get(t.Context(), request(t, secureFarm))
	}
	if err != nil || proxy.opened.Load() != 2 {
		t.Errorf("got %v with %d connections", err, proxy.opened.Load())
	}
}

func TestASlowPageDoesNotCloseABusyHTTP2Connection(t *testing.T) {
	root, roots := newRoot()
	proxy := &tunnels{to: serveTLS(t, fixed(issue(forFarm(), root)), func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			<-r.Context().Done()
		}
	})}
	fetcher := New(Config{Proxies: proxies(serve(t, proxy.ServeHTTP)), Roots: roots})
	via(t, fetcher, secureFarm)
	slow := request(t, secureFarm+"slow")
	slow.Timeout = 2 * time.Second
	var timedOut atomic.Bool
	go func() {
		_, _ = fetcher.Get(t.Context(), slow)
		timedOut.Store(true)
	}()
	for !timedOut.Load() {
		via(t, fetcher, secureFarm)
	}
	via(t, fetcher, secureFarm)
	if proxy.opened.Load() != 1 {
		t.Errorf("%d connections", proxy.opened.Load())
	}
}

func TestAnHTTPSProxyThatOffersHTTP2IsUsable(t *testing.T) {
	root, roots := newRoot()
	certificate := fixed(issue(forFarm(), root))
	site := serveTLS(t, certificate, sayProtocol)
	proxy := serveTLS(t, certificate, (&tunnels{to: site, plain: sayProtocol}).ServeHTTP)
	if got := via(t, New(Config{Proxies: proxies(proxy), Roots: roots}), secureFarm, farm); got != "HTTP/2.0HTTP/1.1" {
		t.Errorf("got %s", got)
	}
	_, others := newRoot()
	got, err := New(Config{Proxies: proxies(proxy), Roots: others}).Get(t.Context(), request(t, farm))
	if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); !unknown || !got.Unsent {
		t.Errorf("an untrusted proxy gave %+v, %v", got, err)
	}
}

func TestAProxyThatRefusesTunnelsIsRestedAndTheNextOneTried(t *testing.T) {
	root, roots := newRoot()
	site := serveTLS(t, fixed(issue(forFarm(), root)), sayProtocol)
	const hangUp = 0
	for _, status := range []int{402, 403, 429, 502, 503, hangUp} {
		var asked atomic.Int32
		bad := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			asked.Add(1)
			if status == hangUp {
				panic(http.ErrAbortHandler)
			}
			w.WriteHeader(status)
		})
		good := serve(t, (&tunnels{to: site}).ServeHTTP)
		via(t, New(Config{Proxies: proxies(bad, good), Roots: roots}), secureFarm, secureFarm, secureFarm, secureFarm)
		if asked.Load() != 1 {
			t.Errorf("status %d: the bad proxy was asked %d times", status, asked.Load())
		}
	}
}

func TestASiteThatNoProxyReachesRestsNone(t *testing.T) {
	var servers []*httptest.Server
	for _, name := range []string{"a", "b"} {
		servers = append(servers, serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Via", name)
			if r.Method == http.MethodConnect {
				w.WriteHeader(http.StatusBadGateway)
			}
		}))
	}
	fetcher := New(Config{Proxies: proxies(servers...)})
	got, err := fetcher.Get(t.Context(), request(t, secureFarm))
	if err == nil || !got.Unsent || !strings.Contains(err.Error(), "CONNECT with HTTP 502") {
		t.Errorf("got %+v, %v", got, err)
	}
	if got := via(t, fetcher, farm, farm); got != "ba" {
		t.Errorf("went through %s", got)
	}
}
