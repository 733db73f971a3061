package crawlcmd

import (
	"cmp"
	"context"
	"errors"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// startedCrawl is the reply to any call that starts one.
type startedCrawl interface {
	GetCrawl() *furrowv1.Crawl
	GetCursor() string
}

// follow shows a crawl's progress and new articles until it stops. An interrupt pauses it.
func follow(
	interrupt context.Context, out *console.Console, c *client.Client, started startedCrawl, run *runFlags,
) error {
	crawl := started.GetCrawl()
	if run.detach {
		return out.Show(crawl, nil)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(interrupt))
	defer cancel()
	defer context.AfterFunc(interrupt, func() {
		time.AfterFunc(calls.StopTimeout, cancel)
		_, _ = c.PauseCrawl(ctx, &furrowv1.PauseCrawlRequest{Name: crawl.GetName()}) // the watch shows what came of it
	})()

	display := out.NewProgress(crawl)
	display.Imported = run.imported
	articles := output.NewWriter(display.Stdout, out.OutputFormat(), (*furrowv1.Article)(nil))
	filter := &furrowv1.ArticleFilter{Crawl: crawl.GetName(), IncludeDuplicates: run.duplicates}
	request := &furrowv1.StreamArticlesRequest{After: started.GetCursor(), Filter: filter}
	show := func(ctx context.Context, follow bool) error {
		request.Follow = follow
		for message, err := range c.Stream(ctx, request) {
			if err == nil {
				request.After, err = message.GetCursor(), articles.Write(message.GetArticle())
			}
			if err != nil {
				return err
			}
		}
		return nil
	}

	live, stopLive := context.WithCancel(ctx)
	watched := make(chan error, 1)
	go func() {
		defer stopLive()
		watched <- calls.Watch(live, c, crawl.GetName(), display.Update)
	}()
	err := show(live, true)
	stopLive()
	if errors.Is(err, context.Canceled) {
		err = <-watched
		if err == nil {
			err = show(ctx, false) // the last articles
		}
	}
	err = cmp.Or(err, articles.Close())
	last := display.Close()
	if err != nil {
		return err
	}
	if run.imported != nil && last.GetState() == furrowv1.CrawlState_CRAWL_STATE_FINISHED {
		out.Say("%s", output.Outcome(last)) // without advice on requests
		return nil
	}
	return conclude(out, last, run, interrupt.Err() != nil)
}

// conclude says how a crawl ended, and what to do next.
func conclude(out *console.Console, crawl *furrowv1.Crawl, run *runFlags, interrupted bool) error {
	if crawl.GetState() == furrowv1.CrawlState_CRAWL_STATE_FAILED {
		return errors.New(output.StateDetail(crawl))
	}
	out.Say("%s", output.Outcome(crawl))
	if crawl.GetState() == furrowv1.CrawlState_CRAWL_STATE_FINISHED {
		for _, line := range output.Unfetched(crawl.GetProgress().GetReasons()) {
			out.Say("%s", line)
		}
	}
	again := "run the command again"
	if run.resumed {
		again = "run `furrow crawl --name " + output.ShellQuote(crawl.GetName()) + "`"
	}
	for _, tally := range crawl.GetProgress().GetReasons() {
		if tally.GetReason() == furrowv1.Reason_REASON_NEEDS_JAVASCRIPT {
			out.Say("%s had no content without JavaScript. To read such pages, %s with --render auto.",
				output.Count(tally.GetCount(), "page"), again)
		}
	}
	switch {
	case crawl.GetState() == furrowv1.CrawlState_CRAWL_STATE_PAUSED:
		out.Say("To resume: %s", commandLine(os.Args))
		if interrupted {
			return command.ErrInterrupted
		}
		return errors.New("the crawl was paused before its end")
	case crawl.GetState() == furrowv1.CrawlState_CRAWL_STATE_CANCELLED:
		return errors.New("the crawl was cancelled before its end")
	case crawl.GetProgress().GetWaiting() > 0:
		out.Say("To go on, %s with a larger budget. `furrow articles` shows all that was found.", again)
	}
	return nil
}

var proxyPassword = regexp.MustCompile(`^((?:--proxy=)?(?:\w+://)?[^:/]*:).*@`)

// commandLine is the command as it was given, without its secrets.
func commandLine(args []string) string {
	var words []string
	for i, arg := range args {
		if strings.HasPrefix(arg, "--proxy=") || i > 0 && args[i-1] == "--proxy" {
			arg = proxyPassword.ReplaceAllString(arg, "${1}PASSWORD@")
		}
		if strings.HasPrefix(arg, "--site-header=") || i > 0 && args[i-1] == "--site-header" {
			field, _, _ := strings.Cut(arg, ":")
			arg = field + ": VALUE"
		}
		if strings.HasPrefix(arg, "--token=") {
			arg = "--token=TOKEN"
		} else if i > 0 && args[i-1] == "--token" {
			arg = "TOKEN"
		}
		words = append(words, output.ShellQuote(arg))
	}
	return strings.Join(words, " ")
}
