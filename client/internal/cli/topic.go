package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (a *app) focusCommands() []*cobra.Command {
	topic := &cobra.Command{
		Use:   "topic",
		Short: "Write a topic file from keywords, or train one on examples",
		Args:  noArguments("init or train"),
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	topic.AddCommand(a.topicInitCommand(), a.topicTrainCommand())
	return []*cobra.Command{topic, a.evalCommand(), a.compareCommand()}
}

func (a *app) topicInitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init --keywords WORDS",
		Short:   "Write a topic file to edit, with the terms that WordNet would add",
		Example: `  furrow topic init --keywords "vineyard, grape harvest, winery" --seed example.com -o wine.yaml`,
		Args:    noArguments("--keywords WORDS"),
	}
	request, seeds := &furrowv1.DraftTopicRequest{}, &furrowv1.CrawlSettings{}
	keywords := cmd.Flags().StringArray("keywords", nil, "the topic as `words` and phrases, separated by commas")
	cmd.Flags().StringVar(&request.Name, "name", "", "the topic's name (default: its first keyword)")
	cmd.Flags().StringArrayVar(&request.Seeds, "seed", nil, "`URL` that crawls of the topic start from; may be repeated")
	cmd.Flags().Func("seeds", "`file` of seeds, as text, CSV or OPML", func(path string) error { return a.readSeeds(path, seeds) })
	to := addDestination(cmd)
	a.operator.addPlugins(cmd, "classifier")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		request.Keywords = strings.FieldsFunc(strings.Join(*keywords, ","), func(r rune) bool { return strings.ContainsRune(",;\n", r) })
		request.Seeds, request.Classifier = append(request.Seeds, seeds.GetSeeds()...), *cmp.Or(a.pluginName("classifier"), new(""))
		if len(request.GetKeywords()) == 0 {
			return errors.New(`say what the topic is about, as in --keywords "solar power, wind turbine"`)
		}
		if err := to.check(); err != nil {
			return err
		}
		return a.withClient(needPlugins, func(c *client.Client) error {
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

// destination is where a topic file goes. Without a path, that is standard output.
type destination struct {
	path  string
	force bool
}

func addDestination(cmd *cobra.Command) *destination {
	to := &destination{}
	cmd.Flags().StringVarP(&to.path, "output", "o", "", "the topic `file` to write (default: standard output)")
	cmd.Flags().BoolVar(&to.force, "force", false, "replace the file if it exists")
	return to
}

// check finds out before the work is done that its result could not be kept.
func (to *destination) check() error {
	if to.path == "" || to.path == "-" {
		to.path = ""
		return nil
	}
	switch info, err := os.Stat(to.path); {
	case err == nil && !info.Mode().IsRegular():
		return fmt.Errorf("--output: %s is no plain file: give the name of one, or leave the flag out for standard output", to.path)
	case err == nil && !to.force:
		return fmt.Errorf("%s exists: give --output another name, or add --force to replace it", to.path)
	}
	if info, err := os.Stat(filepath.Dir(to.path)); err != nil || !info.IsDir() {
		return fmt.Errorf("--output: there is no folder %s", filepath.Dir(to.path))
	}
	return nil
}

func (a *app) saveTopic(to *destination, file string) error {
	if to.path == "" {
		_, err := io.WriteString(a.stdout, output.Safe(file))
		return err
	}
	// The file that it replaces stays whole until the new one is.
	partial := fmt.Sprintf("%s.%d.partial", to.path, os.Getpid())
	err := os.WriteFile(partial, []byte(file), 0o666)
	if err == nil {
		err = os.Rename(partial, to.path)
	}
	if err != nil {
		_ = os.Remove(partial)
		return fmt.Errorf("write %s: %w", to.path, err)
	}
	a.say("Wrote %s. To use it: furrow crawl --topic %s", to.path, output.ShellQuote(to.path))
	return nil
}
