package daemon

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/furrow/furrow/server/internal/api"
)

const leastTokenLength = 16

// Access says where a coordinator is reached, and by whom.
type Access struct {
	// Listen is HOST:PORT or unix:PATH, and so is HTTP unless it is empty.
	Listen, HTTP    string
	HTTPHosts       []string
	TLSCert, TLSKey string
	// Reload gets a signal when the certificate has been renewed.
	Reload <-chan os.Signal
	Tokens api.Tokens
	// AllowAnonymous lets it listen beyond loopback without tokens.
	AllowAnonymous  bool
	MaxRequestBytes int
}

func (a Access) check(log *slog.Logger) error {
	for _, token := range slices.Concat(a.Tokens.Full, a.Tokens.ReadOnly) {
		hasOddRune := strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' })
		if len(token) < leastTokenLength || hasOddRune {
			const advice = "make one with `openssl rand -hex 24`"
			return fmt.Errorf("a token must be at least %d ASCII characters without spaces: %s",
				leastTokenLength, advice)
		}
	}
	for _, listener := range [][2]string{{"--listen", a.Listen}, {"--http", a.HTTP}} {
		switch flag, address := listener[0], listener[1]; {
		case address == "" && flag == "--listen":
			return errors.New("--listen needs HOST:PORT or unix:PATH")
		case address == "" || isLocal(address):
		case a.Tokens.Open() && !a.AllowAnonymous:
			const problem = "%s %s is open to other machines: give a --token, or insist with --allow-anonymous"
			return fmt.Errorf(problem, flag, address)
		case a.TLSCert == "":
			log.Warn("serving other machines without TLS: give --tls-cert and --tls-key", "address", address)
		}
	}
	return nil
}

// isLocal looks no name up, since what a name stands for can change.
// A malformed address is left for the listener to refuse.
func isLocal(address string) bool {
	host, _, err := net.SplitHostPort(address)
	ip, _ := netip.ParseAddr(host)
	return strings.HasPrefix(address, "unix:") || err != nil || host == "localhost" || ip.IsLoopback()
}
