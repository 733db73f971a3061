package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (a *app) searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search WORDS... | --about QUESTION",
		Short: "Search the stored articles",
		Long: "Search the stored articles, the best match first. All words must occur, in any inflection.\n" +
			`A query may have "phrases", prefix*, =Exact, brackets, OR, AND, NOT or -word, NEAR/5,` + "\n" +
			"and the fields headline:, author:, tag:, section:, site: and language:.",
		Example: `  furrow search wheat exports --since 30d
  furrow search '"bird flu" poultry OR turkeys -vaccine'
  furrow search --about "Why are egg prices rising?"`,
	}
	filter := a.addFilterFlags(cmd)
	about := cmd.Flags().String("about", "", "rank by any of the words of a `question`, in place of WORDS")
	limit := cmd.Flags().Uint("limit", 20, "show at most `N`; 0 is all")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0 && *about == "":
			return errors.New("say what to look for, as in `furrow search wheat exports`")
		case len(args) > 0 && *about != "":
			return errors.New("--about: put the whole question in quotes, and any words that must occur in --match")
		}
		return a.withClient(needStored, func(c *client.Client) error {
			query, question := strings.ToValidUTF8(strings.Join(args, " "), " "), strings.ToValidUTF8(*about, " ")
			results := c.Search(cmd.Context(), query, filter)
			if question != "" {
				results = c.SearchAbout(cmd.Context(), question, filter)
			}
			request := &furrowv1.SearchArticlesRequest{Query: query, About: question, Filter: filter, PageSize: 1}
			counted, err := c.SearchArticles(cmd.Context(), request)
			if err == nil {
				err = writeSome(a, results, *limit, "No article matches.")
			}
			if total := int64(counted.GetTotalSize()); err == nil && total > 0 {
				a.say("%s", totalOf(total, *limit))
			}
			return err
		})
	}
	return cmd
}

func totalOf(matches int64, limit uint) string {
	total := "Found " + output.Count(matches, "article") + " in all"
	if limit == 0 || uint(matches) <= limit {
		return total + "."
	}
	return total + "; --limit 0 shows every one."
}

func (a *app) similarCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "similar ID|URL",
		Short:   "Show an article's nearest neighbours",
		Args:    oneArgument("an article's id or URL"),
		Example: "  furrow similar 42\n  furrow similar https://example.com/news/wheat-prices --limit 3",
	}
	request := &furrowv1.ListSimilarArticlesRequest{Filter: a.addFilterFlags(cmd)}
	cmd.Flags().Int32Var(&request.Limit, "limit", 10, "show at most `N`, up to 100")
	addChoice(cmd, "measure", &request.Measure, "`jaccard` (the default) or dice")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withClient(needStored, func(c *client.Client) (err error) {
			request.Id, err = articleID(cmd.Context(), c, args[0])
			if err != nil {
				return err
			}
			reply, err := c.ListSimilarArticles(cmd.Context(), request)
			if err != nil {
				return err
			}
			return writeAll(a, reply.GetNeighbours()...)
		})
	}
	return cmd
}

func articleID(ctx context.Context, c *client.Client, idOrURL string) (string, error) {
	if !strings.Contains(idOrURL, ".") {
		return idOrURL, nil
	}
	reply, err := c.ExplainUrl(ctx, &furrowv1.ExplainUrlRequest{Url: idOrURL})
	for _, explanation := range reply.GetExplanations() {
		outcome, err := explainFinal(ctx, c, explanation.GetCrawl(), idOrURL)
		if err != nil || outcome.GetArticleId() != "" {
			return outcome.GetArticleId(), err
		}
	}
	return "", cmp.Or(err, fmt.Errorf("no article is stored from %s; `furrow explain` says why", idOrURL))
}

// articleURL takes digits alone for an id, and anything else for a URL.
func articleURL(ctx context.Context, c *client.Client, idOrURL string) (string, error) {
	id := strings.TrimSpace(idOrURL)
	if strings.Trim(id, "0123456789") != "" {
		return idOrURL, nil
	}
	reply, err := c.GetArticle(ctx, &furrowv1.GetArticleRequest{Id: id})
	return reply.GetArticle().GetUrl(), err
}

