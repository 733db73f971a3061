package mcpcmd

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func markTool() *mcp.Tool {
	return &mcp.Tool{Name: "mark", Annotations: &mcp.ToolAnnotations{IdempotentHint: true, OpenWorldHint: new(false)},
		Description: "Mark stored articles as on or off a crawl's topic, by id or URL. The topic learns from all " +
			"marks, so other articles may be added or retracted too, also for the archive's other readers."}
}

type markArguments struct {
	Crawl      string   `json:"crawl,omitempty" jsonschema:"a crawl's name; default: the only one"`
	Relevant   []string `json:"relevant,omitempty"`
	Irrelevant []string `json:"irrelevant,omitempty"`
	Unmark     []string `json:"unmark,omitempty" jsonschema:"those whose marks are taken back"`
}

type markReply struct {
	Marks     int64 `json:"marks"`
	Added     int64 `json:"added"`
	Retracted int64 `json:"retracted"`
}

func mark(ctx context.Context, c *client.Client, in markArguments) (*markReply, error) {
	if len(in.Relevant)+len(in.Irrelevant)+len(in.Unmark) == 0 {
		return nil, errors.New("give some articles as relevant, irrelevant or unmark")
	}
	crawl, err := calls.CrawlName(ctx, c, in.Crawl)
	if err != nil {
		return nil, err
	}
	reply, err := c.MarkArticles(ctx, &furrowv1.MarkArticlesRequest{
		Crawl: crawl, Relevant: in.Relevant, Irrelevant: in.Irrelevant, Unmark: in.Unmark,
	})
	return &markReply{Marks: reply.GetMarks(), Added: reply.GetAdded(), Retracted: reply.GetRetracted()}, err
}
