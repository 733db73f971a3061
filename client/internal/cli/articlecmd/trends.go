package articlecmd

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/cli/flags"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func trendsCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trends",
		Short: "Count articles by day or week, or list the terms that are rising",
		Long: "Count articles by their day, week or month of publication, in UTC. With --rising, list the words and\n" +
			"names that are unusually frequent in the latest one, each with its largest story.",
		Example: "  furrow trends --since 90d --by week --match 'bird flu'\n  furrow trends --rising",
		Args:    command.NoArguments("--match 'bird flu'"),
	}
	request := &furrowv1.GetTrendsRequest{Filter: env.AddFilterFlags(cmd)}
	flags.AddChoice(cmd, "by", &request.By, "`day` (the default), week or month")
	rising := cmd.Flags().Bool("rising", false, "list the rising terms, in place of the counts")
	limit := cmd.Flags().Int32("limit", 20, "list at most `N` rising terms, up to 100")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *limit < 1 || *limit > 100 {
			return errors.New("--limit: must be from 1 to 100")
		}
		if *rising {
			request.Rising = *limit
		}
		return env.Connect(connect.Stored, func(c *client.Client) error {
			reply, err := c.GetTrends(cmd.Context(), request)
			switch {
			case err != nil:
				return err
			case len(reply.GetPeriods()) == 0:
				env.Say("No article passes the filters.")
			case *rising && len(reply.GetRising()) == 0:
				env.Say("No term is unusually frequent in the latest period. Try a longer one, with --by.")
			}
			if *rising {
				return console.ShowAll(env.Console, reply.GetRising(), nil)
			}
			return console.ShowAll(env.Console, reply.GetPeriods(), nil)
		})
	}
	return cmd
}
