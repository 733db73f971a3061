package mcpcmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// toolbox is where a tool is served, and how it gets its coordinator.
type toolbox struct {
	server  *mcp.Server
	connect func(work func(*client.Client) error) error
	// explain words an error for the user, who alone can mend an address or a token.
	explain func(error) string
}

// add serves a function as a tool. Its reply is JSON in text alone, since a structured copy would double the size.
func add[In, Out any](box toolbox, tool *mcp.Tool, run func(context.Context, *client.Client, In) (Out, error)) {
	handle := func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		err := box.connect(func(c *client.Client) error {
			reply, err := run(ctx, c, in)
			if err != nil {
				return forAgent(ctx, c, err)
			}
			return encoder.Encode(reply)
		})
		if err != nil {
			return nil, nil, errors.New(box.explain(err))
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text.String()}}}, nil, nil
	}
	mcp.AddTool(box.server, tool, handle)
}

// dropNulls takes a null for an argument that is left out, since some hosts make their models give every one.
func dropNulls(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		var arguments map[string]json.RawMessage
		call, isCall := request.(*mcp.CallToolRequest)
		if isCall && call.Params != nil && json.Unmarshal(call.Params.Arguments, &arguments) == nil {
			maps.DeleteFunc(arguments, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
			call.Params.Arguments, _ = json.Marshal(arguments) // it has just been JSON
		}
		return next(ctx, method, request)
	}
}

// forAgent words a mistake in a tool's arguments, with what to give instead. Other errors stay as they are.
func forAgent(ctx context.Context, c *client.Client, err error) error {
	p := furrowv1.ProblemOf(err)
	switch {
	case p.GetCause() == furrowv1.Cause_CAUSE_CRAWL_NOT_FOUND:
		names, _ := calls.CrawlNames(ctx, c)
		return fmt.Errorf("%s; the crawls are: %s", p.GetMessage(), strings.Join(names, ", "))
	case status.Code(err) == codes.NotFound:
		return fmt.Errorf("%s; give an id or a URL from a reply of search or stories", p.GetMessage())
	case status.Code(err) == codes.InvalidArgument && p.GetField() != "":
		argument := strings.NewReplacer("filter.match", "query", "filter.", "").Replace(p.GetField())
		return fmt.Errorf("%s: %s", argument, p.GetMessage())
	}
	return err
}

func readOnly() *mcp.ToolAnnotations {
	return &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
}
