package mcpcmd

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func articleTool() *mcp.Tool {
	return &mcp.Tool{Name: "article", Annotations: readOnly(),
		Description: "Get the text of a stored article, by its id or URL. A long one comes in parts."}
}

type articleArguments struct {
	ID     string `json:"id" jsonschema:"the article's id or URL"`
	Offset uint   `json:"offset,omitempty" jsonschema:"next_offset of the part before"`
}

func article(ctx context.Context, c *client.Client, in articleArguments) (*part, error) {
	id, err := calls.ArticleID(ctx, c, in.ID)
	if _, isStatus := status.FromError(err); !isStatus {
		return nil, status.Errorf(codes.NotFound, "no article is stored from %s", clip(in.ID))
	}
	if err != nil {
		return nil, err
	}
	reply, err := c.GetArticle(ctx, &furrowv1.GetArticleRequest{Id: id})
	if err != nil {
		return nil, err
	}
	return partOf(reply.GetArticle(), in.Offset)
}

func readTool() *mcp.Tool {
	// It is not marked as read-only, so that a host asks its user: a URL can carry what the agent knows to any site.
	return &mcp.Tool{Name: "read", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false)},
		Description: "Fetch a web page now, and get the text of its article. Nothing is stored. " +
			"A long one comes in parts."}
}

type readArguments struct {
	URL    string `json:"url"`
	Offset uint   `json:"offset,omitempty" jsonschema:"next_offset of the part before"`
}

func read(ctx context.Context, c *client.Client, in readArguments) (*part, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := c.ReadPages(ctx)
	if err != nil {
		return nil, err
	}
	_ = stream.Send(&furrowv1.ReadPagesRequest{Urls: []string{in.URL}}) // Recv says why a call has failed
	_ = stream.CloseSend()
	reply, err := stream.Recv()
	switch {
	case err != nil:
		return nil, err
	case reply.GetArticle() == nil:
		return nil, errors.New(clip(reply.GetError()))
	}
	return partOf(reply.GetArticle(), in.Offset)
}

// part is a piece of an article's text.
type part struct {
	citation
	Authors  string `json:"authors,omitempty"`
	Crawl    string `json:"crawl,omitempty"`
	Category string `json:"category,omitempty"`
	Note     string `json:"note,omitempty"`
	Text     string `json:"text"`
	// NextOffset counts bytes.
	NextOffset int `json:"next_offset,omitempty"`
}

func partOf(a *furrowv1.Article, offset uint) (*part, error) {
	text := a.GetText()
	if offset > 0 && offset >= uint(len(text)) {
		return nil, fmt.Errorf("offset: the text ends at %d; give a reply's next_offset, or none", len(text))
	}
	start := characterStart(text, int(offset))
	p := &part{
		citation: cite(a), Authors: clip(strings.Join(a.GetAuthors(), ", ")), Crawl: a.GetCrawl(),
		Category: a.GetCategory(), Text: opening(text[start:], maxTextBytes),
	}
	if end := start + len(p.Text); end < len(text) {
		p.NextOffset = end
	}
	if a.GetPartial() {
		p.Note = "The site gave only a part of this article, as at a paywall."
	}
	return p, nil
}
