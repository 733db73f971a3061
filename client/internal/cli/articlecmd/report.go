package articlecmd

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func reportCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report -o FILE.html",
		Short:   "Write one self-contained page on what was found and what it cost",
		Example: "  furrow report -o report.html\n  furrow report --crawl agrarian -o words.svg",
		Args:    command.NoArguments("-o FILE or --crawl NAME"),
	}
	request, to := &furrowv1.RenderReportRequest{}, console.AddOutput(cmd)
	env.AddCrawlFlag(cmd, &request.Crawl, "only this crawl")
	cloud := cmd.Flags().Bool("word-cloud", false,
		"write the word cloud alone, as SVG; a file that ends in .svg implies it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := to.Check(env.DB); err != nil || to.Path == "" && console.IsTerminal(os.Stdout) {
			return cmp.Or(err, errors.New("say where the report goes, as -o report.html"))
		}
		if *cloud || strings.EqualFold(filepath.Ext(to.Path), ".svg") {
			request.Kind = furrowv1.ReportKind_REPORT_KIND_WORD_CLOUD
		}
		ending := strings.ToLower(filepath.Ext(to.Path))
		if otherFormat.MatchString(ending) && !strings.HasPrefix(ending, ".htm") {
			env.Say("warning: a report is HTML, or SVG for the word cloud, and never %s", ending)
		}
		return env.Connect(connect.Stored, func(c *client.Client) error {
			report, err := c.RenderReport(cmd.Context(), request)
			if err != nil {
				return err
			}
			return env.Save(to, func(out io.Writer) error {
				_, err := io.WriteString(out, report.GetContent())
				return err
			})
		})
	}
	return cmd
}
