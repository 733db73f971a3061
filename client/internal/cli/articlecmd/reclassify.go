package articlecmd

import (
	"context"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/flags"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func reclassifyCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reclassify [NAME]",
		Short: "Judge a crawl's stored pages again, without fetching",
		Long: "Judge a crawl's stored pages again with its present topic and plugins, " +
			"rejected articles included, and send\n" +
			"the differences down the stream. Pages that were crawled with --keep-html are extracted again too.",
		Example: "  furrow reclassify wine --topic wine.yaml\n" +
			"  furrow plugins swap extractor my-extractor && furrow reclassify",
	}
	settings := &furrowv1.CrawlSettings{}
	flags.AddTopic(cmd, settings)
	flags.AddMatch(cmd, settings)
	cmd.Flags().Lookup("topic").Usage = "first give the crawl this topic: agrarian, any, or a topic file"
	dryRun := cmd.Flags().Bool("dry-run", false, "change nothing, not even the topic, and show what would change")
	operator := env.Operator(cmd, "extractor", "classifier", "scorer").WithForget("extractor, classifier, scorer")
	return env.OnCrawl(cmd, operator, func(ctx context.Context, c *client.Client, name string) error {
		request := &furrowv1.ReclassifyCrawlRequest{Name: name, DryRun: *dryRun}
		if *dryRun {
			request.TrialSettings = operator.NamePlugins(settings)
		} else if proto.Size(operator.NamePlugins(settings)) > 0 {
			if _, err := c.UpdateCrawl(ctx, &furrowv1.UpdateCrawlRequest{Name: name, Settings: settings}); err != nil {
				return err
			}
		}
		err := env.Show(c.ReclassifyCrawl(ctx, request))
		if err == nil && *dryRun {
			env.Say("That was a dry run: nothing has changed.")
		}
		return err
	})
}
