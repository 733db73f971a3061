package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"time"
)

// Network resolves names and opens connections.
type Network interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}

type realNetwork struct {
	*net.Resolver
	*net.Dialer
}

// guard keeps pages from steering the crawler at the operator's own network.
type guard struct {
	network      Network
	allowPrivate bool
}

// checkName refuses what needs no lookup. Behind a proxy, which does the
// resolving, it is the only check there can be.
func (g guard) checkName(host string) error {
	addr, err := netip.ParseAddr(host)
	local := host == "localhost" || strings.HasSuffix(host, ".localhost")
	if !g.allowPrivate && (local || err == nil && isPrivate(addr)) {
		return fmt.Errorf("%s is %w", host, ErrPrivateAddress)
	}
	return nil
}

// dial connects to the very addresses that it checked, so that a name cannot
// change its meaning in between.
func (g guard) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if g.allowPrivate {
		return g.network.DialContext(ctx, network, address)
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("read address: %w", err)
	}
	addrs, err := g.network.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	for _, addr := range addrs {
		if isPrivate(addr) {
			return nil, fmt.Errorf("%s resolves to %s, which is %w", host, addr.Unmap(), ErrPrivateAddress)
		}
	}
	err = errors.New("no address for " + host)
	for i, addr := range addrs {
		var conn net.Conn
		conn, err = g.dialOne(ctx, network, net.JoinHostPort(addr.Unmap().String(), port), i < len(addrs)-1)
		if err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// dialOne uses a short timeout while there are other addresses to try, since a broken IPv6 route just stays silent.
func (g guard) dialOne(ctx context.Context, network, address string, brief bool) (net.Conn, error) {
	if brief {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
	}
	return g.network.DialContext(ctx, network, address)
}

// reserved holds the ranges that are not public although netip calls them global unicast.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"), // carrier-grade NAT
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("::/96"),
	netip.MustParsePrefix("64:ff9b:1::/48"),
	netip.MustParsePrefix("2001::/32"), // Teredo
	netip.MustParsePrefix("fec0::/10"),
}

var (
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")
)

func isPrivate(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	switch bytes := addr.As16(); {
	case nat64.Contains(addr):
		addr = netip.AddrFrom4([4]byte(bytes[12:]))
	case sixToFour.Contains(addr):
		addr = netip.AddrFrom4([4]byte(bytes[2:6]))
	}
	for _, prefix := range reserved {
		if prefix.Contains(addr) {
			return true
		}
	}
	return !addr.IsGlobalUnicast() || addr.IsPrivate()
}
