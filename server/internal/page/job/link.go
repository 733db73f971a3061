package job

import (
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// maxHrefBytes is far more than servers accept. Parsing a longer link could take minutes.
const maxHrefBytes = 32 << 10

// Link is a link whose target has been resolved and normalised.
type Link struct {
	*furrowv1.Link `cbor:"Link"` // named, or an empty one would reach the coordinator as nil
	Address        weburl.URL
}

// ResolveLinks resolves a page's links, and drops those that lead to no web page or back to itself.
func ResolveLinks(page weburl.URL, baseHref string, links []*furrowv1.Link) []Link {
	base := page
	if len(baseHref) <= maxHrefBytes {
		if named, err := page.Resolve(baseHref); err == nil {
			base = named
		}
	}
	self := page.Normalize()
	resolved := make([]Link, 0, len(links))
	for _, link := range links {
		if strings.HasPrefix(link.GetUrl(), "#") || len(link.GetUrl()) > maxHrefBytes {
			continue
		}
		if url, err := base.Resolve(link.GetUrl()); err == nil && url.Normalize() != self {
			resolved = append(resolved, Link{Link: link, Address: url.Normalize()})
		}
	}
	return resolved
}
