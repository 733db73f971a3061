package articlecmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func searchCommand(env *command.Env) *cobra.Command {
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
	filter := env.AddFilterFlags(cmd)
	about := cmd.Flags().String("about", "", "rank by any of the words of a `question`, in place of WORDS")
	limit := cmd.Flags().Uint("limit", 20, "show at most `N`; 0 is all")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0 && *about == "":
			return errors.New("say what to look for, as in `furrow search wheat exports`")
		case len(args) > 0 && *about != "":
			return errors.New("--about: put the whole question in quotes, and any words that must occur in --match")
		}
		return env.Connect(connect.Stored, func(c *client.Client) error {
			query, question := strings.ToValidUTF8(strings.Join(args, " "), " "), strings.ToValidUTF8(*about, " ")
			results := c.Search(cmd.Context(), query, filter)
			if question != "" {
				results = c.SearchAbout(cmd.Context(), question, filter)
			}
			request := &furrowv1.SearchArticlesRequest{Query: query, About: question, Filter: filter, PageSize: 1}
			counted, err := c.SearchArticles(cmd.Context(), request)
			if err == nil {
				err = console.ShowSome(env.Console, results, *limit, "No article matches.")
			}
			if total := int64(counted.GetTotalSize()); err == nil && total > 0 {
				env.Say("%s", totalOf(total, *limit))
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

func similarCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "similar ID|URL",
		Short:   "Show an article's nearest neighbours",
		Args:    command.OneArgument("an article's id or URL"),
		Example: "  furrow similar 42\n  furrow similar https://example.com/news/wheat-prices --limit 3",
	}
	request := &furrowv1.ListSimilarArticlesRequest{Filter: env.AddFilterFlags(cmd)}
	cmd.Flags().Int32Var(&request.Limit, "limit", 10, "show at most `N`, up to 100")
	flags.AddChoice(cmd, "measure", &request.Measure, "`jaccard` (the default) or dice")
	cmd.RunE = command.Run(env, connect.Stored, func(ctx context.Context, c *client.Client, args []string) (err error) {
		request.Id, err = calls.ArticleID(ctx, c, args[0])
		if err != nil {
			return err
		}
		reply, err := c.ListSimilarArticles(ctx, request)
		if err == nil && len(reply.GetNeighbours()) == 0 && env.OutputFormat() == output.Text {
			env.Say("No article is like it.")
		}
		return console.ShowAll(env.Console, reply.GetNeighbours(), err)
	})
	return cmd
}

func clustersCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clusters",
		Short: "Group articles into stories, or pages into templates",
		Long: "List the stories that articles belong to, or group pages into templates by their tag paths.\n" +
			"The largest come first. " +
			"The tree of templates is cut where its description length is least, or at --level.",
		Example: "  furrow clusters --since 7d\n  furrow clusters --kind templates --site example.com --level 0.5",
		Args:    command.NoArguments("--kind templates"),
	}
	request, set := &furrowv1.ListClustersRequest{Filter: env.AddFilterFlags(cmd)}, cmd.Flags()
	flags.AddChoice(cmd, "kind", &request.Kind, "`stories` (the default) or templates")
	flags.AddChoice(cmd, "measure", &request.Measure, "`jaccard` (the default) or dice")
	level := set.Float64("level", 0, "cut the tree of templates at this similarity, from 0 to 1")
	set.Int32Var(&request.MinSize, "min-size", 2, "leave out groups of fewer than `N`")
	set.Int32Var(&request.MaxMembers, "max-members", 20, "list at most `N` members of each group")
	levels := set.Bool("levels", false, "list the levels of the tree of templates, in place of the groups")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if set.Changed("level") {
			request.Level = level
		}
		if *levels && request.GetKind() != furrowv1.ClusterKind_CLUSTER_KIND_TEMPLATES {
			return errors.New("--levels applies to --kind templates, since stories are not cut from a tree")
		}
		return env.Connect(connect.Stored, func(c *client.Client) error {
			tree, clusters, err := listClusters(cmd.Context(), c, request)
			if err != nil {
				return err
			}
			env.Say("%s", summaryOf(request, tree, len(clusters)))
			if tree.GetTruncated() {
				env.Say("warning: only the newest were grouped; narrow them with --since or --site")
			}
			if *levels {
				return console.ShowAll(env.Console, tree.GetLevels(), nil)
			}
			return console.ShowAll(env.Console, clusters, nil)
		})
	}
	return cmd
}

func summaryOf(request *furrowv1.ListClustersRequest, tree *furrowv1.ClusterTree, clusters int) string {
	item := "article"
	if request.GetKind() == furrowv1.ClusterKind_CLUSTER_KIND_TEMPLATES {
		item = "page"
	}
	summary := fmt.Sprintf("%s of %d or more among %s",
		output.Count(int64(clusters), "cluster"), request.GetMinSize(), output.Count(int64(tree.GetItemCount()), item))
	if len(tree.GetLevels()) > 0 {
		summary += fmt.Sprintf(", cut at %.3f", tree.GetLevel())
	}
	return summary
}

func listClusters(
	ctx context.Context, c *client.Client, request *furrowv1.ListClustersRequest,
) (tree *furrowv1.ClusterTree, clusters []*furrowv1.Cluster, err error) {
	for message, err := range calls.Received(c.ListClusters(ctx, request)) {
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
