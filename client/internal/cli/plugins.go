package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/local"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (a *app) pluginsCommand() *cobra.Command {
	list := func(cmd *cobra.Command, _ []string) error {
		needs := needStored // a coordinator that holds the database has its own plugin folder
		if a.checkStored() != nil {
			needs = needPlugins
		}
		return a.withClient(needs, func(c *client.Client) error {
			reply, err := c.ListPlugins(cmd.Context(), &furrowv1.ListPluginsRequest{})
			if err != nil {
				return err
			}
			return writeAll(a, reply.GetPlugins()...)
		})
	}
	parent := &cobra.Command{
		Use:     "plugins",
		Short:   "List, swap and check plugins",
		Example: "  furrow plugins\n  furrow plugins swap classifier my-classifier",
		Args:    noArguments("list, swap or check"),
		RunE:    list,
	}
	parent.AddCommand(&cobra.Command{
		Use:     "list",
		Short:   "List the plugins that a crawl can name",
		Example: "  furrow plugins list --plugin-dir plugins",
		Args:    cobra.NoArgs,
		RunE:    list,
	}, a.swapCommand())
	for _, cmd := range append(parent.Commands(), parent) {
		a.operator.addPlugins(cmd)
	}
	parent.AddCommand(&cobra.Command{
		Use:     "check PATH",
		Short:   "Run the conformance suite against a plugin",
		Example: "  furrow plugins check ./my-classifier",
		Args:    oneArgument("the plugin's path"),
		RunE: func(cmd *cobra.Command, args []string) error {
			said, err := local.Run(cmd.Context(), "check-plugin", "--", args[0])
			_, writeErr := fmt.Fprintln(a.stdout, output.Safe(said))
			return cmp.Or(err, writeErr)
		},
	})
	return parent
}

func (a *app) swapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "swap KIND PLUGIN",
		Short: "Replace a crawl's extractor, classifier or scorer, also while it runs",
		Long: "Replace a crawl's extractor, classifier or scorer, also while it runs. " +
			"PLUGIN is the name of a file in\n" +
			"the coordinator's plugin folder. If it fails its handshake, the old plugin keeps serving.",
		Example:   "  furrow plugins swap classifier my-classifier --crawl agrarian",
		ValidArgs: []string{"extractor", "classifier", "scorer"},
	}
	given := a.addCrawlFlag(cmd, new(string), "the crawl (default: the only one)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 2 || !slices.Contains(cmd.ValidArgs, args[0]) {
			return errors.New("`furrow plugins swap` takes extractor, classifier or scorer, " +
				"and then the name of a plugin")
		}
		return a.withClient(needStored, func(c *client.Client) error {
			name, err := crawlName(cmd.Context(), c, *given)
			if err != nil {
				return err
			}
			kind := furrowv1.PluginKind(furrowv1.PluginKind_value["PLUGIN_KIND_"+strings.ToUpper(args[0])])
			request := &furrowv1.SwapPluginRequest{Crawl: name, Kind: kind, Plugin: args[1]}
			reply, err := c.SwapPlugin(cmd.Context(), request)
			if err != nil {
				return err
			}
			return writeAll(a, reply.GetCrawl())
		})
	}
	return cmd
}
