package crawlcmd

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func sourcesCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sources",
		Short: "List a crawl's sites with their yield and health; pin, drop, block or remove some",
		Example: "  furrow sources\n" +
			"  furrow sources --opml > sources.opml\n" +
			"  furrow sources pin example.com\n" +
			"  furrow sources block --file sites.txt",
		Args: command.NoArguments("--crawl NAME, or one of pin (which adds sites), drop, block, reset and remove"),
	}
	opml := cmd.Flags().Bool("opml", false, "write the watched ones as OPML, for a feed reader or --seeds")
	env.OnFlaggedCrawl(cmd, env, func(ctx context.Context, c *client.Client, name string) error {
		if *opml {
			return output.WriteOPML(env.Stdout, name, c.Sources(ctx, name))
		}
		return console.ShowSome(env.Console, c.Sources(ctx, name), 0, "The crawl has visited no site yet.")
	})
	cmd.AddCommand(
		sourceCommand(env, "pin", "Watch sites or hosts whatever they yield, and add them to the seeds",
			furrowv1.SourceStatus_SOURCE_STATUS_PINNED),
		sourceCommand(env, "drop", "Stop watching sites or hosts, but still follow links to them",
			furrowv1.SourceStatus_SOURCE_STATUS_DROPPED),
		sourceCommand(env, "block", "Fetch nothing from these sites or hosts",
			furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED),
		sourceCommand(env, "reset", "Take back a pin, a drop or a block",
			furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE),
		removeSeedsCommand(env),
	)
	return cmd
}

func sourceCommand(env *command.Env, verb, short string, status furrowv1.SourceStatus) *cobra.Command {
	cmd := &cobra.Command{
		Use:     verb + " SITE...",
		Short:   short,
		Example: "  furrow sources " + verb + " example.com news.example.org",
	}
	lists := &flags.SiteLists{Blocklist: status == furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED}
	return onSites(env, cmd, lists, func(ctx context.Context, c *client.Client, crawl string, sites []string) error {
		reply, err := c.UpdateSource(ctx, &furrowv1.UpdateSourceRequest{Crawl: crawl, Sites: sites, Status: status})
		return console.ShowAll(env.Console, reply.GetSources(), err)
	})
}

func removeSeedsCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "remove SEED...", Short: "Remove seeds, by their URL or all on a host, and keep their articles",
		Example: "  furrow sources remove https://example.com/sport/feed example.org",
	}
	return onSites(env, cmd, &flags.SiteLists{},
		func(ctx context.Context, c *client.Client, crawl string, seeds []string) error {
			reply, err := c.UpdateCrawl(ctx, &furrowv1.UpdateCrawlRequest{Name: crawl, RemoveSeeds: seeds})
			return env.Show(reply.GetCrawl(), err)
		})
}

// onSites completes a command that takes sites as its arguments, and from files.
func onSites(
	env *command.Env, cmd *cobra.Command, lists *flags.SiteLists,
	run func(ctx context.Context, c *client.Client, crawl string, sites []string) error,
) *cobra.Command {
	cmd.Flags().Func("file", "also those in this `file`, as text, CSV or OPML", lists.Add)
	cmd.PreRunE = func(cmd *cobra.Command, sites []string) error {
		for _, site := range sites {
			if info, err := os.Stat(site); err == nil && info.Mode().IsRegular() { // sites.txt looks like a domain
				return fmt.Errorf("%s is a file: give it as --file, or write the site as a URL", site)
			}
		}
		if len(sites)+len(lists.Files) == 0 {
			return fmt.Errorf("`%s` needs a domain or a URL, or a --file of them", cmd.CommandPath())
		}
		return nil
	}
	return env.OnFlaggedCrawl(cmd, env, func(ctx context.Context, c *client.Client, name string) error {
		listed, err := lists.Read(ctx, c, env.Say)
		if err != nil {
			return err
		}
		return run(ctx, c, name, append(cmd.Flags().Args(), listed.GetSites()...))
	})
}
