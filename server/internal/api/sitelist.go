package api

import (
	"cmp"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/seedlist"
	"github.com/furrow/furrow/server/internal/settings"
)

// siteListBytes is about the size of each reply to ReadSiteList.
const siteListBytes = 256 << 10

func (s *service) ReadSiteList(
	req *furrowv1.ReadSiteListRequest, stream grpc.ServerStreamingServer[furrowv1.ReadSiteListResponse],
) error {
	list, err := seedlist.Read(seedlist.File{
		Name:         cmp.Or(req.GetFileName(), "the list"),
		Content:      req.GetContent(),
		Blocklist:    req.GetBlocklist(),
		LabelColumns: req.GetLabelColumns(),
	})
	if err != nil {
		return settings.Invalid("content", "%v", err)
	}
	const mostColumns = 100
	leftOut := list.LeftOut[:min(len(list.LeftOut), mostColumns)]
	reply, size := &furrowv1.ReadSiteListResponse{Warnings: list.Warnings, LeftOutColumns: leftOut}, 0
	for _, site := range list.Sites {
		if size > siteListBytes {
			if err := stream.Send(reply); err != nil {
				return err
			}
			reply, size = &furrowv1.ReadSiteListResponse{}, 0
		}
		reply.Sites = append(reply.Sites, site.URL)
		size += len(site.URL)
		if site.Labels != nil {
			entry := &furrowv1.SeedLabels{Seed: site.URL, Labels: site.Labels}
			reply.SeedLabels = append(reply.SeedLabels, entry)
			size += proto.Size(entry)
		}
	}
	return stream.Send(reply)
}
