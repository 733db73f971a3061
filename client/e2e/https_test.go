package e2e

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"
)

// secureHome is the home site of a secureWeb.
const secureHome = "https://farm.test"

// secureWeb is a web that speaks only HTTP/2 over TLS, behind a proxy that leads every tunnel to it.
type secureWeb struct {
	*web
	proxy, authority string
}

func serveSecure(t *testing.T, site pages) *secureWeb {
	if runtime.GOOS == "darwin" {
		t.Skip("SSL_CERT_FILE adds no authority on macOS")
	}
	w := &secureWeb{web: serve(t, site)}
	cert, key := certificate(t)
	pair, err := tls.LoadX509KeyPair(cert, key)
	check(t, err)
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		equal(t, "protocol", r.Proto, "HTTP/2.0")
		w.Config.Handler.ServeHTTP(out, r)
	}))
	front.EnableHTTP2 = true
	front.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	front.StartTLS()
	t.Cleanup(front.Close)
	proxy := httptest.NewServer(tunnelTo(front.Listener.Addr().String()))
	t.Cleanup(proxy.Close)
	w.proxy, w.authority = proxy.URL, cert
	return w
}

func tunnelTo(address string) http.HandlerFunc {
	return func(out http.ResponseWriter, _ *http.Request) {
		site, err := net.Dial("tcp", address)
		if err != nil {
			out.WriteHeader(http.StatusBadGateway)
			return
		}
		defer func() { _ = site.Close() }()
		client, _, err := http.NewResponseController(out).Hijack()
		if err != nil {
			return
		}
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			_, _ = io.Copy(client, site)
			_ = client.Close()
		}()
		_, _ = io.Copy(site, client)
	}
}

// crawl takes every article that the flags lead to, and returns their number.
func (w *secureWeb) crawl(t *testing.T, flags ...string) (articles int, _ result) {
	cmd := command(t, "furrow", append([]string{"crawl", "--topic", "any", "--delay", "0s"}, flags...)...)
	cmd.Env = append(os.Environ(), "SSL_CERT_FILE="+w.authority)
	r := finish(cmd)
	return strings.Count(r.stdout, "\n"), r
}

func TestACrawlOverTLSAndHTTP2KeepsRulesRedirectsAndCookies(t *testing.T) {
	const own, set = `prefs[town]={"name":"Växjö","zip":[3,5]}`, `seen:at="a, b"`
	site := newsSite(6)
	site["/robots.txt"] = "User-agent: *\nDisallow: /story/005"
	site["/start"] = redirect("/", "Set-Cookie", set+"; Secure; Path=/")
	w := serveSecure(t, site)
	jar := writeFile(t, "cookies.txt", "farm.test\tFALSE\t/\tTRUE\t0\t"+strings.Replace(own, "=", "\t", 1)+"\n")
	articles, r := w.crawl(t, "--proxy", w.proxy, "--seed", secureHome+"/start", "--site-cookies", "farm.test="+jar)
	equal(t, "articles, with "+r.stderr, articles, 5)
	equal(t, "requests for stories", len(w.requests("/story/")), 5)
	for _, request := range w.requests("/story/") {
		equal(t, "cookies", request.header.Get("Cookie"), own+"; "+set)
	}
}

func TestAProxyThatRefusesTunnelsCostsTheSiteAndTheBudgetNothing(t *testing.T) {
	w := serveSecure(t, newsSite(5))
	full := alsoServe(t, pages{"*": reply(http.StatusServiceUnavailable, "")})
	articles, r := w.crawl(t, "--proxy", full.URL, "--proxy", w.proxy, "--seed", secureHome, "--max-pages", "6")
	equal(t, "articles, with "+r.stderr, articles, 5)
}

func TestARequestThatNoProxyPassesOnIsNotCounted(t *testing.T) {
	w := serve(t, pages{"/": inTurn(reply(http.StatusProxyAuthRequired, ""), story("Hay"))})
	r := furrow(t, "crawl", "--topic", "any", "--delay", "0s", "--proxy", w.URL, "--seed", home, "--max-pages", "1")
	contains(t, r.stdout, `"headline":"Hay"`)
}

func TestASitemapAsASeedHasASitemapsLimit(t *testing.T) {
	padding := strings.Repeat(" ", 20_000)
	w := serveSecure(t, pages{
		"/map":   redirect("/map.xml"),
		"/small": story("Small"),
		"/large": story("Large") + padding,
		"/map.xml": "<urlset>" + padding +
			"<url><loc>" + secureHome + "/small</loc></url><url><loc>" + secureHome + "/large</loc></url></urlset>",
	})
	flags := []string{"--proxy", w.proxy, "--seed", secureHome + "/map"}
	articles, r := w.crawl(t, append(flags, "--max-page-bytes", "10000")...)
	equal(t, "articles", articles, 1)
	contains(t, r.stdout, "/small")
	articles, _ = w.crawl(t, append(flags, "--max-sitemap-bytes", "10000")...)
	equal(t, "articles of a sitemap over its limit", articles, 0)
}
