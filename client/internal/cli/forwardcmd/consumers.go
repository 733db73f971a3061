package forwardcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func consumersCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "consumers",
		Short:   "List the stream's named consumers with their lag; reset or remove one",
		Example: "  furrow consumers\n  furrow consumers reset alerts --from-now\n  furrow consumers remove alerts",
		Args:    command.NoArguments("reset NAME or remove NAME"),
		RunE: command.Run(env, connect.Stored, func(ctx context.Context, c *client.Client, _ []string) error {
			const none = "No consumers. `furrow forward` and `furrow stream --consumer` make them."
			return console.ShowSome(env.Console, c.Consumers(ctx), 0, none)
		}),
	}
	cmd.AddCommand(resetConsumerCommand(env), removeConsumerCommand(env))
	return cmd
}

func resetConsumerCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "reset NAME",
		Short:   "Move a consumer to the stream's beginning, its end or a cursor, and forget its filter",
		Example: "  furrow consumers reset warehouse\n  furrow consumers reset alerts --from-now",
		Args:    command.OneArgument("a consumer's name"),
	}
	fromNow := cmd.Flags().Bool("from-now", false, "move it to the end, so that it gets only what comes later")
	after := cmd.Flags().String("after", "", "move it to this `cursor`")
	cmd.MarkFlagsMutuallyExclusive("from-now", "after")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request := &furrowv1.ResetConsumerRequest{Name: args[0]}
		switch {
		case *fromNow:
			request.Position = &furrowv1.ResetConsumerRequest_FromNow{FromNow: true}
		case *after != "":
			request.Position = &furrowv1.ResetConsumerRequest_After{After: *after}
		}
		return env.Connect(connect.Stored, func(c *client.Client) error {
			reply, err := c.ResetConsumer(cmd.Context(), request)
			return env.Show(reply.GetConsumer(), err)
		})
	}
	return cmd
}

func removeConsumerCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "remove NAME",
		Short:   "Forget a consumer's position",
		Example: "  furrow consumers remove alerts",
		Args:    command.OneArgument("a consumer's name"),
		RunE: command.Run(env, connect.Stored, func(ctx context.Context, c *client.Client, args []string) error {
			_, err := c.DeleteConsumer(ctx, &furrowv1.DeleteConsumerRequest{Name: args[0]})
			if err == nil {
				env.Say("Removed the consumer %s.", args[0])
			}
			return err
		}),
	}
}
