package harvest

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/robots"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// maxRefreshSeconds tells a redirect from a page that moves on after it has been read.
const maxRefreshSeconds = 10

var refreshValue = regexp.MustCompile(`(?is)^\s*(\d*)[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(.+)$`)

// instructions are what a page asks of its visitor. The coordinator reads them
// itself, so that politeness does not depend on the choice of extractor.
type instructions struct {
	robots.Directives
	refreshTo string
}

func readInstructions(header http.Header, document []byte, userAgent string) (r instructions) {
	for _, value := range header.Values("X-Robots-Tag") {
		r.Read(value, userAgent)
	}
	r.readRefresh(header.Get("Refresh"))
	token := robots.Token(userAgent)
	for meta := range fetch.MetaTags(fetch.UpToLastMeta(document, "robots", "refresh", token)) {
		if meta.Name == "robots" || meta.Name == token && token != "" {
			r.Read(meta.Content, userAgent)
		}
		if meta.HTTPEquiv == "refresh" {
			r.readRefresh(meta.Content)
		}
	}
	return r
}

func (r *instructions) readRefresh(value string) {
	match := refreshValue.FindStringSubmatch(value)
	if match == nil || r.refreshTo != "" {
		return
	}
	if seconds, err := strconv.Atoi("0" + match[1]); err == nil && seconds <= maxRefreshSeconds {
		r.refreshTo = strings.Trim(match[2], `'" `)
	}
}

// redirects is false of a page that only reloads itself.
func (r *instructions) redirects(from weburl.URL) bool {
	if r.refreshTo == "" {
		return false
	}
	target, err := from.Resolve(r.refreshTo)
	return err == nil && target.Normalize() != from.Normalize()
}
