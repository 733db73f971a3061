// Package readcmd holds `furrow read`, which fetches single URLs without a crawl.
package readcmd

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/output"
	"github.com/furrow/furrow/plugins/sdk/textfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// maxLineBytes is more than any URL may have, so a line that is cut gets its own error and does not end the call.
const maxLineBytes = 128 << 10

// Command returns `furrow read`.
func Command(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "read URL... | -",
		Short: "Fetch URLs and show their articles, without a crawl",
		Long: "Fetch URLs as a crawl would, and store nothing. With -, they are the lines of standard input.\n" +
			`Each gets one line out, in order: its article, or "url" and "error". With a topic, it is also judged.`,
		Example: `  furrow read https://example.com/news/wheat-prices --markdown
  furrow read - --keywords "solar power" < urls.txt > articles.jsonl`,
		Args: checkArguments,
	}
	ofCrawl := &cobra.Command{}
	settings := flags.AddSettings(ofCrawl)
	for _, name := range []string{
		"topic", "keywords", "about", "match", "also", "markdown", "processed-text", "render", "pdf",
		"delay", "timeout", "concurrency", "user-agent", "block", "blocklist", "max-page-bytes", "max-url-length",
		"site-delay", "site-render", "site-cookies", "site-header",
	} {
		cmd.Flags().AddFlag(ofCrawl.Flags().Lookup(name))
	}
	cmd.Flag("topic").Usage = "agrarian, any (the default), or a topic file"
	cmd.Flag("concurrency").Usage = "`N` requests at once over all hosts (default 128)"
	operator := env.Operator(cmd, "extractor", "classifier").WithNetwork()
	flags.Group(cmd)
	run := func(ctx context.Context, c *client.Client, args []string) error {
		if err := settings.ReadLists(ctx, c, env.Say); err != nil {
			return err
		}
		return read(ctx, env.Console, c, operator.NamePlugins(settings.CrawlSettings), urlsOf(args))
	}
	cmd.RunE = command.Run(operator, connect.Optional, run)
	return cmd
}

func checkArguments(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("`furrow read` takes URLs, or - for a list of them on standard input")
	}
	for _, arg := range args {
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() {
			const problem = "%[1]s is a file: give a list as `furrow read - < %[1]s`, or a page to `furrow extract`"
			return fmt.Errorf(problem, output.ShellQuote(arg))
		}
	}
	return nil
}

// urlsOf yields the arguments, with the lines of standard input in place of "-". Blank lines and comments are skipped.
func urlsOf(args []string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, arg := range args {
			if arg != "-" {
				if !yield(arg, nil) {
					return
				}
				continue
			}
			for line, err := range textfile.Lines(os.Stdin) {
				line = strings.TrimSpace(line)
				if (err != nil || line != "" && line[0] != '#') && !yield(line, err) {
					return
				}
			}
		}
	}
}

func read(
	ctx context.Context, out *console.Console, c *client.Client, settings *furrowv1.CrawlSettings,
	urls iter.Seq2[string, error],
) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := c.ReadPages(ctx)
	if err != nil {
		return err
	}
	sent := make(chan error, 1)
	go func() { sent <- send(stream, settings, urls) }()

	lines := out.Writer((*furrowv1.ReadPagesResponse)(nil))
	var all, failed int64
	for reply, err := range calls.Received[furrowv1.ReadPagesResponse](stream, nil) {
		if err == nil {
			err = lines.Write(reply)
		}
		if err != nil {
			return err
		}
		all++
		if reply.GetArticle() == nil {
			failed++
		}
	}
	if err := errors.Join(<-sent, lines.Close()); err != nil || failed == 0 {
		return err
	}
	return fmt.Errorf("no article came of %d of %s", failed, output.Count(all, "URL"))
}

// send leaves it to the receiver to say why a call has failed.
func send(
	stream furrowv1.CrawlerService_ReadPagesClient, settings *furrowv1.CrawlSettings, urls iter.Seq2[string, error],
) error {
	defer func() { _ = stream.CloseSend() }()
	_ = stream.Send(&furrowv1.ReadPagesRequest{Settings: settings})
	for url, err := range urls {
		if err != nil {
			return fmt.Errorf("standard input: %w", err)
		}
		url = strings.ToValidUTF8(url[:min(len(url), maxLineBytes)], "\uFFFD")
		if stream.Send(&furrowv1.ReadPagesRequest{Urls: []string{url}}) != nil {
			break
		}
	}
	return nil
}
