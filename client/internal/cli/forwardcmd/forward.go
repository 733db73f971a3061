// Package forwardcmd holds the commands that send the stream to other systems.
package forwardcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/forward"
)

// Commands are in the order of the help.
func Commands(env *command.Env) []*cobra.Command {
	return []*cobra.Command{forwardCommand(env), consumersCommand(env)}
}

func forwardCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forward --consumer NAME --to URL",
		Short: "Send articles to mail, Slack, a webhook, Kafka, NATS or PostgreSQL",
		Long: "Send the stream to a destination, in order, and acknowledge only what it has accepted.\n\n" +
			"  https://HOST/PATH                       a webhook, signed with FURROW_WEBHOOK_SECRET, or Slack's\n" +
			"  smtp://[USER@]HOST:PORT?from=A&to=B,C   mail with STARTTLS, or smtps://; options: &tls=false&ca=FILE\n" +
			"  kafka://[USER@]HOST:PORT/TOPIC          options: ?tls=true&ca=FILE&cert=FILE&key=FILE&sasl=MECHANISM\n" +
			"                                          &compression=none&tombstones=true\n" +
			"  nats://[USER@]HOST:PORT/SUBJECT         options: ?tls=true&ca=FILE&cert=FILE&key=FILE&creds=FILE\n" +
			"  postgres://[USER@]HOST/DATABASE         options: ?table=NAME, and those of libpq\n\n" +
			"FURROW_FORWARD_TO stands in for --to, and FURROW_FORWARD_PASSWORD for the password in it.",
		Example: `  furrow forward --consumer app --to https://example.com/hooks/furrow --follow
  furrow forward --consumer alerts --to "$SLACK_URL" --from-now --match '"bird flu"' --follow
  furrow forward --consumer morning --to "$SMTP_URL" --from-now --digest 07:00 --follow
  furrow forward --consumer warehouse --to postgres://furrow@db.example.com/news
  furrow forward --config outputs.yaml --follow`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 { // it is not repeated, since it may be a URL with a secret in it
				return errors.New("`furrow forward` takes no argument: did you mean --to URL or --config FILE?")
			}
			return nil
		},
	}
	given := addOutputFlags(env, cmd)
	follow := cmd.Flags().BoolP("follow", "f", false, "wait for new articles, until Ctrl-C")
	config := cmd.Flags().String("config", "", "YAML `file` of several outputs, each with these flags as its keys")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		outputs, err := completeOutput(given)
		if *config != "" {
			outputs, err = readOutputs(env, cmd, *config)
		}
		if err != nil {
			return err
		}
		forwarders := make([]*forward.Forwarder, len(outputs))
		for i, output := range outputs {
			output.Follow = *follow
			forwarders[i], err = forward.New(*output, env.Say)
			if err != nil {
				return fmt.Errorf("%s: %w", output.Consumer, err)
			}
		}
		return env.Connect(connect.Stream, func(c *client.Client) error { return runAll(env, cmd, c, forwarders) })
	}
	return cmd
}

// addOutputFlags adds the flags that describe one output.
func addOutputFlags(env *command.Env, cmd *cobra.Command) *forward.Output {
	output := &forward.Output{Filter: env.AddFilterFlags(cmd)}
	set := cmd.Flags()
	set.StringVar(&output.Consumer, "consumer", "", "keep the position under this `name`")
	set.StringVar(&output.To, "to", "", "the destination's `URL`")
	set.BoolVar(&output.Changes, "changes", false, "also send updates and retractions; PostgreSQL always gets them")
	set.BoolVar(&output.FromNow, "from-now", false,
		"if the consumer is new, leave out what is stored, and later finds that are by now over a day old")
	set.StringVar(&output.Digest, "digest", "",
		"send one briefing a day at this local `time`, such as 07:00; without --follow, send one now")
	set.BoolVar(&output.Slack, "slack", false, "post in Slack's message format; a URL of Slack's implies it")
	set.StringVar(&output.Rejects, "rejects", "",
		"append events that the destination refuses for good to this `file`, and go on (default: stop)")
	return output
}

// completeOutput adds what the environment says to the one output that the flags describe.
func completeOutput(given *forward.Output) ([]*forward.Output, error) {
	given.To = cmp.Or(given.To, os.Getenv("FURROW_FORWARD_TO"))
	given.Secret = os.Getenv("FURROW_WEBHOOK_SECRET")
	given.Password = os.Getenv("FURROW_FORWARD_PASSWORD")
	if given.Consumer == "" || given.To == "" {
		return nil, errors.New("give --consumer NAME and --to URL, or --config FILE")
	}
	return []*forward.Output{given}, nil
}

// runAll lets each run to its own end, so that one destination's fault holds up no other.
func runAll(env *command.Env, cmd *cobra.Command, c *client.Client, forwarders []*forward.Forwarder) error {
	if len(forwarders) == 1 {
		return endOfForwarding(forwarders[0], forwarders[0].Run(cmd.Context(), c))
	}
	var running sync.WaitGroup
	names := make([]string, len(forwarders))
	for i, f := range forwarders {
		running.Go(func() {
			err := endOfForwarding(f, f.Run(cmd.Context(), c))
			if err != nil {
				names[i] = f.Consumer
			}
			if err != nil && cmd.Context().Err() == nil {
				env.Say("%s has stopped: %s", f.Consumer, env.Explain(cmd, err))
			}
		})
	}
	running.Wait()
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	if len(names) > 0 {
		return fmt.Errorf("these outputs stopped before the stream's end: %s", strings.Join(names, ", "))
	}
	return nil
}

// endOfForwarding takes Ctrl-C for the normal end of a forwarder that follows.
func endOfForwarding(f *forward.Forwarder, err error) error {
	if f.Follow && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
