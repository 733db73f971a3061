package forward

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/furrow/furrow/client/internal/userfile"
)

// errAddress does not repeat the URL, in which a secret could not be found if it is malformed.
var errAddress = errors.New("--to: expected a URL that starts with https://, http://, kafka://, nats:// or " +
	"postgres://, with any /, ?, # or % in its password percent-encoded")

// address is a destination's URL, and the secrets that go with it.
type address struct {
	*url.URL
	secrets []string
}

func parseAddress(o Output) (address, error) {
	parsed, err := url.Parse(strings.TrimSpace(o.To))
	if err != nil || parsed.Opaque != "" || parsed.Host == "" && !strings.HasPrefix(parsed.Scheme, "postgres") {
		return address{}, errAddress
	}
	isWebhook := strings.HasPrefix(parsed.Scheme, "http")
	if !isWebhook && strings.Contains(parsed.Path+parsed.Fragment, "@") { // the rest of a password
		return address{}, errAddress
	}
	if o.Password != "" {
		parsed.User = url.UserPassword(parsed.User.Username(), o.Password)
	}
	password, hasPassword := parsed.User.Password()
	secrets := []string{password, url.QueryEscape(password), parsed.Query().Get("password")}
	secrets = append(secrets, strings.TrimSpace(o.Secret))
	if !hasPassword && (isWebhook || parsed.Scheme == "nats") {
		secrets = append(secrets, parsed.User.Username()) // a token
	}
	if isWebhook && len(parsed.RequestURI()) > 1 { // whoever knows a webhook's path can post to it
		secrets = append(secrets, parsed.RequestURI(), parsed.RawQuery, strings.TrimPrefix(parsed.Path, "/"))
	}
	return address{URL: parsed, secrets: slices.DeleteFunc(secrets, func(s string) bool { return s == "" })}, nil
}

// String names the destination for a log.
func (a address) String() string {
	return a.Scheme + "://" + a.Host
}

// redact takes the secrets out of a text that came from a library or from the destination.
func (a address) redact(text string) string {
	for _, secret := range a.secrets {
		text = strings.ReplaceAll(text, secret, "[hidden]")
	}
	return text
}

// redactedError keeps an error's kind under a text that is safe to show.
type redactedError struct {
	text  string
	cause error
}

func (e *redactedError) Error() string { return e.text }
func (e *redactedError) Unwrap() error { return e.cause }

// brokerOptions checks the query of a broker's URL, which has those of TLS and one more. The config is nil without TLS.
func (a address) brokerOptions(more string) (*tls.Config, error) {
	query, err := url.ParseQuery(a.RawQuery)
	if err != nil {
		return nil, errAddress
	}
	known := []string{"tls", "ca", "cert", "key", more}
	for name := range query {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("--to: %.20q is not one of the options: %s", name, strings.Join(known, ", "))
		}
	}
	wanted, err := strconv.ParseBool(cmp.Or(query.Get("tls"), "false"))
	if err != nil {
		return nil, errors.New("--to: expected tls=true or tls=false")
	}
	if !wanted && !query.Has("ca") && !query.Has("cert") && !query.Has("key") {
		return nil, nil
	}
	return tlsConfig(query)
}

func tlsConfig(query url.Values) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if query.Has("ca") {
		pem, err := userfile.ReadText(query.Get("ca"))
		if err != nil {
			return nil, fmt.Errorf("--to: ca: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(pem)) {
			return nil, fmt.Errorf("--to: ca: %s holds no certificate in PEM form", query.Get("ca"))
		}
	}
	if query.Has("cert") || query.Has("key") {
		pair, err := tls.LoadX509KeyPair(query.Get("cert"), cmp.Or(query.Get("key"), query.Get("cert")))
		if err != nil {
			return nil, fmt.Errorf("--to: cert and key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
