package calls

import (
	"context"
	"time"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/console"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// RunToEnd runs a crawl and shows its progress, but not its articles. An interrupt pauses it.
// If verbose, it also passes on the plugins' notices and the crawl's warnings.
func RunToEnd(
	ctx context.Context, out *console.Console, c *client.Client, settings *furrowv1.CrawlSettings, verbose bool,
) (*furrowv1.Crawl, error) {
	started, err := c.StartCrawl(ctx, settings)
	if err != nil {
		return nil, err
	}
	if verbose {
		out.Notify(started.GetNotices())
	}
	display := out.NewProgress(started.GetCrawl())
	err = Watch(ctx, c, settings.GetName(), func(crawl *furrowv1.Crawl) {
		if !verbose {
			crawl.Problems = nil
		}
		display.Update(crawl)
	})
	if ctx.Err() != nil {
		stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), StopTimeout)
		defer cancel()
		// It may have ended by itself.
		_, _ = c.PauseCrawl(stopping, &furrowv1.PauseCrawlRequest{Name: settings.GetName()})
	}
	return display.Close(), err
}

// Watch passes on a crawl's progress until it is no longer running.
func Watch(ctx context.Context, c *client.Client, name string, each func(*furrowv1.Crawl)) error {
	for message, err := range Received(c.WatchCrawl(ctx, &furrowv1.WatchCrawlRequest{Name: name})) {
		if err != nil {
			return err
		}
		each(message.GetCrawl())
	}
	return nil
}

// StopTimeout is how long an interrupted command waits for its crawl to pause.
const StopTimeout = 10 * time.Second
