// Package calls holds the sequences of API calls that several commands make.
package calls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"google.golang.org/grpc"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Received yields the messages of a stream. An error ends it.
func Received[T any](stream grpc.ServerStreamingClient[T], err error) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for err == nil {
			var message *T
			message, err = stream.Recv()
			if err == nil && !yield(message, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(nil, err)
		}
	}
}

// ErrSeveralCrawls is CrawlName's error if it cannot tell which is meant.
var ErrSeveralCrawls = errors.New("name one of the crawls")

// CrawlName is the name that was given, or else that of the only crawl.
func CrawlName(ctx context.Context, c *client.Client, given ...string) (string, error) {
	if len(given) > 0 && given[0] != "" {
		return given[0], nil
	}
	names, err := CrawlNames(ctx, c)
	switch {
	case err != nil:
		return "", err
	case len(names) == 0:
		return "", errors.New("there is no crawl yet: start one with `furrow crawl`")
	case len(names) > 1:
		return "", fmt.Errorf("%w: %s", ErrSeveralCrawls, strings.Join(names, ", "))
	}
	return names[0], nil
}

// CrawlNames lists all crawls, the oldest first.
func CrawlNames(ctx context.Context, c *client.Client) (names []string, _ error) {
	for crawl, err := range c.Crawls(ctx) {
		if err != nil {
			return nil, err
		}
		names = append(names, crawl.GetName())
	}
	return names, nil
}

// ExplainFinal says what became of a URL in a crawl, at the end of its redirects.
func ExplainFinal(ctx context.Context, c *client.Client, crawl, url string) (outcome *furrowv1.Explanation, _ error) {
	for seen := map[string]bool{}; url != "" && !seen[url]; url = outcome.GetRedirectsTo() {
		reply, err := c.ExplainUrl(ctx, &furrowv1.ExplainUrlRequest{Url: url, Crawl: crawl})
		if err != nil {
			return nil, err
		}
		if len(reply.GetExplanations()) == 0 {
			return nil, fmt.Errorf("the crawl %q is gone", crawl)
		}
		outcome, seen[url] = reply.GetExplanations()[0], true
	}
	return outcome, nil
}

// ArticleID takes anything with a dot for a URL.
func ArticleID(ctx context.Context, c *client.Client, idOrURL string) (string, error) {
	if !strings.Contains(idOrURL, ".") {
		return idOrURL, nil
	}
	reply, err := c.ExplainUrl(ctx, &furrowv1.ExplainUrlRequest{Url: idOrURL})
	for _, explanation := range reply.GetExplanations() {
		outcome, err := ExplainFinal(ctx, c, explanation.GetCrawl(), idOrURL)
		if err != nil || outcome.GetArticleId() != "" {
			return outcome.GetArticleId(), err
		}
	}
	return "", cmp.Or(err, fmt.Errorf("no article is stored from %s; `furrow explain` says why", idOrURL))
}

// ArticleURL takes digits alone for an id, and anything else for a URL.
func ArticleURL(ctx context.Context, c *client.Client, idOrURL string) (string, error) {
	id := strings.TrimSpace(idOrURL)
	if strings.Trim(id, "0123456789") != "" {
		return idOrURL, nil
	}
	reply, err := c.GetArticle(ctx, &furrowv1.GetArticleRequest{Id: id, IncludeRejected: true})
	return reply.GetArticle().GetUrl(), err
}
