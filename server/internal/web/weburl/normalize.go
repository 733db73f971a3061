package weburl

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var pathSession = regexp.MustCompile(`(?i);(?:jsessionid|phpsessid|sessionid)=[^/;]*|/\(S\([a-z0-9]{24}\)\)`)

// Normalize drops what does not make a different page: tracking parameters,
// session ids and the spelling of escapes. It keeps whatever might: letter
// case, a trailing slash, "www", and the order of parameters.
func (u URL) Normalize() URL {
	if strings.ContainsAny(u.Path, ";(") {
		if u.Path = pathSession.ReplaceAllString(u.Path, ""); !strings.HasPrefix(u.Path, "/") {
			u.Path = "/" + u.Path
		}
	}
	u.Path = NormalizeEscapes(u.Path)
	if u.Query != "" {
		pairs := slices.DeleteFunc(strings.Split(NormalizeEscapes(u.Query[1:]), "&"), isNoise)
		if u.Query = strings.Join(pairs, "&"); u.Query != "" {
			u.Query = "?" + u.Query
		}
	}
	return u
}

// NormalizeEscapes decodes the escapes of unreserved characters and puts the
// others in upper case, which RFC 3986 says changes nothing.
func NormalizeEscapes(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		if !isEscape(s[i:]) {
			if s[i] == '%' && strings.Contains(s[i+1:min(i+3, len(s))], "%") {
				return s // decoding beside a stray percent sign could make a new escape
			}
			out.WriteByte(s[i])
			continue
		}
		if c, _ := strconv.ParseUint(s[i+1:i+3], 16, 8); isUnreserved(byte(c)) {
			out.WriteByte(byte(c))
		} else {
			out.WriteString(strings.ToUpper(s[i : i+3]))
		}
		i += 2
	}
	return out.String()
}

// isNoise reports whether a query pair only tracks or identifies the visitor.
func isNoise(pair string) bool {
	if strings.Contains(pair, ";") {
		return false // the site may read more pairs after the semicolon
	}
	key, value, _ := strings.Cut(strings.ToLower(pair), "=")
	switch key {
	case "", "fbclid", "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "twclid", "ttclid",
		"igshid", "srsltid", "gad_source", "mc_cid", "mc_eid", "mkt_tok", "_ga", "_gl", "_hsenc", "_hsmi",
		"__hstc", "__hssc", "__hsfp", "vero_id", "oly_enc_id", "oly_anon_id", "ncid", "ocid", "cmpid", "s_cid",
		"xtor", "wt_mc", "wt.mc_id", "ref_src", "at_medium", "at_campaign", "ns_source", "ns_mchannel", "ns_campaign",
		"phpsessid", "jsessionid", "cfid", "cftoken":
		return key != "" || pair == ""
	case "sid", "sessionid", "session_id", "sessid":
		// These also number stories and conference sessions, but never at this length.
		return len(value) >= 20 && strings.ContainsAny(value, "0123456789") && strings.Count(value, "-") == 0
	}
	for _, prefix := range [...]string{"utm_", "mtm_", "itm_", "hsa_", "pk_campaign", "aspsessionid"} {
		if strings.HasPrefix(key, prefix) {
			return true
		}
	}
	return false
}
