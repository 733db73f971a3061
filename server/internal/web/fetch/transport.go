package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"
)

const handshakeTimeout = 15 * time.Second

var errProxyRefuses = errors.New("it wants a valid user name and password")

type dialFunc func(ctx context.Context, network, address string) (net.Conn, error)

func newTransport(proxy *url.URL, dial dialFunc, roots *x509.CertPool) *http.Transport {
	idlePerHost := 2
	if proxy != nil {
		idlePerHost = 256 // plain HTTP to every site shares the proxy's connections
	}
	dial = withActivity(dial)
	if proxy != nil && proxy.Scheme == "https" {
		// net/http would offer the proxy HTTP/2, and then speak HTTP/1.1. So it is shown a plain proxy.
		config := &tls.Config{ServerName: proxy.Hostname(), RootCAs: roots, NextProtos: []string{"http/1.1"}}
		dial = withTLS(dial, config)
		address := net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), "443"))
		proxy = &url.URL{Scheme: "http", User: proxy.User, Host: address}
	}
	return &http.Transport{
		Proxy:                  http.ProxyURL(proxy),
		DialContext:            dial,
		TLSClientConfig:        &tls.Config{RootCAs: roots},
		ForceAttemptHTTP2:      true,
		DisableCompression:     true,
		MaxIdleConns:           1024,
		MaxIdleConnsPerHost:    idlePerHost,
		IdleConnTimeout:        90 * time.Second,
		TLSHandshakeTimeout:    handshakeTimeout,
		MaxResponseHeaderBytes: 256 << 10,
		ReadBufferSize:         16 << 10,
		OnProxyConnectResponse: checkTunnel,
	}
}

func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
	switch code := answer.StatusCode; code {
	case http.StatusOK:
		return nil
	case http.StatusProxyAuthRequired:
		return errProxyRefuses
	default:
		return fmt.Errorf("it answers CONNECT with HTTP %d %s", code, http.StatusText(code))
	}
}

func withTLS(dial dialFunc, config *tls.Config) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
		defer cancel()
		secured := tls.Client(conn, config)
		if err := secured.HandshakeContext(ctx); err != nil {
			_ = conn.Close()
			return nil, err
		}
		return secured, nil
	}
}
