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

// minTokenLength tells a token in a webhook's URL from a word such as "webhook", which messages use too.
const minTokenLength = 12

// errURL does not repeat the URL, in which a secret could not be found if it is malformed.
var errURL = errors.New("--to: expected a URL that starts with https://, http://, smtp://, smtps://, " +
	"kafka://, nats:// or postgres://, with any /, ?, # or % in its password percent-encoded")

// caAdvice is for a broker whose certificate is not trusted.
const caAdvice = "name its authority's PEM file in the ca option"

var errTLSOption = errors.New("--to: expected tls=true or tls=false")

// target is a destination's URL, and the secrets that go with it.
type target struct {
	*url.URL
	redactor *strings.Replacer
}

func parseTarget(o Output) (target, error) {
	parsed, err := url.Parse(strings.TrimSpace(o.To))
	if err != nil || parsed.Opaque != "" || parsed.Host == "" && !strings.HasPrefix(parsed.Scheme, "postgres") {
		return target{}, errURL
	}
	if !isWebhook(parsed) && strings.Contains(parsed.Path+parsed.Fragment, "@") { // the rest of a password
		return target{}, errURL
	}
	if o.Password != "" {
		parsed.User = url.UserPassword(parsed.User.Username(), o.Password)
	}
	return target{URL: parsed, redactor: newRedactor(append(secretsIn(parsed), strings.TrimSpace(o.Secret)))}, nil
}

func isWebhook(to *url.URL) bool {
	return to.Scheme == "http" || to.Scheme == "https"
}

func secretsIn(to *url.URL) (secrets []string) {
	password, hasPassword := to.User.Password()
	for _, secret := range []string{password, to.Query().Get("password"), to.Query().Get("sslpassword")} {
		escaped := url.QueryEscape(secret)
		secrets = append(secrets, secret, escaped, strings.ReplaceAll(escaped, "+", "%20"))
	}
	if !hasPassword && (isWebhook(to) || to.Scheme == "nats") {
		secrets = append(secrets, to.User.Username()) // a token
	}
	if !isWebhook(to) || len(to.RequestURI()) <= 1 {
		return secrets
	}
	secrets = append(secrets, to.RequestURI()) // whoever knows a webhook's path can post to it
	for _, part := range []string{to.RawQuery, strings.TrimPrefix(to.Path, "/")} {
		if len(part) >= minTokenLength {
			secrets = append(secrets, part)
		}
	}
	return secrets
}

// newRedactor tries the longest secret first, so that none is left in part because it begins with another.
func newRedactor(secrets []string) *strings.Replacer {
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets {
		if secret != "" {
			pairs = append(pairs, secret, "[hidden]")
		}
	}
	return strings.NewReplacer(pairs...)
}

// String names the destination for a log.
func (a target) String() string {
	return a.Scheme + "://" + a.Host
}

// redact takes the secrets out of a text that came from a library or from the destination.
func (a target) redact(text string) string {
	return a.redactor.Replace(text)
}

// redactedError keeps an error's kind under a text that is safe to show.
type redactedError struct {
	text  string
	cause error
}

func (e *redactedError) Error() string { return e.text }
func (e *redactedError) Unwrap() error { return e.cause }

// options checks the URL's query, which has those of TLS and some more.
func (a target) options(more ...string) (url.Values, error) {
	query, err := url.ParseQuery(a.RawQuery)
	if err != nil {
		return nil, errURL
	}
	known := append([]string{"tls", "ca", "cert", "key"}, more...)
	for name := range query {
		if strings.Contains(name, "@") { // the rest of a password
			return nil, errURL
		}
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("--to: %.20q is not one of the options: %s", name, strings.Join(known, ", "))
		}
	}
	return query, nil
}

// brokerOptions checks the query of a broker's URL. The config is nil without TLS.
func (a target) brokerOptions(more ...string) (*tls.Config, error) {
	query, err := a.options(more...)
	if err != nil {
		return nil, err
	}
	wanted, err := strconv.ParseBool(cmp.Or(query.Get("tls"), "false"))
	if err != nil {
		return nil, errTLSOption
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
