// Package weburl reads URLs as a browser does, and gives each page one spelling.
package weburl

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/publicsuffix"
)

// errNotWeb is returned for a URL that is neither http nor https.
var errNotWeb = errors.New("not an http or https URL")

// URL is an absolute http or https URL without credentials or fragment.
type URL struct {
	Scheme string
	// Host is in ASCII and lower case, with its port unless that is the scheme's default.
	Host string
	// Path is percent-encoded and starts with a slash.
	Path string
	// Query is percent-encoded, and has its "?" unless it is absent.
	Query string
}

// Parse reads an absolute URL.
func Parse(raw string) (URL, error) {
	return URL{}.Resolve(raw)
}

// ParseSeed reads a URL as a person types it: a bare domain means https.
func ParseSeed(raw string) (URL, error) {
	raw = strings.TrimSpace(raw)
	if strings.Contains(raw[:strings.IndexAny(raw+"?", "?#")], "://") {
		return Parse(raw)
	}
	raw = strings.TrimPrefix(raw, "//")
	authority := raw[:strings.IndexAny(raw+"/", "/?#")]
	u, err := Parse("https://" + raw)
	if err != nil || strings.Contains(authority, "@") || !isPlausibleHost(u.Hostname()) {
		return URL{}, errors.New("neither a URL nor a domain")
	}
	return u, nil
}

func isPlausibleHost(name string) bool {
	return name == "localhost" || strings.ContainsAny(strings.Trim(name, "."), ".:")
}

// Resolve reads a reference that stands on the page at u.
func (u URL) Resolve(ref string) (URL, error) {
	if plain, ok := u.resolvePlain(ref); ok {
		return plain, nil
	}
	return u.resolveWHATWG(ref)
}

func (u URL) resolveWHATWG(ref string) (URL, error) {
	var parsed *whatwg.Url
	var err error
	if u.Host == "" {
		parsed, err = whatwg.Parse(ref)
	} else {
		parsed, err = whatwg.ParseRef(u.String(), ref)
	}
	if err != nil {
		return URL{}, fmt.Errorf("malformed URL: %w", err)
	}
	if parsed.Scheme() != "http" && parsed.Scheme() != "https" {
		return URL{}, errNotWeb
	}
	return URL{Scheme: parsed.Scheme(), Host: parsed.Host(), Path: parsed.Pathname(), Query: parsed.Search()}, nil
}

func (u URL) String() string {
	return u.Scheme + "://" + u.Host + u.Path + u.Query
}

// Len is the length of String.
func (u URL) Len() int {
	return len(u.Scheme) + len("://") + len(u.Host) + len(u.Path) + len(u.Query)
}

// Origin is the part of the URL that one robots.txt governs.
func (u URL) Origin() string {
	return u.Scheme + "://" + u.Host
}

// IsFrontPage reports whether the URL is the root of its origin.
func (u URL) IsFrontPage() bool {
	return u.Path == "/" && u.Query == ""
}

// FrontPage is the root of the URL's origin.
func (u URL) FrontPage() URL {
	return URL{Scheme: u.Scheme, Host: u.Host, Path: "/"}
}

// Hostname is the host without its port, its brackets or a final dot.
func (u URL) Hostname() string {
	return strings.TrimSuffix((&url.URL{Host: u.Host}).Hostname(), ".")
}

// Site is the registrable domain, or the host name where there is none.
func (u URL) Site() string {
	name := u.Hostname()
	if _, err := netip.ParseAddr(name); err == nil {
		return name
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(name); err == nil {
		return site
	}
	return name
}

// Domains yields the host name and each domain above it, the most specific first.
func (u URL) Domains(yield func(string) bool) {
	for name, more := u.Hostname(), true; more && yield(name); {
		_, name, more = strings.Cut(name, ".")
	}
}

// Std converts the URL for net/http, which then sends the path unchanged.
func (u URL) Std() *url.URL {
	path, err := url.PathUnescape(u.Path)
	std := &url.URL{
		Scheme:   u.Scheme,
		Host:     u.Host,
		Path:     path,
		RawPath:  u.Path,
		RawQuery: strings.TrimPrefix(u.Query, "?"),
	}
	if err != nil || std.EscapedPath() != u.Path {
		// net/url would escape afresh, and lose the difference between "/" and "%2F".
		std.RawPath = escapeStrays(u.Path)
		std.Path, _ = url.PathUnescape(std.RawPath)
	}
	return std
}

// escapeStrays encodes what browsers leave in a path but RFC 3986 does not allow.
func escapeStrays(path string) string {
	var out strings.Builder
	for i := range len(path) {
		c := path[i]
		if isUnreserved(c) || strings.IndexByte("/!$&'()*+,;=:@[]", c) >= 0 || isEscape(path[i:]) {
			out.WriteByte(c)
		} else {
			fmt.Fprintf(&out, "%%%02X", c)
		}
	}
	return out.String()
}
