package fetch

import (
	"net/http"
	"strings"
)

// net/http holds cookies to the grammar that RFC 6265 recommends to servers, and alters or drops the rest.
// A user agent must take nearly any name and value, and send them back as they came (sections 5.2 and 5.4).

// Cookies reads the Set-Cookie fields of a response. Quotes stay a part of the value.
func Cookies(header http.Header) (cookies []*http.Cookie) {
	for _, line := range header.Values("Set-Cookie") {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, found := strings.Cut(pair, "=")
		name = strings.Trim(name, " \t")
		cookie, err := http.ParseSetCookie("name=value;" + attributes)
		if err != nil || !found || name == "" || strings.ContainsFunc(pair, breaksCookie) {
			continue
		}
		cookie.Name, cookie.Value, cookie.Raw = name, strings.Trim(value, " \t"), line
		cookies = append(cookies, cookie)
	}
	return cookies
}

func addCookies(header http.Header, cookies []*http.Cookie) {
	var pairs []string
	if own := header.Get("Cookie"); own != "" {
		pairs = append(pairs, own)
	}
	for _, cookie := range cookies {
		pairs = append(pairs, strings.Join(strings.FieldsFunc(cookie.Name+"="+cookie.Value, breaksCookie), ""))
	}
	if len(pairs) > 0 {
		header.Set("Cookie", strings.Join(pairs, "; "))
	}
}

// breaksCookie is true of what would end the cookie or its header field.
func breaksCookie(r rune) bool {
	return r < ' ' && r != '\t' || r == 0x7f || r == ';'
}
