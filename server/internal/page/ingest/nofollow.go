package ingest

import (
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/job"
)

// forbids reports whether a link's nofollow is obeyed. On a link within a site it is only a hint to search engines,
// which many put on their pagers. It still holds if the whole page says so, or if the link may do something: when it
// only adds parameters to a story's URL, as for sharing or voting, or when the crawl is logged in to the site.
func (p page) forbids(link job.Link) bool {
	own, target := p.entry.Location, link.Target
	switch {
	case !link.GetNofollow():
		return false
	case p.Result.NoFollow || target.Site() != own.Site():
		return true
	case admission.IsPager(target):
		return false
	default:
		return p.Result.Story != nil && target.Path == own.Path || p.Rules.Settings().HasAccount(target)
	}
}

// withoutHints returns the links with nofollow left only on those for which it is obeyed.
func (p page) withoutHints(links []job.Link) []job.Link {
	for i, link := range links {
		if link.GetNofollow() && !p.forbids(link) {
			links[i].Link = proto.CloneOf(link.Link)
			links[i].Nofollow = false
		}
	}
	return links
}
