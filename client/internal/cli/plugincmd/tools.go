package plugincmd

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
	"github.com/furrow/furrow/client/internal/cli/batch"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/userfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func needsInput(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("`" + cmd.CommandPath() + "` takes files, or - for JSON Lines on standard input")
	}
	return nil
}

func extractCommand(env *command.Env) *cobra.Command {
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
	cmd.Flags().Var(&flags.TopicValue{Settings: topic}, "topic", "a topic file, for its selectors")
	operator := env.Operator(cmd, "extractor")
	cmd.RunE = command.Run(operator, connect.Plugins, func(_ context.Context, c *client.Client, args []string) error {
		extract := func(ctx context.Context, request *furrowv1.ExtractRequest) (proto.Message, error) {
			request.Url = cmp.Or(request.GetUrl(), *url)
			request.Markdown = *markdown
			request.TopicFile = topic.GetTopicFile()
			request.Extractor = operator.Plugin("extractor")
			reply, err := c.Extract(ctx, request)
			if err == nil && !*links {
				reply.Page.Links = nil
			}
			return reply.GetPage(), err
		}
		tasks := batch.EachFile(args, func(path string) iter.Seq[batch.Task] { return extractTasks(path, extract) })
		return batch.Run(env, cmd, (*furrowv1.Page)(nil), tasks)
	})
	return cmd
}

func extractTasks(
	path string, extract func(context.Context, *furrowv1.ExtractRequest) (proto.Message, error),
) iter.Seq[batch.Task] {
	type input struct {
		URL  string
		HTML *string
	}
	if batch.IsJSONLines(path) {
		const shape = `{"url": "...", "html": "..."}`
		return batch.JSONLines(path, shape, func(ctx context.Context, in input) (proto.Message, error) {
			if in.HTML == nil {
				return nil, batch.ErrMissingField
			}
			document := &furrowv1.ExtractRequest_Html{Html: *in.HTML}
			return extract(ctx, &furrowv1.ExtractRequest{Url: in.URL, Document: document})
		})
	}
	return func(yield func(batch.Task) bool) {
		yield(batch.Task{Where: path, Call: func(ctx context.Context) (proto.Message, error) {
			content, err := userfile.ReadBytes(path)
			if err != nil && strings.Contains(path, "://") {
				return nil, errors.New("nothing is fetched here: give the URL to `furrow read`")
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

func classifyCommand(env *command.Env) *cobra.Command {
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
	flags.AddTopic(cmd, topic)
	flags.AddMatch(cmd, topic)
	processed := cmd.Flags().Bool("processed-text", false, "also give the text without stop words")
	operator := env.Operator(cmd, "classifier")
	cmd.RunE = command.Run(operator, connect.Plugins, func(_ context.Context, c *client.Client, args []string) error {
		type input struct {
			Headline, Text *string
			Body           any
			Language       string

			URL, Summary, Authors, Section, Tags optionalTexts
		}
		classify := func(ctx context.Context, in input) (proto.Message, error) {
			if in.Body != nil && in.Text == nil {
				return nil, batch.ErrBodyForText
			}
			if in.Headline == nil && in.Text == nil {
				return nil, batch.ErrMissingField
			}
			reply, err := c.Classify(ctx, &furrowv1.ClassifyRequest{
				Headline: *cmp.Or(in.Headline, new("")), Text: *cmp.Or(in.Text, new("")), ProcessedText: *processed,
				Topic: topic.GetTopic(), TopicFile: topic.GetTopicFile(), Keywords: topic.GetKeywords(),
				Match: topic.GetMatch(), Also: topic.GetAlso(), Language: in.Language, Summary: in.Summary.String(),
				Url: in.URL.String(), Authors: in.Authors, Section: in.Section.String(), Tags: in.Tags,
				About: topic.GetAbout(), Classifier: operator.Plugin("classifier"),
			})
			return reply.GetVerdict(), err
		}
		tasks := batch.EachFile(args, func(path string) iter.Seq[batch.Task] {
			return batch.JSONLines(path, `{"headline": "...", "text": "..."}`, classify)
		})
		return batch.Run(env, cmd, (*furrowv1.Verdict)(nil), tasks)
	})
	return cmd
}
