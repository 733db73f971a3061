package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	// maxIssuers bounds the downloads for one chain.
	maxIssuers          = 3
	maxCertificateBytes = 64 << 10
	// maxCompletedHosts bounds the hosts of a chainCompleter, which forgets them all when it is full.
	maxCompletedHosts = 1000
)

// chainCompleter is a transport that also reaches sites which leave out their intermediate certificates. As browsers
// do, it downloads them from the URL in the site's certificate (RFC 5280, 4.2.2.1). They must still lead to a trusted
// root.
type chainCompleter struct {
	newTransport func() *http.Transport
	plain        *http.Transport
	roots        *x509.CertPool
	// download carries the requests for certificates.
	download http.RoundTripper

	mu sync.Mutex
	// completed holds a transport for each host that needs one, which knows the host's intermediates.
	completed map[string]*http.Transport
}

func (c *chainCompleter) RoundTrip(request *http.Request) (*http.Response, error) {
	host := request.URL.Hostname()
	answer, err := c.transportFor(host).RoundTrip(request)
	failure, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	_, unknown := errors.AsType[x509.UnknownAuthorityError](err)
	if !unverified || !unknown || isDeadProxy(err) ||
		len(failure.UnverifiedCertificates[0].IssuingCertificateURL) == 0 {
		return answer, err
	}
	issuers, cause := c.findIssuers(request, failure.UnverifiedCertificates)
	if cause != nil {
		// The cause is not wrapped, since it is about another host.
		return nil, fmt.Errorf("%w, and its issuer's certificate did not help: %s", err, cause.Error())
	}
	return c.complete(host, issuers).RoundTrip(request) // the failed handshake sent nothing of the request
}

func (c *chainCompleter) transportFor(host string) *http.Transport {
	c.mu.Lock()
	defer c.mu.Unlock()
	if transport := c.completed[host]; transport != nil {
		return transport
	}
	return c.plain
}

// findIssuers downloads the certificates above a chain's first, until they lead to a trusted root.
func (c *chainCompleter) findIssuers(request *http.Request, chain []*x509.Certificate) ([]*x509.Certificate, error) {
	var issuers []*x509.Certificate
	for last := chain[0]; len(issuers) < maxIssuers; {
		at := slices.IndexFunc(last.IssuingCertificateURL, isHTTP)
		if at < 0 {
			break
		}
		issuer, err := c.downloadCertificate(request.Context(), last.IssuingCertificateURL[at], request.UserAgent())
		if err != nil {
			return nil, err
		}
		issuers = append(issuers, issuer)
		if c.verify(request.URL.Hostname(), slices.Concat(chain, issuers)) == nil {
			return issuers, nil
		}
		last = issuer
	}
	return nil, errors.New("it leads to no trusted root")
}

func isHTTP(url string) bool {
	return strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
}

func (c *chainCompleter) downloadCertificate(ctx context.Context, url, userAgent string) (*x509.Certificate, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", userAgent)
	answer, err := (&http.Client{Transport: c.download}).Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = answer.Body.Close() }()
	if answer.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers HTTP %d", request.URL.Host, answer.StatusCode)
	}
	data, err := io.ReadAll(io.LimitReader(answer.Body, maxCertificateBytes))
	if err != nil {
		return nil, err
	}
	if block, _ := pem.Decode(data); block != nil {
		data = block.Bytes
	}
	return x509.ParseCertificate(data)
}

// verify makes the checks of crypto/tls.
func (c *chainCompleter) verify(host string, chain []*x509.Certificate) error {
	options := x509.VerifyOptions{DNSName: host, Roots: c.roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}
	if _, err := chain[0].Verify(options); err != nil {
		return &tls.CertificateVerificationError{UnverifiedCertificates: chain, Err: err}
	}
	return nil
}

// complete gives a host its own transport.
// crypto/tls takes no further intermediates, so verify stands in for its checks.
func (c *chainCompleter) complete(host string, issuers []*x509.Certificate) *http.Transport {
	transport := c.newTransport()
	transport.TLSClientConfig.InsecureSkipVerify = true
	transport.TLSClientConfig.VerifyConnection = func(state tls.ConnectionState) error {
		return c.verify(host, slices.Concat(state.PeerCertificates, issuers))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.completed == nil || len(c.completed) >= maxCompletedHosts {
		c.completed = map[string]*http.Transport{} // the old ones' connections time out
	}
	c.completed[host] = transport
	return transport
}

func (c *chainCompleter) closeIdleConnections() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.plain.CloseIdleConnections()
	for _, transport := range c.completed {
		transport.CloseIdleConnections()
	}
}

// issuerDownloads carries the requests for a site's missing certificates through the guard, and by the site's route.
type issuerDownloads struct {
	routes *routes
	site   *route
}

func (d issuerDownloads) RoundTrip(request *http.Request) (*http.Response, error) {
	target, err := weburl.Parse(request.URL.String())
	if err != nil {
		return nil, err
	}
	if err := d.routes.guard.checkName(target.Hostname()); err != nil {
		return nil, err
	}
	via := d.site
	if via.proxy == nil { // NO_PROXY may name the site and not its issuer
		candidates, err := d.routes.choose(target.Std())
		if err != nil {
			return nil, err
		}
		via = candidates[0]
	}
	request = request.Clone(request.Context())
	request.URL, request.Host = target.Std(), ""
	return via.transport.plain.RoundTrip(request)
}
