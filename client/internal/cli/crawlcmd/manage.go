package crawlcmd

import (
	"context"
	"errors"
	"iter"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func crawlsCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "crawls",
		Short:   "List the crawls, or with --format yaml write the file that furrow apply takes",
		Example: "  furrow crawls --db farm.db\n  furrow crawls --format yaml > crawls.yaml",
		Args:    command.NoArguments("`furrow status NAME`"),
		RunE: command.Run(env, connect.Stored, func(ctx context.Context, c *client.Client, _ []string) error {
			crawls := c.Crawls(ctx)
			switch env.OutputFormat() {
			case output.YAML:
				return writeCrawlFile(ctx, env.Stdout, c)
			case output.JSON, output.JSONL:
				crawls = withSettings(ctx, c, false)
			}
			return console.ShowSome(env.Console, crawls, 0, "No crawls. `furrow crawl` starts one.")
		}),
	}
}

// withSettings yields each crawl in full. It passes over one that is deleted meanwhile.
func withSettings(ctx context.Context, c *client.Client, asGiven bool) iter.Seq2[*furrowv1.Crawl, error] {
	return func(yield func(*furrowv1.Crawl, error) bool) {
		for crawl, err := range c.Crawls(ctx) {
			var reply *furrowv1.GetCrawlResponse
			if err == nil {
				reply, err = c.GetCrawl(ctx, &furrowv1.GetCrawlRequest{Name: crawl.GetName(), AsGiven: asGiven})
			}
			if status.Code(err) != codes.NotFound && !yield(reply.GetCrawl(), err) {
				return
			}
		}
	}
}

func statusCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "status [NAME]", Short: "Show a crawl's state, and what became of its URLs",
		Example: "  furrow status\n  furrow status agrarian --follow",
	}
	follow := cmd.Flags().BoolP("follow", "f", false, "show its progress until it stops")
	return env.OnCrawl(cmd, env, func(ctx context.Context, c *client.Client, name string) error {
		reply, err := c.GetCrawl(ctx, &furrowv1.GetCrawlRequest{Name: name})
		if err == nil && *follow {
			display := env.NewProgress(reply.GetCrawl())
			err = calls.Watch(ctx, c, name, display.Update)
			display.Close()
			if err == nil {
				reply, err = c.GetCrawl(ctx, &furrowv1.GetCrawlRequest{Name: name})
			}
		}
		return env.Show(reply.GetCrawl(), err)
	})
}

func updateCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "update [NAME]", Short: "Change a crawl's seeds, topic or settings, also while it runs",
		Example: "  furrow update agrarian --delay 5s --seed example.com\n" +
			"  furrow update --site-exclude 'example.com=/forum/' --reset max-depth\n" +
			"  furrow update --remove block=example.com",
	}
	settings := flags.AddSettings(cmd)
	removed := cmd.Flags().StringArray("remove-seed", nil,
		"remove the seed with this `URL`, or all on this host; may be repeated")
	var rules []*furrowv1.RuleRef
	const removeUsage = "remove one rule, as `flag=value`: block=DOMAIN, exclude=REGEXP, site-header=DOMAIN=NAME, " +
		"site-cookies=DOMAIN and so on; site=DOMAIN for all of a site's; may be repeated"
	cmd.Flags().Func("remove", removeUsage, func(text string) error {
		rule, err := parseRule(text)
		rules = append(rules, rule)
		return err
	})
	resets := cmd.Flags().StringSlice("reset", nil,
		"put these `settings` back to their defaults, such as since, block, or sites for all --site-* flags")
	return env.OnCrawl(cmd, env, func(ctx context.Context, c *client.Client, name string) error {
		if err := settings.ReadLists(ctx, c, env.Say); err != nil {
			return err
		}
		mask := &fieldmaskpb.FieldMask{}
		for _, flag := range *resets {
			mask.Paths = append(mask.Paths, flags.Field(flag))
		}
		reply, err := c.UpdateCrawl(ctx, &furrowv1.UpdateCrawlRequest{
			Name:        name,
			Settings:    settings.CrawlSettings,
			ResetMask:   mask,
			RemoveSeeds: *removed,
			RemoveRules: rules,
		})
		return env.Show(reply.GetCrawl(), err)
	})
}

// parseRule reads FLAG=VALUE, where the value is as that flag takes it.
func parseRule(text string) (*furrowv1.RuleRef, error) {
	flag, value, found := strings.Cut(strings.TrimPrefix(text, "--"), "=")
	if !found {
		return nil, errors.New("expected FLAG=VALUE, such as block=example.com; --reset FLAG removes all")
	}
	rule := &furrowv1.RuleRef{Field: flags.Field(flag), Value: value}
	if strings.HasPrefix(rule.GetField(), "sites") {
		rule.Domain, rule.Value, _ = strings.Cut(value, "=")
	}
	if flag == "site-header" {
		rule.Value, _, _ = strings.Cut(rule.GetValue(), ":")
	}
	return rule, nil
}

func pauseCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "pause [NAME]",
		Short:   "Stop a crawl so that it can be resumed",
		Example: "  furrow pause agrarian",
	}
	return env.OnCrawl(cmd, env, func(ctx context.Context, c *client.Client, name string) error {
		reply, err := c.PauseCrawl(ctx, &furrowv1.PauseCrawlRequest{Name: name})
		return env.Show(reply.GetCrawl(), err)
	})
}

func cancelCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "cancel NAME",
		Short:   "Stop a crawl for good, and keep its articles",
		Example: "  furrow cancel agrarian",
		Args:    command.OneArgument("the crawl's name"),
	}
	return env.OnCrawl(cmd, env, func(ctx context.Context, c *client.Client, name string) error {
		reply, err := c.CancelCrawl(ctx, &furrowv1.CancelCrawlRequest{Name: name})
		return env.Show(reply.GetCrawl(), err)
	})
}

func deleteCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "delete NAME",
		Short:   "Remove a crawl with its articles",
		Example: "  furrow delete agrarian",
		Args:    command.OneArgument("the crawl's name"),
	}
	return env.OnCrawl(cmd, env, func(ctx context.Context, c *client.Client, name string) error {
		_, err := c.DeleteCrawl(ctx, &furrowv1.DeleteCrawlRequest{Name: name})
		if err == nil {
			env.Say("deleted %s", name)
		}
		return err
	})
}

func explainCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "explain URL|ID", Short: "Say what became of a URL, and by which links it was found",
		Example: "  furrow explain https://example.com/news/wheat-prices\n  furrow explain 42",
		Args:    command.OneArgument("a URL, or an article's id"),
	}
	name := env.AddCrawlFlag(cmd, new(string), "only this crawl")
	cmd.RunE = command.Run(env, connect.Stored, func(ctx context.Context, c *client.Client, args []string) error {
		url, err := calls.ArticleURL(ctx, c, args[0])
		if err != nil {
			return err
		}
		reply, err := c.ExplainUrl(ctx, &furrowv1.ExplainUrlRequest{Url: url, Crawl: *name})
		return console.ShowAll(env.Console, reply.GetExplanations(), err)
	})
	return cmd
}
