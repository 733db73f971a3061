package fetch

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// namedProxy answers with its own name, and with the status that the path gives.
func namedProxy(t *testing.T, name string, broken *atomic.Bool) *url.URL {
	proxy, _ := ParseProxy(serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Via", name)
		if broken != nil && broken.Load() {
			w.WriteHeader(http.StatusProxyAuthRequired)
		} else if r.URL.Path == "/403" {
			w.WriteHeader(http.StatusForbidden)
		}
	}).URL)
	return proxy
}

func via(t *testing.T, fetcher *Fetcher, urls ...string) (names string) {
	for _, url := range urls {
		got, err := fetcher.Get(t.Context(), request(t, url))
		if err != nil {
			t.Fatal(err)
		}
		names += got.Header.Get("Via")
	}
	return names
}

const farm = "http://farm.test/"

func TestProxiesRotateButARefusalIsNeverDodged(t *testing.T) {
	fetcher := New(Config{Proxies: []*url.URL{namedProxy(t, "a", nil), namedProxy(t, "b", nil)}})
	if got := via(t, fetcher, farm, farm, farm, farm+"403", farm, farm, "http://other.test/"); got != "ababbba" {
		t.Errorf("went through %s", got)
	}
}

func TestDeadProxyIsRestedAndTriedAgain(t *testing.T) {
	var broken atomic.Bool
	broken.Store(true)
	fetcher := New(Config{Proxies: []*url.URL{{Scheme: "http", Host: "127.0.0.1:0"}, namedProxy(t, "a", &broken), namedProxy(t, "b", nil)}})
	got := via(t, fetcher, farm)
	broken.Store(false)
	if got += via(t, fetcher, farm, farm, farm); got != "bbbb" {
		t.Errorf("while resting: went through %s", got)
	}
	fetcher.routes.rotation[1].restUntil = time.Now()
	if got := via(t, fetcher, farm, farm); !strings.Contains(got, "a") {
		t.Errorf("after the rest: went through %s", got)
	}
}

func TestSOCKS5ProxyGetsTheNameAndThePassword(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer func() { _ = conn.Close() }()
		in := bufio.NewReader(conn)
		counted := func(skip int) string {
			_, _ = in.Discard(skip)
			size, _ := in.ReadByte()
			text, _ := io.ReadAll(io.LimitReader(in, int64(size)))
			return string(text)
		}
		counted(1)
		_, _ = conn.Write([]byte{5, 2})
		user, password := counted(1), counted(0)
		_, _ = conn.Write([]byte{1, 0})
		host := counted(4)
		_, _ = in.Discard(2)
		_, _ = conn.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
		_, _ = http.ReadRequest(in)
		_, _ = fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nVia: %s %s %s\r\nContent-Length: 0\r\n\r\n", user, password, host)
	}()
	proxy, _ := ParseProxy("socks5://ann:secret@" + listener.Addr().String())
	if got := via(t, New(Config{Proxies: []*url.URL{proxy}}), farm); got != "ann secret farm.test" {
		t.Errorf("the proxy saw %q", got)
	}
}

func TestPasswordIsInNoError(t *testing.T) {
	for _, raw := range []string{"http://ann:secret@127.0.0.1:0", "socks5://ann:secret@127.0.0.1:0", "http://ann:secret%zz@127.0.0.1:0", "http://ann:secret/x@127.0.0.1:0"} {
		proxy, err := ParseProxy(raw)
		if err == nil {
			_, err = New(Config{Proxies: []*url.URL{proxy}}).Get(t.Context(), request(t, farm))
		}
		if err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", raw, err)
		}
	}
}
