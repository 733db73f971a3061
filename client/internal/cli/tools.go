package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/userfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func needsInput(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("`" + cmd.CommandPath() + "` takes files, or - for JSON Lines on standard input")
	}
	return nil
}

// eachFile joins the tasks of several files.
func eachFile(paths []string, tasksOf func(path string) iter.Seq[task]) iter.Seq[task] {
	return func(yield func(task) bool) {
		for _, path := range paths {
			for t := range tasksOf(path) {
				if !yield(t) {
					return
				}
			}
		}
	}
}

func (a *app) extractCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "extract FILE... | -",
		Short: "Extract the article from HTML files, without crawling",
		Long: "Extract the article from HTML files, without crawling.\n" +
			`With - or a .jsonl file, each line is {"url", "html"}, and gets one line out, in order.`,
		Example: "  furrow extract page.html --url https://example.com/story --markdown\n" +
			"  furrow extract - < pages.jsonl",
		Args: needsInput,
	}
	topic := &furrowv1.CrawlSettings{}
	url := cmd.Flags().String("url", "", "the `URL` that the files came from")
	links := cmd.Flags().Bool("links", false, "also give the links with their context")
	markdown := cmd.Flags().Bool("markdown", false, "also give the body as Markdown")
	cmd.Flags().Var(&topicValue{settings: topic}, "topic", "a topic file, for its selectors")
	a.operator.addPlugins(cmd, "extractor")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return a.withClient(needPlugins, func(c *client.Client) error {
			extract := func(ctx context.Context, request *furrowv1.ExtractRequest) (proto.Message, error) {
				request.Url = cmp.Or(request.GetUrl(), *url)
				request.Markdown = *markdown
				request.TopicFile = topic.GetTopicFile()
				request.Extractor = *cmp.Or(a.pluginName("extractor"), new(""))
				reply, err := c.Extract(ctx, request)
				if err == nil && !*links {
					reply.Page.Links = nil
				}
				return reply.GetPage(), err
			}
			tasks := eachFile(paths, func(path string) iter.Seq[task] { return extractTasks(path, extract) })
			return a.runBatch(cmd, (*furrowv1.Page)(nil), tasks)
		})
	}
	return cmd
}

func extractTasks(
	path string, extract func(context.Context, *furrowv1.ExtractRequest) (proto.Message, error),
) iter.Seq[task] {
	type input struct {
		URL  string
		HTML *string
	}
	if isJSONLines(path) {
		const shape = `{"url": "...", "html": "..."}`
		return jsonLines(path, shape, func(ctx context.Context, in input) (proto.Message, error) {
			if in.HTML == nil {
				return nil, errMissingField
			}
			document := &furrowv1.ExtractRequest_Html{Html: *in.HTML}
			return extract(ctx, &furrowv1.ExtractRequest{Url: in.URL, Document: document})
		})
	}
	return func(yield func(task) bool) {
		yield(task{path, func(ctx context.Context) (proto.Message, error) {
			content, err := userfile.ReadBytes(path)
			if err != nil && strings.Contains(path, "://") {
				return nil, errors.New("nothing is fetched here: save the page and give its file, " +
					"or run `furrow crawl --topic any --max-depth 0 --seed URL`")
			}
			if err != nil {
				return nil, err
			}
			return extract(ctx, &furrowv1.ExtractRequest{Document: &furrowv1.ExtractRequest_Content{Content: content}})
		}})
	}
}

// optionalTexts is a field of a line that only some queries read. It takes a text or a list, and ignores the rest.
type optionalTexts []string

func (t *optionalTexts) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*t = []string{one}
	} else if json.Unmarshal(data, (*[]string)(t)) != nil {
		*t = nil
	}
	return nil
}

func (t optionalTexts) String() string { return strings.Join(t, "\n") }

func (a *app) classifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "classify FILE... | -",
		Short: "Judge texts against a topic, without crawling",
		Long: "Judge texts against a topic, without crawling.\n" +
			`Each line is {"headline", "text"}, and gets one line out, in order.` + "\n" +
			`It may also have "language", "summary", "url", "authors", "section" and "tags".`,
		Example: `  echo '{"headline": "Wheat harvest begins"}' | furrow classify -` + "\n" +
			`  furrow extract *.html | furrow classify --keywords "solar power" -`,
		Args: needsInput,
	}
	topic := &furrowv1.CrawlSettings{}
	addTopicFlags(cmd, topic)
	addMatchFlag(cmd, topic)
	processed := cmd.Flags().Bool("processed-text", false, "also give the text without stop words")
	a.operator.addPlugins(cmd, "classifier")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return a.withClient(needPlugins, func(c *client.Client) error {
			type input struct {
				Headline, Text *string
				Body           any
				Language       string

				URL, Summary, Authors, Section, Tags optionalTexts
			}
			classify := func(ctx context.Context, in input) (proto.Message, error) {
				if in.Body != nil && in.Text == nil {
					return nil, errBodyForText
				}
				if in.Headline == nil && in.Text == nil {
					return nil, errMissingField
				}
				reply, err := c.Classify(ctx, &furrowv1.ClassifyRequest{
					Headline: *cmp.Or(in.Headline, new("")), Text: *cmp.Or(in.Text, new("")), ProcessedText: *processed,
					Topic: topic.GetTopic(), TopicFile: topic.GetTopicFile(), Keywords: topic.GetKeywords(),
					Match: topic.GetMatch(), Also: topic.GetAlso(), Language: in.Language, Summary: in.Summary.String(),
					Url: in.URL.String(), Authors: in.Authors, Section: in.Section.String(), Tags: in.Tags,
					About: topic.GetAbout(), Classifier: *cmp.Or(a.pluginName("classifier"), new("")),
				})
				return reply.GetVerdict(), err
			}
			return a.runBatch(cmd, (*furrowv1.Verdict)(nil), eachFile(paths, func(path string) iter.Seq[task] {
				return jsonLines(path, `{"headline": "...", "text": "..."}`, classify)
			}))
		})
	}
	return cmd
}
