package userfile

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/idna"
)

// Cookie is one line of a cookies.txt file. Printing it never shows its value.
type Cookie struct {
	// Domain is in ASCII and lower case, without a leading dot or a port.
	Domain string
	// Subdomains is true if the cookie also goes to the hosts below Domain.
	Subdomains       bool
	Path             string
	Secure, HTTPOnly bool
	// Expires is zero for a session's cookie, and may have passed.
	Expires     time.Time
	Name, Value string
}

// Format implements fmt.Formatter, so that no verb shows the value.
func (c Cookie) Format(out fmt.State, _ rune) {
	_, _ = fmt.Fprintf(out, "cookie %q for %s", c.Name, c.Domain)
}

const (
	httpOnlyPrefix = "#HttpOnly_"
	cookieColumns  = "a line has domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value, with tabs between"
	// lastSecond is the end of the year 9999.
	lastSecond = 253402300799
)

var (
	// cookieLine takes spaces for tabs, and lets the path and the expiry be missing, as they are from some writers.
	cookieLine = regexp.MustCompile(`(?i)^(\S+)\s+(true|false)\s+(?:(\S.*?)\s+)??(true|false)` +
		`(?: *\t *\t|\s+(-?\d[\d.e+]*)(?:\t| +\t?))(.*)$`)
	cookieTitles = regexp.MustCompile(`(?i)^(?:(?:netscape )?http cookie file|(?:domain|host)\s.*\svalue)$`)
	cookieHost   = regexp.MustCompile(`^[a-z0-9_-]+(?:\.[a-z0-9_-]+)*$`)
	cookiePort   = regexp.MustCompile(`:\d+$`)
)

// Cookies reads a cookies.txt file in Netscape's format, as curl, wget and
// browser extensions write it. Its errors quote nothing from the file.
func Cookies(path string) (cookies []Cookie, _ error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	for number, line := range strings.Split(text, "\n") {
		line, httpOnly := strings.CutPrefix(strings.TrimSpace(line), httpOnlyPrefix)
		if line == "" || line[0] == '#' || cookieTitles.MatchString(line) {
			continue
		}
		cookie, err := readCookie(line)
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", path, number+1, err)
		}
		cookie.HTTPOnly = httpOnly
		cookies = append(cookies, cookie)
	}
	if len(cookies) == 0 {
		const advice = "sign in to the site, then export its cookies in Netscape format"
		return nil, errors.New(path + " holds no cookie: " + advice)
	}
	return cookies, nil
}

func readCookie(line string) (Cookie, error) {
	columns := cookieLine.FindStringSubmatch(line)
	switch {
	case columns == nil && strings.ContainsAny(line[:1], "[{"):
		return Cookie{}, errors.New("this is JSON: export the cookies in Netscape format (cookies.txt)")
	case columns == nil:
		return Cookie{}, errors.New("this is no cookie in Netscape format: " + cookieColumns)
	}
	name, value, tabbed := strings.Cut(columns[6], "\t")
	if !tabbed {
		name, value, _ = strings.Cut(name, " ")
	}
	cookie := Cookie{
		Subdomains: strings.EqualFold(columns[2], "true"),
		Path:       columns[3],
		Secure:     strings.EqualFold(columns[4], "true"),
		Name:       strings.TrimSpace(name),
		Value:      strings.TrimSpace(value),
	}
	if !strings.HasPrefix(cookie.Path, "/") {
		cookie.Path = "/"
	}
	if strings.ContainsFunc(cookie.Name+cookie.Value, func(r rune) bool { return r < ' ' || r == 0x7f || r == ';' }) {
		return Cookie{}, errors.New("the name or the value has a semicolon, a tab or a control character, " +
			"which no browser sends: export the cookies again")
	}
	var domainErr, expiryErr error
	cookie.Domain, domainErr = cookieDomain(columns[1])
	cookie.Expires, expiryErr = cookieExpiry(columns[5])
	return cookie, cmp.Or(domainErr, expiryErr)
}

func cookieDomain(column string) (string, error) {
	name := strings.ToLower(strings.Trim(column, "."))
	if _, err := netip.ParseAddr(name); err == nil {
		return name, nil
	}
	name = cookiePort.ReplaceAllString(name, "") // wget adds it
	if address, err := netip.ParseAddr(strings.Trim(name, "[]")); err == nil {
		return address.String(), nil
	}
	if ascii, err := idna.ToASCII(name); err == nil && cookieHost.MatchString(ascii) {
		return ascii, nil
	}
	return "", errors.New("the first column is no domain: write it like .example.com")
}

func cookieExpiry(column string) (time.Time, error) {
	seconds, err := strconv.ParseFloat(cmp.Or(column, "0"), 64)
	switch {
	case err != nil:
		return time.Time{}, errors.New("the expiry is no number: give seconds since 1970, or 0 for a session")
	case seconds <= 0:
		return time.Time{}, nil
	case seconds > 1e16 && seconds < 1e17: // Chrome's own microseconds since 1601
		seconds = seconds/1e6 - 11644473600
	case seconds > 1e12 && seconds < 1e14: // Firefox's milliseconds
		seconds /= 1e3
	}
	return time.Unix(int64(min(seconds, lastSecond)), 0).UTC(), nil
}
