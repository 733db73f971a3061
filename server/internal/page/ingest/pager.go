package ingest

import (
	"slices"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/job"
)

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
		if admission.IsPager(link.Target) {
			links[i].Link = proto.CloneOf(link.Link)
			links[i].PublishedAt = last.GetPublishedAt()
		}
	}
	return links
}
