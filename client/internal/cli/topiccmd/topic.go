// Package topiccmd holds the commands that write, teach and measure topics.
package topiccmd

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/output"
	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Commands are in the order of the help.
func Commands(env *command.Env) []*cobra.Command {
	return []*cobra.Command{
		topicCommand(env), reviewCommand(env), markCommand(env), marksCommand(env), evalCommand(env),
		compareCommand(env), modelCommand(env),
	}
}

func topicCommand(env *command.Env) *cobra.Command {
	topic := &cobra.Command{
		Use:   "topic",
		Short: "Write a topic file from keywords, or train one on examples",
		Args:  command.NoArguments("init or train"),
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	topic.AddCommand(topicInitCommand(env), topicTrainCommand(env))
	return topic
}

func topicInitCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init --keywords WORDS",
		Short:   "Write a topic file to edit, with the terms that WordNet would add",
		Example: `  furrow topic init --keywords "vineyard, grape harvest, winery" --seed example.com -o wine.yaml`,
		Args:    command.NoArguments("--keywords WORDS"),
	}
	request, seeds := &furrowv1.DraftTopicRequest{}, &flags.SiteLists{}
	keywords := cmd.Flags().StringArray("keywords", nil, "the topic as `words` and phrases, separated by commas")
	cmd.Flags().StringVar(&request.Name, "name", "", "the topic's name (default: its first keyword)")
	cmd.Flags().StringArrayVar(&request.Seeds, "seed", nil,
		"`URL` that crawls of the topic start from; may be repeated")
	cmd.Flags().Func("seeds", "`file` of seeds, as text, CSV or OPML", seeds.Add)
	to := console.AddDestination(cmd)
	operator := env.Operator(cmd, "classifier")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		request.Keywords = units.SplitList(strings.Join(*keywords, ","))
		request.Classifier = operator.Plugin("classifier")
		if len(request.GetKeywords()) == 0 {
			return errors.New(`say what the topic is about, as in --keywords "solar power, wind turbine"`)
		}
		if err := to.Check(env.DB); err != nil {
			return err
		}
		return operator.Connect(connect.Plugins, func(c *client.Client) error {
			listed, err := seeds.Read(cmd.Context(), c, env.Say)
			if err != nil {
				return err
			}
			request.Seeds = append(request.Seeds, listed.GetSites()...)
			draft, err := c.DraftTopic(cmd.Context(), request)
			if err != nil {
				return err
			}
			env.Notify(draft.GetNotices())
			return saveTopic(env.Console, to, draft.GetTopicFile())
		})
	}
	return cmd
}

func saveTopic(out *console.Console, to *console.Destination, file string) error {
	return out.Save(to, func(out io.Writer) error {
		if to.Path == "" {
			file = output.Safe(file)
		}
		_, err := io.WriteString(out, file)
		return err
	}, "To use it: furrow crawl --topic "+output.ShellQuote(to.Path))
}
