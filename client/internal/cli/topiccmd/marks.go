package topiccmd

import (
	"context"
	"errors"
	"iter"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	// serverWait lets a server judge a small archive again before the command returns.
	serverWait    = 500 * time.Millisecond
	progressEvery = 4 * time.Second
)

func markCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mark --relevant URL|ID --irrelevant URL|ID",
		Short: "Say which articles are on topic, and have the rest judged again",
		Long: "Mark stored articles as on topic or not. " +
			"The topic learns from all marks, the archive is judged again, and\n" +
			"the differences go down the stream. With --server that goes on after the command has returned.\n" +
			"`furrow review` picks the articles that teach most.",
		Example: "  furrow mark --irrelevant https://example.com/news/wheat-shares --relevant 42\n" +
			"  furrow mark --unmark 42",
		Args: command.NoArguments("--relevant or --irrelevant before each article"),
	}
	request, set := &furrowv1.MarkArticlesRequest{}, cmd.Flags()
	set.StringArrayVar(&request.Relevant, "relevant", nil,
		"`URL or id` of an article that is on topic; may be repeated")
	set.StringArrayVar(&request.Irrelevant, "irrelevant", nil, "`URL or id` of one that is not; may be repeated")
	set.StringArrayVar(&request.Unmark, "unmark", nil, "`URL or id` of one whose mark to take back; may be repeated")
	set.BoolVar(&request.UnmarkTeacher, "unmark-teacher", false, "take back every mark that a teacher has made")
	wait := set.Bool("wait", false, "wait for the archive to be judged again, also with --server or without a new mark")
	operator := env.Operator(cmd).ForMarks()
	return env.OnFlaggedCrawl(cmd, operator, func(ctx context.Context, c *client.Client, name string) error {
		if proto.Size(request) == 0 && !*wait {
			return errors.New("name an article with --relevant, --irrelevant or --unmark")
		}
		request.Crawl = name
		if env.Server != "" && !*wait {
			request.MaxWait = durationpb.New(serverWait)
		}
		return markWithProgress(ctx, env.Console, c, request)
	})
}

// markWithProgress says now and then how far the archive has been judged, while the call lasts.
func markWithProgress(
	ctx context.Context, out *console.Console, c furrowv1.CrawlerServiceClient, request *furrowv1.MarkArticlesRequest,
) error {
	watching, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for tick := time.Tick(progressEvery); ; {
			select {
			case <-watching.Done():
				return
			case <-tick:
			}
			reply, _ := c.GetCrawl(watching, &furrowv1.GetCrawlRequest{Name: request.GetCrawl()})
			if judging := reply.GetCrawl().GetProgress().GetJudging(); judging != nil {
				out.Say("%s", output.Judging(judging))
			}
		}
	})
	reply, err := c.MarkArticles(ctx, request)
	stop()
	watcher.Wait()
	return out.Show(reply, err)
}

func marksCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "marks",
		Short: "List or export a crawl's marks",
		Example: "  furrow marks --format csv > marks.csv\n" +
			"  furrow marks --relevant > good.jsonl   # for furrow topic train",
		Args: command.NoArguments("--crawl NAME"),
	}
	relevant := cmd.Flags().Bool("relevant", false, "only those that say on topic")
	irrelevant := cmd.Flags().Bool("irrelevant", false, "only those that say off topic")
	cmd.MarkFlagsMutuallyExclusive("relevant", "irrelevant")
	return env.OnFlaggedCrawl(cmd, env, func(ctx context.Context, c *client.Client, name string) error {
		wanted := func(mark *furrowv1.Mark) bool {
			return !*relevant && !*irrelevant || mark.GetRelevant() == *relevant
		}
		const none = "No marks. `furrow review` asks for some."
		return console.ShowSome(env.Console, marksOf(ctx, c, name, wanted), 0, none)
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
