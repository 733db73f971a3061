package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// stopTimeout is how long an interrupted command waits for its crawl to pause.
const stopTimeout = 10 * time.Second

// follow shows a crawl's progress and new articles until it stops. An interrupt pauses it.
func (a *app) follow(
	interrupt context.Context, c *client.Client, crawl *furrowv1.Crawl, cursor string, run *runFlags,
) error {
	if run.detach {
		return writeAll(a, crawl)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(interrupt))
	defer cancel()
	defer context.AfterFunc(interrupt, func() {
		time.AfterFunc(stopTimeout, cancel)
		_, _ = c.PauseCrawl(ctx, &furrowv1.PauseCrawlRequest{Name: crawl.GetName()}) // the watch shows what came of it
	})()

	display := a.newDisplay(crawl)
	display.imported = run.imported
	articles := output.NewWriter(display.stdout, a.outputFormat(), (*furrowv1.Article)(nil))
	filter := &furrowv1.ArticleFilter{Crawl: crawl.GetName(), IncludeDuplicates: run.duplicates}
	request := &furrowv1.StreamArticlesRequest{After: cursor, Filter: filter}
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
		watched <- watch(live, c, crawl.GetName(), display.update)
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
	last := display.close()
	if err != nil {
		return err
	}
	if run.imported != nil && last.GetState() == furrowv1.CrawlState_CRAWL_STATE_FINISHED {
		a.say("%s", output.Outcome(last)) // without advice on requests
		return nil
	}
	return a.conclude(last, run, interrupt.Err() != nil)
}

// watch passes on a crawl's progress until it is no longer running.
func watch(ctx context.Context, c *client.Client, name string, each func(*furrowv1.Crawl)) error {
	for message, err := range received(c.WatchCrawl(ctx, &furrowv1.WatchCrawlRequest{Name: name})) {
		if err != nil {
			return err
		}
		each(message.GetCrawl())
	}
	return nil
}

// conclude says how a crawl ended, and what to do next.
func (a *app) conclude(crawl *furrowv1.Crawl, run *runFlags, interrupted bool) error {
	if crawl.GetState() == furrowv1.CrawlState_CRAWL_STATE_FAILED {
		return errors.New(output.StateDetail(crawl))
	}
	a.say("%s", output.Outcome(crawl))
	if crawl.GetState() == furrowv1.CrawlState_CRAWL_STATE_FINISHED {
		for _, line := range output.Unfetched(crawl.GetProgress().GetReasons()) {
			a.say("%s", line)
		}
	}
	again := "run the command again"
	if run.resumed {
		again = "run `furrow crawl --name " + output.ShellQuote(crawl.GetName()) + "`"
	}
	for _, tally := range crawl.GetProgress().GetReasons() {
		if tally.GetReason() == furrowv1.Reason_REASON_NEEDS_JAVASCRIPT {
			a.say("%s had no content without JavaScript. To read such pages, %s with --render auto.",
				output.Count(tally.GetCount(), "page"), again)
		}
	}
	switch {
	case crawl.GetState() == furrowv1.CrawlState_CRAWL_STATE_PAUSED:
		a.say("To resume: %s", a.commandLine())
		if interrupted {
			return errInterrupted
		}
		return errors.New("the crawl was paused before its end")
	case crawl.GetState() == furrowv1.CrawlState_CRAWL_STATE_CANCELLED:
		return errors.New("the crawl was cancelled before its end")
	case crawl.GetProgress().GetWaiting() > 0:
		a.say("To go on, %s with a larger budget. `furrow articles` shows all that was found.", again)
	}
	return nil
}

var proxyPassword = regexp.MustCompile(`^((?:--proxy=)?(?:\w+://)?[^:/]*:).*@`)

// commandLine is the command as it was given, without its secrets.
func (a *app) commandLine() string {
	words := []string{os.Args[0]}
	for i, arg := range a.args {
		if strings.HasPrefix(arg, "--proxy=") || i > 0 && a.args[i-1] == "--proxy" {
			arg = proxyPassword.ReplaceAllString(arg, "${1}PASSWORD@")
		}
		if strings.HasPrefix(arg, "--site-header=") || i > 0 && a.args[i-1] == "--site-header" {
			field, _, _ := strings.Cut(arg, ":")
			arg = field + ": VALUE"
		}
		if strings.HasPrefix(arg, "--token=") {
			arg = "--token=TOKEN"
		} else if i > 0 && a.args[i-1] == "--token" {
			arg = "TOKEN"
		}
		words = append(words, arg)
	}
	for i, word := range words {
		words[i] = output.ShellQuote(word)
	}
	return strings.Join(words, " ")
}
