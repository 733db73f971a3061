package fetch

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// fakeNetwork resolves from a table, and notes each dial without making it.
type fakeNetwork struct {
	answers []string
	dialled []string
}

var errNotDialled = errors.New("the fake network dials nothing")

func (n *fakeNetwork) LookupNetIP(context.Context, string, string) (addrs []netip.Addr, _ error) {
	for _, answer := range n.answers {
		addrs = append(addrs, netip.MustParseAddr(answer))
	}
	return addrs, nil
}

func (n *fakeNetwork) DialContext(_ context.Context, _, address string) (net.Conn, error) {
	n.dialled = append(n.dialled, address)
	return nil, errNotDialled
}

func direct(t *testing.T, config Config) *Fetcher {
	for _, name := range []string{"HTTP_PROXY", "http_proxy"} {
		t.Setenv(name, "")
	}
	return New(config)
}

func TestNameThatResolvesToAPrivateAddressIsNotDialled(t *testing.T) {
	for _, answer := range []string{
		"127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "255.255.255.255",
		"::1", "::", "fd00::1", "fe80::1%eth0", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::",
	} {
		network := &fakeNetwork{answers: []string{"203.0.113.7", answer}}
		_, err := direct(t, Config{Network: network}).Get(t.Context(), request(t, "http://farm.test/"))
		if !errors.Is(err, ErrPrivateAddress) || !strings.Contains(err.Error(), "a private address") || network.dialled != nil {
			t.Errorf("%s: dialled %v, error %v", answer, network.dialled, err)
		}
	}
}

func TestTheCheckedAddressesAreTheOnesDialled(t *testing.T) {
	network := &fakeNetwork{answers: []string{"2001:db8::7", "203.0.113.7"}}
	_, err := direct(t, Config{Network: network}).Get(t.Context(), request(t, "http://farm.test:8080/"))
	if !errors.Is(err, errNotDialled) || !slices.Equal(network.dialled, []string{"[2001:db8::7]:8080", "203.0.113.7:8080"}) {
		t.Errorf("dialled %v, error %v", network.dialled, err)
	}
}

func TestAllowPrivateLiftsTheGuard(t *testing.T) {
	network := &fakeNetwork{}
	_, _ = direct(t, Config{Network: network, AllowPrivate: true}).Get(t.Context(), request(t, "http://10.0.0.1/"))
	if !slices.Equal(network.dialled, []string{"10.0.0.1:80"}) {
		t.Errorf("dialled %v", network.dialled)
	}
}

func TestBehindAProxyLiteralsAreRefusedAndTheProxyIsExempt(t *testing.T) {
	network := &fakeNetwork{}
	fetcher := New(Config{Network: network, Proxies: []*url.URL{{Scheme: "http", Host: "10.0.0.9:3128"}}})
	for _, target := range []string{"http://localhost/", "http://a.LOCALHOST./", "http://2130706433/", "http://0xa.1/", "http://[::ffff:7f00:1]/"} {
		if _, err := fetcher.Get(t.Context(), request(t, target)); !errors.Is(err, ErrPrivateAddress) {
			t.Errorf("%s: %v", target, err)
		}
	}
	_, _ = fetcher.Get(t.Context(), request(t, "http://farm.test/"))
	if !slices.Equal(network.dialled, []string{"10.0.0.9:3128"}) {
		t.Errorf("dialled %v", network.dialled)
	}
}