func (a *app) clustersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clusters",
		Short: "Group articles into stories, or pages into templates",
		Long: "Group articles into stories by their text, or pages into templates by their tag paths, " +
			"the largest group first.\n" +
			"The tree is cut where its description length is least, unless you give --level; " +
			"--levels lists the choices.",
		Example: "  furrow clusters --since 7d\n  furrow clusters --kind templates --site example.com --level 0.5",
		Args:    noArguments("--kind templates"),
	}
	request, flags := &furrowv1.ListClustersRequest{Filter: a.addFilterFlags(cmd)}, cmd.Flags()
	addChoice(cmd, "kind", &request.Kind, "`stories` (the default) or templates")
	addChoice(cmd, "measure", &request.Measure, "`jaccard` (the default) or dice")
	level := flags.Float64("level", 0, "cut the tree at this similarity, from 0 to 1")
	flags.Int32Var(&request.MinSize, "min-size", 2, "leave out groups of fewer than `N`")
	flags.Int32Var(&request.MaxMembers, "max-members", 20, "list at most `N` members of each group")
	levels := flags.Bool("levels", false, "list the levels of the tree, in place of the groups")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if flags.Changed("level") {
			request.Level = level
		}
		return a.withClient(needStored, func(c *client.Client) error {
			tree, clusters, err := listClusters(cmd.Context(), c, request)
			if err != nil {
				return err
			}
			found := output.Count(int64(len(clusters)), "cluster")
			a.say("%s among %d, cut at %.3f", found, tree.GetItemCount(), tree.GetLevel())
			if tree.GetTruncated() {
				a.say("warning: only the newest were grouped; narrow them with --since or --site")
			}
			if *levels {
				return writeAll(a, tree.GetLevels()...)
			}
			return writeAll(a, clusters...)
		})
	}
	return cmd
}

func listClusters(
	ctx context.Context, c *client.Client, request *furrowv1.ListClustersRequest,
) (tree *furrowv1.ClusterTree, clusters []*furrowv1.Cluster, err error) {
	for message, err := range received(c.ListClusters(ctx, request)) {
		if err != nil {
			return nil, nil, err
		}
		tree = cmp.Or(tree, message.GetTree())
		if message.GetCluster() != nil {
			clusters = append(clusters, message.GetCluster())
		}
	}
	return tree, clusters, nil
}

// received yields the messages of a stream. An error ends it.
func received[T any](stream grpc.ServerStreamingClient[T], err error) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for err == nil {
			var message *T
			message, err = stream.Recv()
			if err == nil && !yield(message, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(nil, err)
		}
	}
}

func (a *app) reclassifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reclassify [NAME]",
		Short: "Judge a crawl's stored pages again, without fetching",
		Long: "Judge a crawl's stored pages again with its present topic and plugins, " +
			"rejected articles included, and send\n" +
			"the differences down the stream. Pages that were crawled with --keep-html are extracted again too.",
		Example: "  furrow reclassify wine --topic wine.yaml\n" +
			"  furrow plugins swap extractor my-extractor && furrow reclassify",
	}
	settings := &furrowv1.CrawlSettings{}
	addTopicFlags(cmd, settings)
	addMatchFlag(cmd, settings)
	cmd.Flags().Lookup("topic").Usage = "first give the crawl this topic: agrarian, any, or a topic file"
	dryRun := cmd.Flags().Bool("dry-run", false, "change nothing, not even the topic, and show what would change")
	a.operator.addPlugins(cmd, "extractor", "classifier", "scorer")
	return a.onCrawl(cmd, func(ctx context.Context, c *client.Client, name string) (*furrowv1.Crawl, error) {
		if *dryRun {
			return nil, a.tryReclassify(ctx, c, name, a.withPlugins(settings))
		}
		if proto.Size(a.withPlugins(settings)) > 0 {
			if _, err := c.UpdateCrawl(ctx, &furrowv1.UpdateCrawlRequest{Name: name, Settings: settings}); err != nil {
				return nil, err
			}
		}
		reply, err := c.ReclassifyCrawl(ctx, &furrowv1.ReclassifyCrawlRequest{Name: name})
		if err != nil {
			return nil, err
		}
		return nil, writeAll(a, reply)
	})
}

func (a *app) tryReclassify(ctx context.Context, c *client.Client, name string, trial *furrowv1.CrawlSettings) error {
	request := &furrowv1.ReclassifyCrawlRequest{Name: name, DryRun: true, TrialSettings: trial}
	reply, err := c.ReclassifyCrawl(ctx, request)
	if err != nil {
		return err
	}
	if err := writeAll(a, reply); err != nil {
		return err
	}
	a.say("That was a dry run: nothing has changed.")
	return nil
}
