package weburl

import "strings"

// resolvePlain handles the references that need no repair, which is nearly all
// of them, at a fraction of the WHATWG parser's cost. It declines the rest.
func (u URL) resolvePlain(ref string) (URL, bool) {
	scheme, rest, absolute := strings.Cut(ref, "://")
	switch {
	case ref == "": // as a page without a base or a canonical URL gives
		return u, u.Host != ""
	case absolute && (scheme == "http" || scheme == "https"):
		end := strings.IndexByte(rest, '/')
		if end < 0 || !isPlainHost(rest[:end]) {
			return URL{}, false
		}
		u.Scheme, u.Host, ref = scheme, rest[:end], rest[end:]
	case u.Host == "" || !strings.HasPrefix(ref, "/") || strings.HasPrefix(ref, "//"):
		return URL{}, false
	}
	ref, _, _ = strings.Cut(ref, "#")
	for i := range len(ref) {
		if c := ref[i]; !isUnreserved(c) && strings.IndexByte("/?&=+,;:@!$()*", c) < 0 {
			return URL{}, false
		}
	}
	u.Path, u.Query = ref, ""
	if i := strings.IndexByte(ref, '?'); i >= 0 {
		u.Path, u.Query = ref[:i], ref[i:]
	}
	return u, !strings.Contains(u.Path, "/.") && u.Query != "?"
}

// isPlainHost is true of lower-case ASCII names that can be neither an IP address nor Punycode.
func isPlainHost(host string) bool {
	for i := range len(host) {
		if c := host[i]; (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '.' && c != '-' {
			return false
		}
	}
	last := host[strings.LastIndexByte(host, '.')+1:]
	return last != "" && last[0] >= 'a' && !strings.Contains(host, "xn--")
}

func isUnreserved(c byte) bool {
	isAlphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
	return isAlphanumeric || c == '-' || c == '.' || c == '_' || c == '~'
}

func isHex(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F'
}

// isEscape reports whether s starts with a whole percent escape.
func isEscape(s string) bool {
	return len(s) >= 3 && s[0] == '%' && isHex(s[1]) && isHex(s[2])
}
