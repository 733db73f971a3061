package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (a *app) sourcesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sources",
		Short: "List a crawl's sites with their yield and health; pin, drop, block or remove some",
		Example: "  furrow sources\n" +
			"  furrow sources --opml > sources.opml\n" +
			"  furrow sources pin example.com\n" +
			"  furrow sources block --file sites.txt",
		Args: noArguments("--crawl NAME, or one of pin (which adds sites), drop, block, reset and remove"),
	}
	given := a.addCrawlFlag(cmd, new(string), "the crawl (default: the only one)")
	opml := cmd.Flags().Bool("opml", false, "write the watched ones as OPML, for a feed reader or --seeds")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withClient(needStored, func(c *client.Client) error {
			name, err := crawlName(cmd.Context(), c, *given)
			switch {
			case err != nil:
				return err
			case *opml:
				return output.WriteOPML(a.stdout, name, c.Sources(cmd.Context(), name))
			default:
				return writeSome(a, c.Sources(cmd.Context(), name), 0, "The crawl has visited no site yet.")
			}
		})
	}
	cmd.AddCommand(
		a.sourceCommand("pin", "Watch sites or hosts whatever they yield, and add them to the seeds",
			furrowv1.SourceStatus_SOURCE_STATUS_PINNED),
		a.sourceCommand("drop", "Stop watching sites or hosts, but still follow links to them",
			furrowv1.SourceStatus_SOURCE_STATUS_DROPPED),
		a.sourceCommand("block", "Fetch nothing from these sites or hosts",
			furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED),
		a.sourceCommand("reset", "Take back a pin, a drop or a block", furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE),
		a.removeSeedsCommand(),
	)
	return cmd
}

func (a *app) sourceCommand(verb, short string, status furrowv1.SourceStatus) *cobra.Command {
	cmd := &cobra.Command{
		Use:     verb + " SITE...",
		Short:   short,
		Example: "  furrow sources " + verb + " example.com news.example.org",
	}
	lists := &siteLists{blocklist: status == furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED}
	return a.onSites(cmd, lists, func(ctx context.Context, c *client.Client, crawl string, sites []string) error {
		reply, err := c.UpdateSource(ctx, &furrowv1.UpdateSourceRequest{Crawl: crawl, Sites: sites, Status: status})
		if err != nil {
			return err
		}
		return writeAll(a, reply.GetSources()...)
	})
}

func (a *app) removeSeedsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "remove SEED...", Short: "Remove seeds, by their URL or all on a host, and keep their articles",
		Example: "  furrow sources remove https://example.com/sport/feed example.org",
	}
	return a.onSites(cmd, &siteLists{},
		func(ctx context.Context, c *client.Client, crawl string, seeds []string) error {
			reply, err := c.UpdateCrawl(ctx, &furrowv1.UpdateCrawlRequest{Name: crawl, RemoveSeeds: seeds})
			if err != nil {
				return err
			}
			return writeAll(a, reply.GetCrawl())
		})
}

// onSites completes a command that takes sites as its arguments, and from files.
func (a *app) onSites(
	cmd *cobra.Command, lists *siteLists,
	run func(ctx context.Context, c *client.Client, crawl string, sites []string) error,
) *cobra.Command {
	given := a.addCrawlFlag(cmd, new(string), "the crawl (default: the only one)")
	cmd.Flags().Func("file", "also those in this `file`, as text, CSV or OPML", lists.add)
	cmd.RunE = func(cmd *cobra.Command, sites []string) error {
		for _, site := range sites {
			if info, err := os.Stat(site); err == nil && info.Mode().IsRegular() { // sites.txt looks like a domain
				return fmt.Errorf("%s is a file: give it as --file, or write the site as a URL", site)
			}
		}
		if len(sites)+len(lists.files) == 0 {
			return fmt.Errorf("`%s` needs a domain or a URL, or a --file of them", cmd.CommandPath())
		}
		return a.withClient(needStored, func(c *client.Client) error {
			name, err := crawlName(cmd.Context(), c, *given)
			if err != nil {
				return err
			}
			listed, err := lists.read(cmd.Context(), c, a.say)
			if err != nil {
				return err
			}
			return run(cmd.Context(), c, name, append(sites, listed.GetSites()...))
		})
	}
	return cmd
}
