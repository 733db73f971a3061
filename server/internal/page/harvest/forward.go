package harvest

import (
	"bytes"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"

	xhtml "golang.org/x/net/html"

	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// A stub is a page that only sends its visitor on. It is small, says little, and has little script.
const (
	maxStubBytes  = 16 << 10
	maxStubText   = 400
	maxStubScript = 600
)

var (
	goesTo = regexp.MustCompile(`\blocation(?:\.(?:replace|assign)\(|(?:\.href)?\s*=)` +
		`\s*["']([^"'\s]+)["']\s*(?:[);}\n]|$)`)
	condition = regexp.MustCompile(`\bif\b|\baddEventListener\b|\bonclick\b|&&\s*\(?(?:window\.|top\.)?location`)
)

// stub holds the parts of a small page.
type stub struct {
	text             int
	script, noscript string
	loadsScripts     bool
}

// forwardOf gives the URL to which a wrapper's or an aggregator's page forwards, or "".
func forwardOf(pageURL weburl.URL, document []byte) string {
	if len(document) > maxStubBytes {
		return ""
	}
	wrapped := wrappedURL(pageURL)
	mayForward := wrapped != "" ||
		bytes.Contains(document, []byte("location")) || bytes.Contains(document, []byte("efresh"))
	if !mayForward {
		return ""
	}
	s := readStub(document)
	isPlain := !s.loadsScripts && len(s.script) <= maxStubScript+pageURL.Len()
	literal := goesTo.FindStringSubmatch(s.script)
	switch {
	case s.text > maxStubText:
		return ""
	case wrapped != "" && strings.Contains(unescape(html.UnescapeString(string(document))), wrapped):
		return wrapped
	case isPlain && literal != nil && !condition.MatchString(s.script):
		return unescape(literal[1])
	case isPlain && s.text < maxStubText/4:
		return s.refresh()
	default:
		return ""
	}
}

func readStub(document []byte) (s stub) {
	tokens := xhtml.NewTokenizer(bytes.NewReader(document))
	inside := ""
	for tokens.Next() != xhtml.ErrorToken {
		token := tokens.Token()
		switch {
		case token.Type == xhtml.StartTagToken:
			inside = token.Data
			hasSource := slices.ContainsFunc(token.Attr, func(a xhtml.Attribute) bool { return a.Key == "src" })
			s.loadsScripts = s.loadsScripts || inside == "script" && hasSource
		case token.Type != xhtml.TextToken:
			inside = ""
		case inside == "script":
			s.script += token.Data + "\n"
		case inside == "noscript":
			s.noscript += token.Data
		case inside != "style" && inside != "title":
			s.text += len(strings.TrimSpace(token.Data))
		}
	}
	return s
}

// refresh gives the target for browsers without scripts if the script names it too. Otherwise it is a page of apology.
func (s stub) refresh() string {
	var asks instructions
	for meta := range fetch.MetaTags([]byte(s.noscript)) {
		if meta.HTTPEquiv == "refresh" {
			asks.readRefresh(meta.Content)
		}
	}
	if strings.Contains(unescape(s.script), asks.refreshTo) {
		return asks.refreshTo
	}
	return ""
}

// unescape undoes the escapes that servers put into a URL in a script.
func unescape(script string) string {
	return strings.NewReplacer(`\/`, "/", `\u0026`, "&", `\x26`, "&", `\u003d`, "=", `\x3d`, "=").Replace(script)
}

// wrappedURL gives the URL on another site that a parameter names as the place to go to, or "".
func wrappedURL(pageURL weburl.URL) string {
	if !strings.Contains(pageURL.Query, "=http") {
		return ""
	}
	query, _ := url.ParseQuery(strings.TrimPrefix(pageURL.Query, "?"))
	names := []string{"url", "u", "q", "to", "target", "dest", "destination", "link", "goto", "redirect", "r"}
	for _, name := range names {
		target, err := weburl.Parse(query.Get(name))
		if err == nil && target.Site() != pageURL.Site() {
			return query.Get(name)
		}
	}
	return ""
}

// unwrap spares a feed's entry the request to its wrapper, which robots.txt often forbids.
func unwrap(pageURL weburl.URL) weburl.URL {
	if target, err := weburl.Parse(wrappedURL(pageURL)); err == nil {
		return target
	}
	return pageURL
}
