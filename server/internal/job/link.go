package job

import (
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/weburl"
)

// Link is a link whose target has been resolved and normalised.
type Link struct {
	*furrowv1.Link
	Address weburl.URL
}

// ResolveLinks resolves a page's links, and drops those that lead to no web page or back to itself.
func ResolveLinks(page weburl.URL, baseHref string, links []*furrowv1.Link) []Link {
	base, err := page.Resolve(baseHref)
	if err != nil {
		base = page
	}
	self := page.Normalize()
	resolved := make([]Link, 0, len(links))
	for _, link := range links {
		if strings.HasPrefix(link.GetUrl(), "#") {
			continue
		}
		if address, err := base.Resolve(link.GetUrl()); err == nil && address.Normalize() != self {
			resolved = append(resolved, Link{Link: link, Address: address.Normalize()})
		}
	}
	return resolved
}
