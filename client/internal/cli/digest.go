package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (a *app) digestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "Write the last day's stories as Markdown, or as HTML for mail",
		Long: "Write the stories that were delivered in the last day, or --since: one entry for each story with its\n" +
			"other sources, the best first, grouped by category.",
		Example: "  furrow digest\n  furrow digest --since 7d --match 'wheat OR barley' -o week.html",
		Args:    noArguments("--since 7d or -o FILE"),
	}
	request, to := &furrowv1.GetDigestRequest{Filter: a.addFilterFlags(cmd)}, addOutput(cmd)
	_ = cmd.Flags().MarkHidden("duplicates") // they are always there, as other sources
	cmd.Flag("since").Usage = "only those delivered from this `date` or age on, such as 2026-03-01 or 7d"
	cmd.Flag("until").Usage = "only those delivered before this `date` or age"
	cmd.Flags().Int32Var(&request.Limit, "limit", 50, "list at most `N` stories, up to 1000")
	format := cmd.Flags().String("format", "", "markdown, html or json (default: by the file's ending, or markdown)")
	completeWith(cmd, "format", "markdown", "html", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		write, err := digestWriter(*format, to.path)
		err = cmp.Or(err, a.checkDestination(to))
		if err != nil {
			return err
		}
		return a.withClient(needStored, func(c *client.Client) error {
			reply, err := c.GetDigest(cmd.Context(), request)
			if err != nil {
				return err
			}
			if reply.GetDigest().GetTruncated() {
				a.say("warning: only the newest articles were read; narrow them with --since or --match")
			}
			return a.save(to, func(out io.Writer) error { return write(out, reply.GetDigest()) })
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
