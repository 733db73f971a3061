package cli

import (
	"context"
	"fmt"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// runToEnd runs a crawl and shows its progress, but not its articles. An interrupt pauses it.
// If verbose, it also passes on the plugins' notices and the crawl's warnings.
func (a *app) runToEnd(
	ctx context.Context, c *client.Client, settings *furrowv1.CrawlSettings, verbose bool,
) (*furrowv1.Crawl, error) {
	started, err := c.StartCrawl(ctx, settings)
	if err != nil {
		return nil, err
	}
	if verbose {
		a.notify(started.GetNotices())
	}
	display := a.newDisplay(started.GetCrawl())
	err = watch(ctx, c, settings.GetName(), func(crawl *furrowv1.Crawl) {
		if !verbose {
			crawl.Problems = nil
		}
		display.update(crawl)
	})
	if ctx.Err() != nil {
		stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		defer cancel()
		// It may have ended by itself.
		_, _ = c.PauseCrawl(stopping, &furrowv1.PauseCrawlRequest{Name: settings.GetName()})
	}
	return display.close(), err
}

// explainFinal says what became of a URL in a crawl, at the end of its redirects.
func explainFinal(ctx context.Context, c *client.Client, crawl, url string) (outcome *furrowv1.Explanation, _ error) {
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
