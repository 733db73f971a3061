package forward

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// libpqConfig reads a URL with the options of libpq.
func libpqConfig(to url.URL, query url.Values) (*pgx.ConnConfig, error) {
	if to.Hostname() == "" && !query.Has("host") && query.Has("hostaddr") {
		query.Set("host", query.Get("hostaddr"))
	}
	to.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	config, err := pgx.ParseConfig(to.String())
	if err != nil {
		return nil, err
	}
	// Behind a pooler, each transaction may get another session, so none can keep a prepared statement.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	o := &libpqOptions{&config.Config}
	fallbackName := o.take("fallback_application_name")
	o.RuntimeParams["application_name"] = cmp.Or(o.RuntimeParams["application_name"], fallbackName, "furrow")
	o.RuntimeParams["client_encoding"] = "UTF8"
	return config, cmp.Or(o.setKeepalives(), o.setAddresses(), o.setTLSVersions(), o.dropTheRest())
}

// libpqOptions applies those that pgx does not know, and would send to the server as settings.
type libpqOptions struct {
	*pgconn.Config
}

func (o *libpqOptions) take(name string) string {
	defer delete(o.RuntimeParams, name)
	return o.RuntimeParams[name]
}

func (o *libpqOptions) setKeepalives() (err error) {
	number := func(name, usual string) int {
		n, parseErr := strconv.ParseUint(cmp.Or(o.take(name), usual), 10, 31)
		if parseErr != nil {
			err = fmt.Errorf("%s: expected a whole number", name)
		}
		return int(n)
	}
	dialer := &net.Dialer{Timeout: o.ConnectTimeout, KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{
		Enable:   number("keepalives", "1") != 0,
		Idle:     time.Duration(number("keepalives_idle", "0")) * time.Second,
		Interval: time.Duration(number("keepalives_interval", "0")) * time.Second,
		Count:    number("keepalives_count", "0"),
	}}
	o.DialFunc = dialer.DialContext
	return err
}

// setAddresses dials each host at its hostaddr. The host's name still serves for its certificate and its password.
func (o *libpqOptions) setAddresses() error {
	given := o.take("hostaddr")
	if given == "" {
		return nil
	}
	hosts, addresses := []string{o.Host}, strings.Split(given, ",")
	for _, fallback := range o.Fallbacks {
		hosts = append(hosts, fallback.Host)
	}
	hosts = slices.Compact(hosts)
	isNoIP := func(address string) bool { return net.ParseIP(address) == nil }
	if len(hosts) != len(addresses) || slices.ContainsFunc(addresses, isNoIP) {
		return errors.New("hostaddr: expected an IP address for each host")
	}
	o.LookupFunc = func(_ context.Context, host string) ([]string, error) {
		return []string{addresses[slices.Index(hosts, host)]}, nil
	}
	return nil
}

func (o *libpqOptions) setTLSVersions() error {
	versions := map[string]uint16{
		"": 0, "tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12,
		"tlsv1.3": tls.VersionTLS13,
	}
	least, leastIsKnown := versions[strings.ToLower(o.take("ssl_min_protocol_version"))]
	most, mostIsKnown := versions[strings.ToLower(o.take("ssl_max_protocol_version"))]
	if !leastIsKnown || !mostIsKnown {
		return errors.New("ssl_min_protocol_version and ssl_max_protocol_version: expected one such as TLSv1.2")
	}
	for _, server := range append([]*pgconn.FallbackConfig{{TLSConfig: o.TLSConfig}}, o.Fallbacks...) {
		if server.TLSConfig != nil {
			server.TLSConfig.MinVersion, server.TLSConfig.MaxVersion = least, most
		}
	}
	return nil
}

// dropTheRest refuses an option only if it asks for a safeguard that would be missing.
func (o *libpqOptions) dropTheRest() error {
	if mode := o.take("gssencmode"); mode != "" && mode != "disable" && mode != "prefer" {
		return errors.New("gssencmode: only disable and prefer are supported: encrypt with sslmode")
	}
	for _, name := range []string{"sslcrl", "sslcrldir", "requirepeer", "requiressl"} {
		if value := o.take(name); value != "" && value != "0" {
			return fmt.Errorf("the option %s is not supported: leave it out, and use sslmode", name)
		}
	}
	for _, name := range []string{
		"tcp_user_timeout", "sslcompression", "gsslib", "gssdelegation", "load_balance_hosts",
	} {
		o.take(name)
	}
	return nil
}
