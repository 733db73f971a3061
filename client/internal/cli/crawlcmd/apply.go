package crawlcmd

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/cli/crawlfile"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func applyCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply FILE",
		Short: "Make the crawls of a YAML file, or bring them into line with it",
		Long: "Make the crawls of a YAML file, or bring them into line with it. Other crawls are left alone.\n" +
			`It has a list under "crawls", with the flags of furrow crawl as keys. A key left out has its default.`,
		Example: "  furrow crawls --format yaml > crawls.yaml\n  furrow apply crawls.yaml --dry-run\n" +
			"  furrow apply crawls.yaml --server localhost:7433",
		Args: command.OneArgument("a YAML file, or - for standard input"),
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "show the differences, and change nothing")
	operator := env.Operator(cmd, "extractor", "classifier", "scorer").WithNetwork().ForCrawl()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, err := crawlfile.Read(args[0], func(others *cobra.Command) { addRunFlags(env, others) })
		if err != nil {
			return err
		}
		if operator.Plugin("extractor")+operator.Plugin("classifier")+operator.Plugin("scorer") != "" {
			return fmt.Errorf("name a crawl's plugins in %s; here those flags take only a path", args[0])
		}
		need := connect.Crawling
		if *dryRun {
			need = connect.Optional
		}
		return operator.Connect(need, func(c *client.Client) error {
			return apply(cmd.Context(), env.Console, c, file, *dryRun)
		})
	}
	return cmd
}

func apply(ctx context.Context, out *console.Console, c *client.Client, file *crawlfile.File, dryRun bool) error {
	crawls, err := file.Settings(ctx, c, out.Say)
	if err != nil {
		return err
	}
	lines, queued := out.Writer((*furrowv1.ApplyCrawlsResponse)(nil)), ""
	request := &furrowv1.ApplyCrawlsRequest{Crawls: crawls, DryRun: dryRun}
	for reply, err := range calls.Received(c.ApplyCrawls(ctx, request)) {
		switch {
		case err != nil:
			return file.Explain(err)
		case out.OutputFormat() == output.Text:
			_, err = fmt.Fprintln(out.Stdout, output.Safe(describeApplied(reply, dryRun)))
		default:
			err = lines.Write(reply)
		}
		if err != nil {
			return err
		}
		for _, notice := range reply.GetNotices() {
			out.Say("note: %s: %s", reply.GetName(), notice)
		}
		if reply.GetQueued() && queued == "" {
			queued = reply.GetName()
		}
	}
	if dryRun {
		out.Say("This was a dry run: nothing has changed.")
	} else if queued != "" {
		const next = "Queued crawls run once furrowd is started on the database. To run one now: `furrow resume %s`"
		out.Say(next, output.ShellQuote(queued))
	}
	return lines.Close()
}

func describeApplied(reply *furrowv1.ApplyCrawlsResponse, dryRun bool) string {
	what := output.Word(reply.GetOutcome())
	if dryRun && reply.GetOutcome() != furrowv1.ApplyOutcome_APPLY_OUTCOME_UNCHANGED {
		what = "would be " + what
	}
	if reply.GetStarted() {
		what += " and started"
	} else if reply.GetQueued() {
		what += " and queued"
	}
	lines := crawlfile.Difference(reply.GetRemoved(), reply.GetAdded())
	return strings.Join(append([]string{reply.GetName() + ": " + what}, lines...), "\n")
}

// writeCrawlFile writes the file whose application changes nothing.
func writeCrawlFile(ctx context.Context, out io.Writer, c *client.Client) error {
	var all []*furrowv1.CrawlSettings
	for crawl, err := range withSettings(ctx, c, true) {
		if err != nil {
			return err
		}
		all = append(all, crawl.GetSettings())
	}
	_, err := io.WriteString(out, crawlfile.Format(all))
	return err
}
