package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// onCrawl completes a command that does one thing to a crawl and then shows it.
func (a *app) onCrawl(
	cmd *cobra.Command, do func(ctx context.Context, c *client.Client, name string) (*furrowv1.Crawl, error),
) *cobra.Command {
	cmd.ValidArgsFunction = a.completeCrawl
	if cmd.Args == nil {
		cmd.Args = cobra.MaximumNArgs(1)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withClient(needStored, func(c *client.Client) error {
			name, err := crawlName(cmd.Context(), c, args...)
			if err != nil {
				return err
			}
			crawl, err := do(cmd.Context(), c, name)
			if err != nil || crawl == nil {
				return err
			}
			return writeAll(a, crawl)
		})
	}
	return cmd
}

func (a *app) crawlsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "crawls",
		Short:   "List the crawls",
		Example: "  furrow crawls --db farm.db",
		Args:    noArguments("`furrow status NAME`"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withClient(needStored, func(c *client.Client) error {
				crawls, err := allCrawls(cmd.Context(), c)
				if err != nil {
					return err
				}
				if len(crawls) == 0 && a.outputFormat() == output.Text {
					a.say("No crawls. `furrow crawl` starts one.")
				}
				return writeAll(a, crawls...)
			})
		},
	}
}

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "status [NAME]", Short: "Show a crawl's state, and what became of its URLs",
		Example: "  furrow status\n  furrow status agrarian --follow",
	}
	follow := cmd.Flags().BoolP("follow", "f", false, "show its progress until it stops")
	return a.onCrawl(cmd, func(ctx context.Context, c *client.Client, name string) (*furrowv1.Crawl, error) {
		reply, err := c.GetCrawl(ctx, &furrowv1.GetCrawlRequest{Name: name})
		if err == nil && *follow {
			display := a.newDisplay(reply.GetCrawl())
			err = watch(ctx, c, name, display.update)
			display.close()
			if err == nil {
				reply, err = c.GetCrawl(ctx, &furrowv1.GetCrawlRequest{Name: name})
			}
		}
		return reply.GetCrawl(), err
	})
}

func (a *app) updateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "update [NAME]", Short: "Change a crawl's seeds, topic or settings, also while it runs",
		Example: "  furrow update agrarian --delay 5s --seed example.com\n" +
			"  furrow update --site-exclude 'example.com=/forum/' --reset max-depth\n" +
			"  furrow update --remove block=example.com",
	}
	settings := addSettingsFlags(cmd)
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
	return a.onCrawl(cmd, func(ctx context.Context, c *client.Client, name string) (*furrowv1.Crawl, error) {
		if err := settings.readLists(ctx, c, a.say); err != nil {
			return nil, err
		}
		mask := &fieldmaskpb.FieldMask{}
		for _, flag := range *resets {
			mask.Paths = append(mask.Paths, settingOf(flag))
		}
		reply, err := c.UpdateCrawl(ctx, &furrowv1.UpdateCrawlRequest{
			Name:        name,
			Settings:    settings.CrawlSettings,
			ResetMask:   mask,
			RemoveSeeds: *removed,
			RemoveRules: rules,
		})
		return reply.GetCrawl(), err
	})
}

// parseRule reads FLAG=VALUE, where the value is as that flag takes it.
func parseRule(text string) (*furrowv1.RuleRef, error) {
	flag, value, found := strings.Cut(strings.TrimPrefix(text, "--"), "=")
	if !found {
		return nil, errors.New("expected FLAG=VALUE, such as block=example.com; --reset FLAG removes all")
	}
	rule := &furrowv1.RuleRef{Field: settingOf(flag), Value: value}
	if strings.HasPrefix(rule.GetField(), "sites") {
		rule.Domain, rule.Value, _ = strings.Cut(value, "=")
	}
	if flag == "site-header" {
		rule.Value, _, _ = strings.Cut(rule.GetValue(), ":")
	}
	return rule, nil
}

// settingOf names the field of CrawlSettings that a flag sets.
func settingOf(flag string) string {
	switch flag {
	case "block", "blocklist":
		return "blocked_domains"
	case "site":
		return "sites"
	case "site-header":
		return "sites.headers"
	}
	return strings.NewReplacer("site-", "sites.", "-", "_").Replace(flag)
}

func (a *app) pauseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "pause [NAME]",
		Short:   "Stop a crawl so that it can be resumed",
		Example: "  furrow pause agrarian",
	}
	return a.onCrawl(cmd, func(ctx context.Context, c *client.Client, name string) (*furrowv1.Crawl, error) {
		reply, err := c.PauseCrawl(ctx, &furrowv1.PauseCrawlRequest{Name: name})
		return reply.GetCrawl(), err
	})
}

func (a *app) cancelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "cancel NAME",
		Short:   "Stop a crawl for good, and keep its articles",
		Example: "  furrow cancel agrarian",
		Args:    oneArgument("the crawl's name"),
	}
	return a.onCrawl(cmd, func(ctx context.Context, c *client.Client, name string) (*furrowv1.Crawl, error) {
		reply, err := c.CancelCrawl(ctx, &furrowv1.CancelCrawlRequest{Name: name})
		return reply.GetCrawl(), err
	})
}

func (a *app) deleteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "delete NAME",
		Short:   "Remove a crawl with its articles",
		Example: "  furrow delete agrarian",
		Args:    oneArgument("the crawl's name"),
	}
	return a.onCrawl(cmd, func(ctx context.Context, c *client.Client, name string) (*furrowv1.Crawl, error) {
		_, err := c.DeleteCrawl(ctx, &furrowv1.DeleteCrawlRequest{Name: name})
		if err == nil {
			a.say("deleted %s", name)
		}
		return nil, err
	})
}

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "explain URL|ID", Short: "Say what became of a URL, and by which links it was found",
		Example: "  furrow explain https://example.com/news/wheat-prices\n  furrow explain 42",
		Args:    oneArgument("a URL, or an article's id"),
	}
	name := a.addCrawlFlag(cmd, new(string), "only this crawl")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withClient(needStored, func(c *client.Client) error {
			url, err := articleURL(cmd.Context(), c, args[0])
			if err != nil {
				return err
			}
			reply, err := c.ExplainUrl(cmd.Context(), &furrowv1.ExplainUrlRequest{Url: url, Crawl: *name})
			if err != nil {
				return err
			}
			return writeAll(a, reply.GetExplanations()...)
		})
	}
	return cmd
}

func (a *app) addCrawlFlag(cmd *cobra.Command, name *string, usage string) *string {
	cmd.Flags().StringVar(name, "crawl", "", usage)
	_ = cmd.RegisterFlagCompletionFunc("crawl", a.completeCrawl)
	return name
}
