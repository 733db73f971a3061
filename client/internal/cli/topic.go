package cli

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/output"
	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (a *app) topicCommand() *cobra.Command {
	topic := &cobra.Command{
		Use:   "topic",
		Short: "Write a topic file from keywords, or train one on examples",
		Args:  noArguments("init or train"),
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	topic.AddCommand(a.topicInitCommand(), a.topicTrainCommand())
	return topic
}

func (a *app) topicInitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init --keywords WORDS",
		Short:   "Write a topic file to edit, with the terms that WordNet would add",
		Example: `  furrow topic init --keywords "vineyard, grape harvest, winery" --seed example.com -o wine.yaml`,
		Args:    noArguments("--keywords WORDS"),
	}
	request, seeds := &furrowv1.DraftTopicRequest{}, &siteLists{}
	keywords := cmd.Flags().StringArray("keywords", nil, "the topic as `words` and phrases, separated by commas")
	cmd.Flags().StringVar(&request.Name, "name", "", "the topic's name (default: its first keyword)")
	cmd.Flags().StringArrayVar(&request.Seeds, "seed", nil,
		"`URL` that crawls of the topic start from; may be repeated")
	cmd.Flags().Func("seeds", "`file` of seeds, as text, CSV or OPML", seeds.add)
	to := addDestination(cmd)
	a.operator.addPlugins(cmd, "classifier")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		request.Keywords = units.SplitList(strings.Join(*keywords, ","))
		request.Classifier = *cmp.Or(a.pluginName("classifier"), new(""))
		if len(request.GetKeywords()) == 0 {
			return errors.New(`say what the topic is about, as in --keywords "solar power, wind turbine"`)
		}
		if err := a.checkDestination(to); err != nil {
			return err
		}
		return a.withClient(needPlugins, func(c *client.Client) error {
			listed, err := seeds.read(cmd.Context(), c, a.say)
			if err != nil {
				return err
			}
			request.Seeds = append(request.Seeds, listed.GetSites()...)
			draft, err := c.DraftTopic(cmd.Context(), request)
			if err != nil {
				return err
			}
			a.notify(draft.GetNotices())
			return a.saveTopic(to, draft.GetTopicFile())
		})
	}
	return cmd
}

func (a *app) saveTopic(to *destination, file string) error {
	return a.save(to, func(out io.Writer) error {
		if to.path == "" {
			file = output.Safe(file)
		}
		_, err := io.WriteString(out, file)
		return err
	}, "To use it: furrow crawl --topic "+output.ShellQuote(to.path))
}
