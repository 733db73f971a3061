package mcpcmd

import (
	"cmp"
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func searchTool() *mcp.Tool {
	return &mcp.Tool{Name: "search", Annotations: readOnly(), Description: "Search the stored articles, the best " +
		`first. All words of query must occur, in any inflection. It may have "phrases", prefix*, OR, -word, ` +
		"brackets, NEAR/5, headline: and author:. Without query or about, it lists the latest articles."}
}

type searchArguments struct {
	Query string `json:"query,omitempty" jsonschema:"a few keywords"`
	About string `json:"about,omitempty" jsonschema:"a question in plain words, of which an article need have only one"`
	filter
	Story     string `json:"story,omitempty" jsonschema:"only the articles of this story, by its id"`
	Limit     uint   `json:"limit,omitempty" jsonschema:"default 10, at most 50"`
	PageToken string `json:"page_token,omitempty" jsonschema:"next_page_token of the same search"`
}

type searchReply struct {
	Total         int32    `json:"total,omitempty"`
	Results       []result `json:"results,omitempty"`
	NextPageToken string   `json:"next_page_token,omitempty"`
	Note          string   `json:"note,omitempty"`
}

type result struct {
	citation
	Snippet string `json:"snippet,omitempty"`
}

func search(ctx context.Context, c *client.Client, in searchArguments) (*searchReply, error) {
	request := &furrowv1.SearchArticlesRequest{Query: in.Query, PageSize: items(in.Limit), PageToken: in.PageToken}
	match := ""
	if in.About != "" { // the question ranks, and the query narrows
		request.About, request.Query, match = in.About, "", in.Query
	}
	filter, err := in.message(match)
	if err != nil {
		return nil, err
	}
	filter.Story = in.Story
	if in.Query == "" && in.About == "" {
		return latest(ctx, c, &furrowv1.ListArticlesRequest{
			Filter: filter, PageSize: items(in.Limit), PageToken: in.PageToken, NewestFirst: true, ByPublication: true,
		})
	}
	request.Filter = filter
	page, err := c.SearchArticles(ctx, request)
	reply := &searchReply{Total: page.GetTotalSize(), NextPageToken: page.GetNextPageToken()}
	for _, found := range page.GetResults() {
		reply.Results = append(reply.Results, result{cite(found.GetArticle()), clip(found.GetSnippet())})
	}
	if reply.Results == nil {
		reply.Note = "No article matches. Try fewer words or filters, or give a question as about, without query."
	}
	return reply, err
}

func latest(ctx context.Context, c *client.Client, request *furrowv1.ListArticlesRequest) (*searchReply, error) {
	page, err := c.ListArticles(ctx, request)
	reply := &searchReply{NextPageToken: page.GetNextPageToken()}
	for _, a := range page.GetArticles() {
		reply.Results = append(reply.Results, result{cite(a), clip(cmp.Or(a.GetSummary(), a.GetText()))})
	}
	if reply.Results == nil {
		reply.Note = noArticle
	}
	return reply, err
}

const noArticle = "No article passes the filters."
