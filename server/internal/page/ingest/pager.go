package ingest

import (
	"regexp"
	"slices"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

var pageNumber = regexp.MustCompile(`(?i)(?:[/?&](?:page|paged|pagina|seite|strona|offset|start)[/=-]?\d+)(?:$|[/&.])`)

// isPager is true of the URL of a listing's further page.
func isPager(url weburl.URL) bool {
	return pageNumber.MatchString(url.Path + url.Query)
}

// withDatedPagers gives a listing's further pages the date of its last story, since theirs are no later.
func withDatedPagers(links []job.Link) []job.Link {
	var last *furrowv1.Link
	for _, link := range links {
		if link.GetPlace() == furrowv1.LinkPlace_LINK_PLACE_CONTENT && link.GetPublishedAt() != nil {
			last = link.Link
		}
	}
	if last == nil {
		return links
	}
	links = slices.Clone(links)
	for i, link := range links {
		if isPager(link.Address) {
			links[i].Link = proto.CloneOf(link.Link)
			links[i].PublishedAt = last.GetPublishedAt()
		}
	}
	return links
}
