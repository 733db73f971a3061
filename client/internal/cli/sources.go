package cli

import (
	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (a *app) sourcesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sources",
		Short:   "List a crawl's sites with their yield and health; pin, drop or block one",
		Example: "  furrow sources\n  furrow sources --opml > sources.opml\n  furrow sources pin example.com",
		Args:    noArguments("--crawl NAME, or one of pin, drop, block and reset"),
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
		a.sourceCommand("pin", "Watch a site whatever it yields, and add it to the seeds", furrowv1.SourceStatus_SOURCE_STATUS_PINNED),
		a.sourceCommand("drop", "Stop watching a site, but still follow links to it", furrowv1.SourceStatus_SOURCE_STATUS_DROPPED),
		a.sourceCommand("block", "Never ask a site for anything", furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED),
		a.sourceCommand("reset", "Take back a pin, a drop or a block", furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE),
	)
	return cmd
}

func (a *app) sourceCommand(verb, short string, status furrowv1.SourceStatus) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " SITE", Short: short, Example: "  furrow sources " + verb + " example.com", Args: oneArgument("a domain or a URL")}
	given := a.addCrawlFlag(cmd, new(string), "the crawl (default: the only one)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withClient(needStored, func(c *client.Client) error {
			name, err := crawlName(cmd.Context(), c, *given)
			if err != nil {
				return err
			}
			reply, err := c.UpdateSource(cmd.Context(), &furrowv1.UpdateSourceRequest{Crawl: name, Site: args[0], Status: status})
			if err != nil {
				return err
			}
			return writeAll(a, reply.GetSource())
		})
	}
	return cmd
}
