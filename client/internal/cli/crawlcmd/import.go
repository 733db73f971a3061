package crawlcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/output"
	"github.com/furrow/furrow/client/internal/warcfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func importCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE... | -",
		Short: "Find a topic's articles in WARC files, with no network",
		Long: "Run the pages in WARC files through the same extraction, topic, duplicates and stream as a crawl.\n" +
			"They go into the crawl of that name. Pages that it has are skipped, so the same command resumes.\n" +
			"Files may be .warc, .warc.gz, .warc.zst or .wacz. - is standard input.",
		Example: `  furrow import CC-NEWS-*.warc.gz > farm.jsonl
  furrow import site.warc.gz --keywords "solar power, wind turbine" --name solar`,
	}
	name := cmd.Flags().String("name", "", "the crawl's name (default: the topic's)")
	ofCrawl := &cobra.Command{}
	settings := flags.AddSettings(ofCrawl)
	run, operator := addRunFlags(env, ofCrawl)
	cmd.Flags().SortFlags = false
	for _, flag := range []string{
		"topic", "keywords", "about", "match", "also", "literal", "since", "max-articles", "max-articles-per-site",
		"block", "blocklist", "teacher", "teacher-model",
		"max-page-bytes", "pdf", "keep-html", "markdown", "processed-text", "duplicates",
		"plugin-dir", "plugin-timeout", "extractor", "classifier", "scorer", "forget",
	} {
		cmd.Flags().AddFlag(ofCrawl.Flags().Lookup(flag))
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if len(paths) == 0 {
			return errors.New("name the WARC files, as in `furrow import news.warc.gz`")
		}
		files := make([]*warcfile.File, len(paths))
		for i, path := range paths {
			files[i], err = warcfile.Inspect(path)
			if err != nil {
				return err
			}
		}
		settings.Name = *name
		run.imported = func() float64 { return shareRead(files) }
		return operator.Connect(connect.Crawling, func(c *client.Client) error {
			if err := settings.ReadLists(cmd.Context(), c, env.Say); err != nil {
				return err
			}
			return importFiles(cmd.Context(), env.Console, c, operator.NamePlugins(settings.CrawlSettings), files, run)
		})
	}
	return cmd
}

type importStream = furrowv1.CrawlerService_ImportPagesClient

func importFiles(
	interrupt context.Context, out *console.Console, c *client.Client, settings *furrowv1.CrawlSettings,
	files []*warcfile.File, run *runFlags,
) error {
	// An interrupt pauses the crawl, which ends the call.
	ctx, cancel := context.WithCancel(context.WithoutCancel(interrupt))
	defer cancel()
	stream, err := c.ImportPages(ctx)
	if err != nil {
		return err
	}
	_ = stream.Send(&furrowv1.ImportPagesRequest{Part: &furrowv1.ImportPagesRequest_Settings{Settings: settings}})
	started, err := stream.Recv() // with the cause, if sending has failed
	if err != nil {
		return err
	}
	out.Notify(started.GetNotices())
	sent := make(chan error, 1)
	go func() {
		defer cancel()
		sent <- sendFiles(stream, files)
	}()
	err = follow(interrupt, out, c, started, run)
	if err != nil {
		cancel()
	}
	err = cmp.Or(<-sent, err)
	for _, file := range files {
		if n := file.Skipped.Damaged; n > 0 {
			out.Say("warning: %s: skipped %s", file.Path, output.Count(n, "damaged or truncated record"))
		}
		if n := file.Skipped.TooLarge; n > 0 {
			const limit = warcfile.MaxRecordBytes >> 20
			out.Say("warning: %s: skipped %s of over %d MiB", file.Path, output.Count(n, "record"), limit)
		}
	}
	return err
}

// sendFiles returns once the import has ended.
func sendFiles(stream importStream, files []*warcfile.File) error {
	for _, file := range files {
		err := file.Read(stream.Context(), func(capture *furrowv1.Capture) error {
			part := &furrowv1.ImportPagesRequest_Capture{Capture: capture}
			return stream.Send(&furrowv1.ImportPagesRequest{Part: part})
		})
		if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) { // the call has ended
			break
		}
		if err != nil {
			return fmt.Errorf("import %s: %w", file.Path, err)
		}
	}
	_ = stream.CloseSend() // it never fails
	_, err := stream.Recv()
	if errors.Is(err, io.EOF) || stream.Context().Err() != nil && status.Code(err) == codes.Canceled {
		return nil
	}
	return err
}

func shareRead(files []*warcfile.File) float64 {
	var read, all int64
	for _, file := range files {
		read += min(file.Position(), file.Size)
		all += file.Size
	}
	return float64(read) / float64(max(all, 1))
}
