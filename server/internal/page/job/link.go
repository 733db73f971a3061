package job

import (
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Link is a link whose target has been resolved and normalised.
type Link struct {
	*furrowv1.Link `cbor:"Link"` // named, or an empty one would reach the coordinator as nil
	Target         weburl.URL
}

// ResolveLinks resolves a page's links, and drops those that lead to no web page or back to itself.
func ResolveLinks(page weburl.URL, baseHref string, links []*furrowv1.Link) []Link {
	resolver := weburl.NewLinkResolver(page, baseHref)
	resolved := make([]Link, 0, len(links))
	for _, link := range links {
		if url, leadsOn := resolver.Target(link.GetUrl()); leadsOn {
			resolved = append(resolved, Link{Link: link, Target: url})
		}
	}
	return resolved
}
