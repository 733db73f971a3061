// Package articlecmd holds the commands that read the stored articles.
package articlecmd

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Commands are in the order of the help.
func Commands(env *command.Env) []*cobra.Command {
	return []*cobra.Command{
		articlesCommand(env), streamCommand(env), searchCommand(env), similarCommand(env), clustersCommand(env),
		reclassifyCommand(env), digestCommand(env), trendsCommand(env), reportCommand(env), exportCommand(env),
	}
}

func articlesCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "articles [ID|URL]",
		Short: "Show the stored articles, or one in full",
		Example: `  furrow articles --since 7d --category livestock
  furrow articles --format csv > articles.csv
  furrow articles 42`,
		Args: cobra.MaximumNArgs(1),
	}
	filter := env.AddFilterFlags(cmd)
	limit := cmd.Flags().Uint("limit", 0, "show at most `N`")
	cmd.RunE = command.Run(env, connect.Stored, func(ctx context.Context, c *client.Client, args []string) error {
		if len(args) > 0 {
			return showArticle(ctx, env.Console, c, args[0])
		}
		none := "No articles. `furrow status` says what became of a crawl's pages."
		if !proto.Equal(filter, &furrowv1.ArticleFilter{Crawl: filter.GetCrawl()}) {
			none = "No article passes the filters."
		}
		return console.ShowSome(env.Console, c.Articles(ctx, filter), *limit, none)
	})
	return cmd
}

func showArticle(ctx context.Context, out *console.Console, c *client.Client, idOrURL string) error {
	id, err := calls.ArticleID(ctx, c, idOrURL)
	if err != nil {
		return err
	}
	reply, err := c.GetArticle(ctx, &furrowv1.GetArticleRequest{Id: id})
	if out.OutputFormat() == output.Text {
		return out.Show(reply, err)
	}
	return out.Show(reply.GetArticle(), err)
}

func streamCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stream",
		Short: "Replay articles from a position, and follow new ones",
		Long: "Replay articles from a position, and follow new ones. " +
			"Each line of JSON is {\"cursor\", \"article\", \"kind\", \"revision\"}.\n" +
			"With --consumer the coordinator keeps the position, so that each run shows only what is new.",
		Example: `  furrow stream --consumer newsletter
  furrow stream --server localhost:7433 --follow --category livestock`,
		Args: command.NoArguments("--after CURSOR"),
	}
	request := &furrowv1.StreamArticlesRequest{Filter: env.AddFilterFlags(cmd)}
	cmd.Flags().BoolVarP(&request.Follow, "follow", "f", false, "wait for new articles, until Ctrl-C")
	cmd.Flags().BoolVar(&request.IncludeChanges, "changes", false, "also send updates and retractions")
	cmd.Flags().BoolVar(&request.IncludeProgress, "progress", false,
		"also send cursors without an article, to keep --after up to date")
	cmd.Flags().StringVar(&request.After, "after", "", "start after this `cursor`")
	cmd.Flags().StringVar(&request.Consumer, "consumer", "", "keep the position under this `name`")
	cmd.RunE = command.Run(env, connect.Stream, func(ctx context.Context, c *client.Client, _ []string) error {
		return stream(ctx, env, c, request)
	})
	return cmd
}

func stream(
	ctx context.Context, env *command.Env, c *client.Client, request *furrowv1.StreamArticlesRequest,
) (err error) {
	if env.Server != "" { // the stream would wait for ever at a mistyped address
		if _, err := c.ListCrawls(ctx, &furrowv1.ListCrawlsRequest{PageSize: 1}); err != nil {
			return err
		}
	}
	w := env.Writer((*furrowv1.StreamArticlesResponse)(nil))
	defer func() { err = cmp.Or(err, w.Close()) }()
	for message, err := range c.Stream(ctx, request) {
		switch {
		case errors.Is(err, context.Canceled) && request.GetFollow():
			return nil
		case err == nil:
			err = w.Write(message)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
