package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// runFlags say how a command that starts a crawl goes on.
type runFlags struct {
	detach, duplicates bool
	// resumed is true of `furrow resume`, which takes no settings.
	resumed bool
	// imported is set for an import, and gives the share of its files that has been read.
	imported func() float64
}

func (a *app) addRunFlags(cmd *cobra.Command) *runFlags {
	run := &runFlags{}
	cmd.Flags().BoolVar(&run.duplicates, "duplicates", false, "also show the copies of articles already found")
	cmd.Flags().BoolVar(&run.detach, "detach", false, "with --server: start the crawl and return")
	a.operator.addNetwork(cmd)
	a.operator.addRetention(cmd)
	a.operator.addWARC(cmd)
	a.operator.addTeacher(cmd)
	a.operator.addForget(cmd)
	a.operator.addPlugins(cmd, "extractor", "classifier", "scorer")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if run.detach && a.server == "" {
			return errors.New("--detach needs a coordinator that stays: " +
				"start furrowd, and give its address as --server")
		}
		return nil
	}
	return run
}

func (a *app) crawlCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "crawl",
		Short: "Crawl a topic, and show its articles as they are found",
		Long: "Crawl a topic, and show its articles as they are found.\n\n" +
			"A crawl has a name, by default that of its topic. Starting a name that exists resumes it, with the\n" +
			"new seeds and settings that you give. Budgets count over all of a crawl's runs; 0 lifts one.",
		Example: `  furrow crawl --max-pages 200
  furrow crawl --seeds sites.csv --since 7d --watch > articles.jsonl
  furrow crawl --keywords "solar power, wind turbine" --seed example.com --scope web --max-articles 50
  furrow crawl --topic vineyards.yaml --classifier ./my-classifier`,
		Args: noArguments("--seed URL"),
	}
	name := cmd.Flags().String("name", "", "the crawl's name (default: the topic's)")
	settings := addSettingsFlags(cmd)
	run := a.addRunFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		settings.Name = *name
		return a.crawl(cmd.Context(), settings, run)
	}
	return cmd
}

func (a *app) crawl(ctx context.Context, settings *settingsFlags, run *runFlags) error {
	return a.withClient(needCrawling, func(c *client.Client) error {
		if err := settings.readLists(ctx, c, a.say); err != nil {
			return err
		}
		started, err := c.StartCrawl(ctx, a.withPlugins(settings.CrawlSettings))
		if err != nil {
			return err
		}
		a.notify(started.GetNotices())
		return a.follow(ctx, c, started.GetCrawl(), started.GetCursor(), run)
	})
}

func (a *app) withPlugins(settings *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	settings.Extractor = a.pluginName("extractor")
	settings.Classifier = a.pluginName("classifier")
	settings.Scorer = a.pluginName("scorer")
	return settings
}

func (a *app) resumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "resume [NAME]",
		Short:             "Run a stopped crawl again",
		Example:           "  furrow resume\n  furrow resume agrarian --server localhost:7433 --detach",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeCrawl,
	}
	run := a.addRunFlags(cmd)
	run.resumed = true
	groupFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := a.checkStored(); err != nil {
			return err
		}
		return a.withClient(needCrawling, func(c *client.Client) error {
			ctx := cmd.Context()
			name, err := crawlName(ctx, c, args...)
			if plugins := a.withPlugins(&furrowv1.CrawlSettings{}); err == nil && proto.Size(plugins) > 0 {
				_, err = c.UpdateCrawl(ctx, &furrowv1.UpdateCrawlRequest{Name: name, Settings: plugins})
			}
			if err != nil {
				return err
			}
			resumed, err := c.ResumeCrawl(ctx, &furrowv1.ResumeCrawlRequest{Name: name})
			if err != nil {
				return err
			}
			return a.follow(ctx, c, resumed.GetCrawl(), resumed.GetCursor(), run)
		})
	}
	return cmd
}
