package mcpcmd

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func storiesTool() *mcp.Tool {
	return &mcp.Tool{Name: "stories", Annotations: readOnly(), Description: "List the stories of a period, by " +
		"default the last day. A story is one event with all its reports; those that most outlets have come first. " +
		"Give its id to search, as story, for every report."}
}

type storiesArguments struct {
	Query string `json:"query,omitempty" jsonschema:"only articles that match this, as in search"`
	filter
	Limit  uint `json:"limit,omitempty" jsonschema:"default 10, at most 50"`
	Offset uint `json:"offset,omitempty" jsonschema:"next_offset of the reply before"`
}

type storiesReply struct {
	Since      string  `json:"since"`
	Until      string  `json:"until"`
	Total      int32   `json:"total"`
	Stories    []story `json:"stories,omitempty"`
	NextOffset int32   `json:"next_offset,omitempty"`
	Note       string  `json:"note,omitempty"`
}

type story struct {
	rank int32
	ID   string `json:"story"`
	// Article is the most relevant report.
	Article  citation `json:"article"`
	Summary  string   `json:"summary,omitempty"`
	Category string   `json:"category,omitempty"`
	Outlets  int32    `json:"outlets"`
	// FirstReport is a URL, and is left out if it is the article's.
	FirstReport string `json:"first_report,omitempty"`
}

func stories(ctx context.Context, c *client.Client, in storiesArguments) (*storiesReply, error) {
	filter, err := in.message(in.Query)
	if err != nil {
		return nil, err
	}
	got, err := c.GetDigest(ctx, &furrowv1.GetDigestRequest{
		Filter: filter, Limit: items(in.Limit), Offset: int32(min(in.Offset, math.MaxInt32)), ByPublication: true,
	})
	digest := got.GetDigest()
	reply := &storiesReply{
		Since: moment(digest.GetSince()), Until: moment(digest.GetUntil()), Total: digest.GetStoryCount(),
	}
	for _, section := range digest.GetSections() {
		for _, s := range section.GetStories() {
			reply.Stories = append(reply.Stories, storyOf(s))
		}
	}
	slices.SortFunc(reply.Stories, func(a, b story) int { return cmp.Compare(a.rank, b.rank) })
	if end := digest.GetOffset() + int32(len(reply.Stories)); end < reply.Total {
		reply.NextOffset = end
	}
	switch {
	case reply.Total == 0:
		reply.Note = "The period has no story that passes the filters. Try a longer one, such as since 30d."
	case digest.GetTruncated():
		reply.Note = "The period has so many articles that only the newest were read."
	}
	return reply, err
}

func storyOf(s *furrowv1.DigestStory) story {
	made := story{
		rank: s.GetRank(), ID: s.GetId(), Article: cite(s.GetArticle()), Summary: clip(s.GetSummary()),
		Category: s.GetArticle().GetCategory(), Outlets: s.GetOutlets(),
	}
	if first := s.GetFirstReport().GetUrl(); first != made.Article.URL {
		made.FirstReport = first
	}
	return made
}
