package fetch

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// issuerWeb is a site that sends only its own certificate, behind a proxy that also serves those of issuers.
type issuerWeb struct {
	*Fetcher
	site      *httptest.Server
	leaf      atomic.Pointer[tls.Certificate]
	issuers   sync.Map
	downloads atomic.Int32
}

func newIssuerWeb(t *testing.T, roots *x509.CertPool) *issuerWeb {
	web := &issuerWeb{}
	web.site = serveTLS(t, web.leaf.Load, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Connection", "close") // so that each request has a handshake
		sayProtocol(w, r)
	})
	proxy := &tunnels{to: web.site, plain: func(w http.ResponseWriter, r *http.Request) {
		web.downloads.Add(1)
		issuer, found := web.issuers.Load(r.URL.String())
		if !found {
			http.NotFound(w, r)
			return
		}
		_, _ = w.Write(issuer.(*tls.Certificate).Leaf.Raw)
	}}
	web.Fetcher = New(Config{Proxies: proxies(serve(t, proxy.ServeHTTP)), Roots: roots})
	return web
}

// publish makes an intermediate, and serves it at a URL.
func (w *issuerWeb) publish(url string, template x509.Certificate, issuer *tls.Certificate) *tls.Certificate {
	template.IsCA = true
	intermediate := issue(template, issuer)
	w.issuers.Store(url, intermediate)
	return intermediate
}

const upperURL, lowerURL = "http://ca.test/upper", "http://ca.test/lower"

func TestMissingIntermediatesAreDownloadedOnce(t *testing.T) {
	root, roots := newRoot()
	web := newIssuerWeb(t, roots)
	upper := web.publish(upperURL, x509.Certificate{}, root)
	lower := web.publish(lowerURL, x509.Certificate{IssuingCertificateURL: []string{upperURL}}, upper)
	web.leaf.Store(issue(forFarm("ldap://ca.test/lower", lowerURL), lower))
	if got := via(t, web.Fetcher, secureFarm, secureFarm); got != "HTTP/2.0HTTP/2.0" || web.downloads.Load() != 2 {
		t.Errorf("got %s after %d downloads", got, web.downloads.Load())
	}
	web.leaf.Store(issue(forFarm(lowerURL), web.publish(lowerURL, x509.Certificate{}, root)))
	via(t, web.Fetcher, secureFarm) // renewed, by another issuer
}

func TestACompletedChainIsVerifiedAsStrictlyAsAny(t *testing.T) {
	root, roots := newRoot()
	past := time.Now().Add(-time.Minute)
	expired := forFarm()
	expired.NotAfter = past
	for name, c := range map[string]struct {
		leaf, intermediate x509.Certificate
		root               *tls.Certificate
	}{
		"an unknown root":         {forFarm(), x509.Certificate{}, issue(x509.Certificate{IsCA: true}, nil)},
		"a self-signed issuer":    {forFarm(), x509.Certificate{}, nil},
		"an expired issuer":       {forFarm(), x509.Certificate{NotAfter: past}, root},
		"an issuer for elsewhere": {forFarm(), x509.Certificate{PermittedDNSDomains: []string{"mill.test"}}, root},
		"an issuer without end":   {forFarm(), x509.Certificate{IssuingCertificateURL: []string{lowerURL}}, nil},
		"another host":            {x509.Certificate{DNSNames: []string{"mill.test"}}, x509.Certificate{}, root},
		"an expired certificate":  {expired, x509.Certificate{}, root},
	} {
		for _, completedBefore := range []bool{false, true} {
			web := newIssuerWeb(t, roots)
			if completedBefore {
				web.leaf.Store(issue(forFarm(upperURL), web.publish(upperURL, x509.Certificate{}, root)))
				via(t, web.Fetcher, secureFarm)
			}
			c.leaf.IssuingCertificateURL = []string{lowerURL}
			web.leaf.Store(issue(c.leaf, web.publish(lowerURL, c.intermediate, c.root)))
			_, err := web.Get(t.Context(), request(t, secureFarm))
			if _, refused := errors.AsType[*tls.CertificateVerificationError](err); !refused {
				t.Errorf("%s, completed before %v: got %v", name, completedBefore, err)
			}
		}
	}
}

func TestAnIssuerAtAPrivateAddressIsNotAsked(t *testing.T) {
	root, roots := newRoot()
	web := newIssuerWeb(t, roots)
	private := serve(t, http.NotFound).URL + "/lower"
	web.leaf.Store(issue(forFarm(private), web.publish(private, x509.Certificate{}, root)))
	_, err := web.Get(t.Context(), request(t, secureFarm))
	if err == nil || !strings.Contains(err.Error(), "private address") || web.downloads.Load() != 0 {
		t.Errorf("got %v after %d downloads", err, web.downloads.Load())
	}
}
