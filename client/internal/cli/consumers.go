package cli

import (
	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (a *app) consumersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "consumers",
		Short:   "List the stream's named consumers with their lag; reset or remove one",
		Example: "  furrow consumers\n  furrow consumers reset alerts --from-now\n  furrow consumers remove alerts",
		Args:    noArguments("reset NAME or remove NAME"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withClient(needStored, func(c *client.Client) error {
				const none = "No consumers. `furrow forward` and `furrow stream --consumer` make them."
				return writeSome(a, c.Consumers(cmd.Context()), 0, none)
			})
		},
	}
	cmd.AddCommand(a.resetConsumerCommand(), a.removeConsumerCommand())
	return cmd
}

func (a *app) resetConsumerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "reset NAME",
		Short:   "Move a consumer to the stream's beginning, its end or a cursor, and forget its filter",
		Example: "  furrow consumers reset warehouse\n  furrow consumers reset alerts --from-now",
		Args:    oneArgument("a consumer's name"),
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
		return a.withClient(needStored, func(c *client.Client) error {
			reply, err := c.ResetConsumer(cmd.Context(), request)
			if err != nil {
				return err
			}
			return writeAll(a, reply.GetConsumer())
		})
	}
	return cmd
}

func (a *app) removeConsumerCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "remove NAME",
		Short:   "Forget a consumer's position",
		Example: "  furrow consumers remove alerts",
		Args:    oneArgument("a consumer's name"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withClient(needStored, func(c *client.Client) error {
				_, err := c.DeleteConsumer(cmd.Context(), &furrowv1.DeleteConsumerRequest{Name: args[0]})
				if err == nil {
					a.say("Removed the consumer %s.", args[0])
				}
				return err
			})
		},
	}
}
