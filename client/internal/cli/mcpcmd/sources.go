package mcpcmd

import (
	"cmp"
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func sourcesTool() *mcp.Tool {
	return &mcp.Tool{Name: "sources", Annotations: readOnly(), Description: "List the crawls, and the sites that " +
		"they follow or have articles from, the richest first, with their labels and any problem."}
}

type sourcesArguments struct {
	Crawl  string `json:"crawl,omitempty" jsonschema:"a crawl's name; default: all"`
	Limit  uint   `json:"limit,omitempty" jsonschema:"default 10, at most 50"`
	Offset uint   `json:"offset,omitempty" jsonschema:"next_offset of the reply before"`
}

type sourcesReply struct {
	Crawls     []string `json:"crawls"`
	Total      int      `json:"total"`
	Sources    []source `json:"sources,omitempty"`
	NextOffset int      `json:"next_offset,omitempty"`
}

type source struct {
	URL         string            `json:"url"`
	Crawl       string            `json:"crawl"`
	Articles    int64             `json:"articles"`
	LastArticle string            `json:"last_article,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Problem     string            `json:"problem,omitempty"`
}

func sources(ctx context.Context, c *client.Client, in sourcesArguments) (_ *sourcesReply, err error) {
	crawls := []string{in.Crawl}
	if in.Crawl == "" {
		crawls, err = calls.CrawlNames(ctx, c)
	}
	var all []source
	for _, crawl := range crawls {
		for s, err := range c.Sources(ctx, crawl) {
			if err != nil {
				return nil, err
			}
			if s.GetArticles() > 0 || len(s.GetSeeds()) > 0 {
				all = append(all, sourceOf(s))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b source) int { return cmp.Compare(b.Articles, a.Articles) })
	start := int(min(in.Offset, uint(len(all))))
	end := min(start+int(items(in.Limit)), len(all))
	reply := &sourcesReply{Crawls: crawls, Total: len(all), Sources: all[start:end]}
	if end < len(all) {
		reply.NextOffset = end
	}
	return reply, err
}

func sourceOf(s *furrowv1.Source) source {
	return source{
		URL: s.GetUrl(), Crawl: s.GetCrawl(), Articles: s.GetArticles(), LastArticle: day(s.GetLastArticleAt()),
		Labels: s.GetLabels(), Problem: clip(s.GetHealthDetail()),
	}
}
