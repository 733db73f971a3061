// Package plugincmd holds the commands that list, swap, check and run plugins.
package plugincmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/local"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Commands are in the order of the help.
func Commands(env *command.Env) []*cobra.Command {
	return []*cobra.Command{extractCommand(env), classifyCommand(env), pluginsCommand(env)}
}

func pluginsCommand(env *command.Env) *cobra.Command {
	parent := listing(env, &cobra.Command{
		Use:     "plugins",
		Short:   "List, swap and check plugins",
		Example: "  furrow plugins\n  furrow plugins swap classifier my-classifier",
		Args:    command.NoArguments("list, swap or check"),
	})
	parent.AddCommand(swapCommand(env), listing(env, &cobra.Command{
		Use:     "list",
		Short:   "List the plugins that a crawl can name",
		Example: "  furrow plugins list --plugin-dir plugins",
		Args:    cobra.NoArgs,
	}))
	parent.AddCommand(&cobra.Command{
		Use:     "check PATH",
		Short:   "Run the conformance suite against a plugin",
		Example: "  furrow plugins check ./my-classifier",
		Args:    command.OneArgument("the plugin's path"),
		RunE: func(cmd *cobra.Command, args []string) error {
			said, err := local.Run(cmd.Context(), "check-plugin", "--", args[0])
			_, writeErr := fmt.Fprintln(env.Stdout, output.Safe(said))
			return cmp.Or(err, writeErr)
		},
	})
	return parent
}

// listing makes a command list the plugins.
func listing(env *command.Env, cmd *cobra.Command) *cobra.Command {
	operator := env.Operator(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		need := connect.Stored // a coordinator that holds the database has its own plugin folder
		if env.CheckStored() != nil {
			need = connect.Plugins
		}
		return operator.Connect(need, func(c *client.Client) error {
			reply, err := c.ListPlugins(cmd.Context(), &furrowv1.ListPluginsRequest{})
			return console.ShowAll(env.Console, reply.GetPlugins(), err)
		})
	}
	return cmd
}

func swapCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "swap KIND PLUGIN",
		Short: "Replace a crawl's extractor, classifier or scorer, also while it runs",
		Long: "Replace a crawl's extractor, classifier or scorer, also while it runs. " +
			"PLUGIN is the name of a file in\n" +
			"the coordinator's plugin folder. If it fails its handshake, the old plugin keeps serving.",
		Example:   "  furrow plugins swap classifier my-classifier --crawl agrarian",
		ValidArgs: []string{"extractor", "classifier", "scorer"},
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) != 2 || !slices.Contains(cmd.ValidArgs, args[0]) {
			return errors.New("`furrow plugins swap` takes extractor, classifier or scorer, " +
				"and then the name of a plugin")
		}
		return nil
	}
	return env.OnFlaggedCrawl(cmd, env.Operator(cmd), func(ctx context.Context, c *client.Client, name string) error {
		args := cmd.Flags().Args()
		kind := furrowv1.PluginKind(furrowv1.PluginKind_value["PLUGIN_KIND_"+strings.ToUpper(args[0])])
		reply, err := c.SwapPlugin(ctx, &furrowv1.SwapPluginRequest{Crawl: name, Kind: kind, Plugin: args[1]})
		return env.Show(reply.GetCrawl(), err)
	})
}
