package cli

import (
	"context"
	"errors"
	"iter"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// onFlaggedCrawl completes a command whose crawl is named by --crawl.
func (a *app) onFlaggedCrawl(
	cmd *cobra.Command, do func(ctx context.Context, c *client.Client, name string) error,
) *cobra.Command {
	given := a.addCrawlFlag(cmd, new(string), "the crawl (default: the only one)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withClient(needStored, func(c *client.Client) error {
			name, err := crawlName(cmd.Context(), c, *given)
			if err != nil {
				return err
			}
			return do(cmd.Context(), c, name)
		})
	}
	return cmd
}

func (a *app) markCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mark --relevant URL|ID --irrelevant URL|ID",
		Short: "Say which articles are on topic, and have the rest judged again",
		Long: "Mark stored articles as on topic or not. " +
			"The topic learns from all marks, the archive is judged again, and\n" +
			"the differences go down the stream. `furrow review` picks the articles that teach most.",
		Example: "  furrow mark --irrelevant https://example.com/news/wheat-shares --relevant 42\n" +
			"  furrow mark --unmark 42",
		Args: noArguments("--relevant or --irrelevant before each article"),
	}
	request, flags := &furrowv1.MarkArticlesRequest{}, cmd.Flags()
	flags.StringArrayVar(&request.Relevant, "relevant", nil,
		"`URL or id` of an article that is on topic; may be repeated")
	flags.StringArrayVar(&request.Irrelevant, "irrelevant", nil, "`URL or id` of one that is not; may be repeated")
	flags.StringArrayVar(&request.Unmark, "unmark", nil, "`URL or id` of one whose mark to take back; may be repeated")
	flags.BoolVar(&request.UnmarkTeacher, "unmark-teacher", false, "take back every mark that a teacher has made")
	return a.onFlaggedCrawl(cmd, func(ctx context.Context, c *client.Client, name string) error {
		if proto.Size(request) == 0 {
			return errors.New("name an article with --relevant, --irrelevant or --unmark")
		}
		request.Crawl = name
		reply, err := c.MarkArticles(ctx, request)
		if err != nil {
			return err
		}
		return writeAll(a, reply)
	})
}

func (a *app) marksCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "marks",
		Short: "List or export a crawl's marks",
		Example: "  furrow marks --format csv > marks.csv\n" +
			"  furrow marks --relevant > good.jsonl   # for furrow topic train",
		Args: noArguments("--crawl NAME"),
	}
	relevant := cmd.Flags().Bool("relevant", false, "only those that say on topic")
	irrelevant := cmd.Flags().Bool("irrelevant", false, "only those that say off topic")
	cmd.MarkFlagsMutuallyExclusive("relevant", "irrelevant")
	return a.onFlaggedCrawl(cmd, func(ctx context.Context, c *client.Client, name string) error {
		wanted := func(mark *furrowv1.Mark) bool {
			return !*relevant && !*irrelevant || mark.GetRelevant() == *relevant
		}
		return writeSome(a, marksOf(ctx, c, name, wanted), 0, "No marks. `furrow review` asks for some.")
	})
}

func marksOf(
	ctx context.Context, c *client.Client, crawl string, wanted func(*furrowv1.Mark) bool,
) iter.Seq2[*furrowv1.Mark, error] {
	return func(yield func(*furrowv1.Mark, error) bool) {
		for request := (&furrowv1.ListMarksRequest{Crawl: crawl}); ; {
			reply, err := c.ListMarks(ctx, request)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, mark := range reply.GetMarks() {
				if wanted(mark) && !yield(mark, nil) {
					return
				}
			}
			request.PageToken = reply.GetNextPageToken()
			if request.GetPageToken() == "" {
				return
			}
		}
	}
}
