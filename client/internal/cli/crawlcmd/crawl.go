// Package crawlcmd holds the commands that start, change, stop and inspect crawls.
package crawlcmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/flags"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Commands are in the order of the help.
func Commands(env *command.Env) []*cobra.Command {
	return []*cobra.Command{
		crawlCommand(env), resumeCommand(env), updateCommand(env), pauseCommand(env), cancelCommand(env),
		deleteCommand(env), crawlsCommand(env), statusCommand(env), sourcesCommand(env), explainCommand(env),
		applyCommand(env), importCommand(env), demoCommand(env),
	}
}

// runFlags say how a command that starts a crawl goes on.
type runFlags struct {
	detach, duplicates bool
	// resumed is true of `furrow resume`, which takes no settings.
	resumed bool
	// imported is as in console.Progress.
	imported func() float64
}

func addRunFlags(env *command.Env, cmd *cobra.Command) (*runFlags, *connect.Operator) {
	run := &runFlags{}
	cmd.Flags().BoolVar(&run.duplicates, "duplicates", false, "also show the copies of articles already found")
	cmd.Flags().BoolVar(&run.detach, "detach", false, "with --server: start the crawl and return")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if run.detach && env.Server == "" {
			return errors.New("--detach needs a coordinator that stays: " +
				"start furrowd, and give its address as --server")
		}
		return nil
	}
	return run, env.Operator(cmd, "extractor", "classifier", "scorer").WithNetwork().ForCrawl()
}

func crawlCommand(env *command.Env) *cobra.Command {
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
		Args: command.NoArguments("--seed URL"),
	}
	name := cmd.Flags().String("name", "", "the crawl's name (default: the topic's)")
	settings := flags.AddSettings(cmd)
	run, operator := addRunFlags(env, cmd)
	cmd.RunE = command.Run(operator, connect.Crawling, func(ctx context.Context, c *client.Client, _ []string) error {
		settings.Name = *name
		if err := settings.ReadLists(ctx, c, env.Say); err != nil {
			return err
		}
		started, err := c.StartCrawl(ctx, operator.NamePlugins(settings.CrawlSettings))
		if err != nil {
			return err
		}
		env.Notify(started.GetNotices())
		return follow(ctx, env.Console, c, started, run)
	})
	return cmd
}

func resumeCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "resume [NAME]",
		Short:             "Run a stopped crawl again",
		Example:           "  furrow resume\n  furrow resume agrarian --server localhost:7433 --detach",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.CompleteCrawl,
	}
	run, operator := addRunFlags(env, cmd)
	run.resumed = true
	flags.Group(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := env.CheckStored(); err != nil {
			return err
		}
		return operator.Connect(connect.Crawling, func(c *client.Client) error {
			ctx := cmd.Context()
			name, err := calls.CrawlName(ctx, c, args...)
			if plugins := operator.NamePlugins(&furrowv1.CrawlSettings{}); err == nil && proto.Size(plugins) > 0 {
				_, err = c.UpdateCrawl(ctx, &furrowv1.UpdateCrawlRequest{Name: name, Settings: plugins})
			}
			if err != nil {
				return err
			}
			resumed, err := c.ResumeCrawl(ctx, &furrowv1.ResumeCrawlRequest{Name: name})
			if err != nil {
				return err
			}
			return follow(ctx, env.Console, c, resumed, run)
		})
	}
	return cmd
}
