package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (a *app) addFilterFlags(cmd *cobra.Command) *furrowv1.ArticleFilter {
	filter, flags := &furrowv1.ArticleFilter{}, cmd.Flags()
	a.addCrawlFlag(cmd, &filter.Crawl, "only those of this crawl")
	flags.StringVar(&filter.Category, "category", "", "only those of this category")
	flags.StringVar(&filter.Site, "site", "", "only those of this site")
	flags.StringVar(&filter.Language, "language", "", "only those in this language, by its `code`, such as de")
	flags.Func("label", "only those whose source has this label, as `name=value`; may be repeated", intoLabels(filter))
	flags.Func("since", "only those published from this `date` or age on, such as 2026-03-01 or 7d",
		intoTime(&filter.Since))
	flags.Func("until", "only those published before this `date` or age", intoTime(&filter.Until))
	flags.Float64Var(&filter.MinRelevance, "min-relevance", 0, "only those of at least this relevance, from 0 to 1")
	flags.StringVar(&filter.Match, "match", "", "only those that match this `query`, in the syntax of furrow search")
	flags.BoolVar(&filter.IncludeDuplicates, "duplicates", false, "also the copies of other articles")
	return filter
}

func intoLabels(filter *furrowv1.ArticleFilter) func(string) error {
	filter.Labels = map[string]string{}
	return func(text string) error {
		name, value, found := strings.Cut(strings.ToValidUTF8(text, "\uFFFD"), "=")
		name = strings.ToLower(strings.TrimSpace(name))
		if _, repeated := filter.GetLabels()[name]; !found || repeated {
			return errors.New("expected NAME=VALUE, such as country=Kenya, and each name only once")
		}
		filter.Labels[name] = value
		return nil
	}
}

func (a *app) articlesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "articles [ID|URL]",
		Short: "Show the stored articles, or one in full",
		Example: `  furrow articles --since 7d --category livestock
  furrow articles --format csv > articles.csv
  furrow articles 42`,
		Args: cobra.MaximumNArgs(1),
	}
	filter := a.addFilterFlags(cmd)
	limit := cmd.Flags().Uint("limit", 0, "show at most `N`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withClient(needStored, func(c *client.Client) error {
			if len(args) > 0 {
				return a.showArticle(cmd.Context(), c, args[0])
			}
			none := "No articles. `furrow status` says what became of a crawl's pages."
			if !proto.Equal(filter, &furrowv1.ArticleFilter{Crawl: filter.GetCrawl()}) {
				none = "No article passes the filters."
			}
			return writeSome(a, c.Articles(cmd.Context(), filter), *limit, none)
		})
	}
	return cmd
}

func (a *app) showArticle(ctx context.Context, c *client.Client, idOrURL string) error {
	id, err := articleID(ctx, c, idOrURL)
	if err != nil {
		return err
	}
	reply, err := c.GetArticle(ctx, &furrowv1.GetArticleRequest{Id: id})
	switch {
	case err != nil:
		return err
	case a.outputFormat() == output.Text:
		return writeAll(a, reply)
	default:
		return writeAll(a, reply.GetArticle())
	}
}

func (a *app) streamCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stream",
		Short: "Replay articles from a position, and follow new ones",
		Long: "Replay articles from a position, and follow new ones. " +
			"Each line of JSON is {\"cursor\", \"article\", \"kind\", \"revision\"}.\n" +
			"With --consumer the coordinator keeps the position, so that each run shows only what is new.",
		Example: `  furrow stream --consumer newsletter
  furrow stream --server localhost:7433 --follow --category livestock`,
		Args: noArguments("--after CURSOR"),
	}
	request := &furrowv1.StreamArticlesRequest{Filter: a.addFilterFlags(cmd)}
	cmd.Flags().BoolVarP(&request.Follow, "follow", "f", false, "wait for new articles, until Ctrl-C")
	cmd.Flags().BoolVar(&request.IncludeChanges, "changes", false, "also send updates and retractions")
	cmd.Flags().BoolVar(&request.IncludeProgress, "progress", false,
		"also send cursors without an article, to keep --after up to date")
	cmd.Flags().StringVar(&request.After, "after", "", "start after this `cursor`")
	cmd.Flags().StringVar(&request.Consumer, "consumer", "", "keep the position under this `name`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withClient(needStream, func(c *client.Client) error { return a.stream(cmd.Context(), c, request) })
	}
	return cmd
}

func (a *app) stream(ctx context.Context, c *client.Client, request *furrowv1.StreamArticlesRequest) (err error) {
	if a.server != "" { // the stream would wait for ever at a mistyped address
		if _, err := c.ListCrawls(ctx, &furrowv1.ListCrawlsRequest{PageSize: 1}); err != nil {
			return err
		}
	}
	w := a.writer((*furrowv1.StreamArticlesResponse)(nil))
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
