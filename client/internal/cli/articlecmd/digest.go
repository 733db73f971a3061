package articlecmd

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func digestCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "Write the last day's stories as Markdown, or as HTML for mail",
		Long: "Write the stories that were delivered in the last day, or --since: one entry for each story with its\n" +
			"first report and its other sources, grouped by category. Those that the most outlets have come first.",
		Example: "  furrow digest\n  furrow digest --since 7d --match 'wheat OR barley' -o week.html",
		Args:    command.NoArguments("--since 7d or -o FILE"),
	}
	request, to := &furrowv1.GetDigestRequest{Filter: env.AddFilterFlags(cmd)}, console.AddOutput(cmd)
	_ = cmd.Flags().MarkHidden("duplicates") // they are always there, as other sources
	_ = cmd.Flags().MarkHidden("first-reports")
	cmd.Flag("since").Usage = "only those delivered from this `date` or age on, such as 2026-03-01 or 7d"
	cmd.Flag("until").Usage = "only those delivered before this `date` or age"
	cmd.Flags().Int32Var(&request.Limit, "limit", 50, "list at most `N` stories, up to 1000")
	cmd.Flags().Int32Var(&request.Offset, "offset", 0, "pass over the first `N` stories")
	cmd.Flags().BoolVar(&request.ByPublication, "by-publication", false,
		"have --since and --until go by publication, not delivery")
	format := cmd.Flags().String("format", "", "markdown, html or json (default: by the file's ending, or markdown)")
	flags.CompleteWith(cmd, "format", "markdown", "html", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		write, err := digestWriter(*format, to.Path)
		err = cmp.Or(err, to.Check(env.DB))
		if err != nil {
			return err
		}
		return env.Connect(connect.Stored, func(c *client.Client) error {
			reply, err := c.GetDigest(cmd.Context(), request)
			if err != nil {
				return err
			}
			if reply.GetDigest().GetTruncated() {
				env.Say("warning: only the newest articles were read; narrow them with --since or --match")
			}
			return env.Save(to, func(out io.Writer) error { return write(out, reply.GetDigest()) })
		})
	}
	return cmd
}

func digestWriter(format, path string) (func(io.Writer, *furrowv1.Digest) error, error) {
	switch name := cmp.Or(format, strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); name {
	case "", "markdown", "md", "text", "txt":
		return output.WriteDigestMarkdown, nil
	case "html", "htm":
		return output.WriteDigestHTML, nil
	case "json", "jsonl":
		return func(out io.Writer, digest *furrowv1.Digest) error {
			return output.NewWriter(out, output.JSONL, digest).Write(digest)
		}, nil
	default:
		return nil, fmt.Errorf("a digest cannot be written as %q: give --format markdown, html or json", name)
	}
}
