// Package command holds what the subcommands share: their surroundings, their ways to name a crawl, and the wording
// of their errors.
package command

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
)

// Env is what the global flags choose: where a command's output goes, and where its coordinator is.
type Env struct {
	*console.Console
	*connect.Target
}

// Connector is a connect.Target, or a connect.Operator for a command that has settings for its coordinator.
type Connector interface {
	Connect(connect.Need, func(*client.Client) error) error
}

// CrawlWork is what a command does with one crawl.
type CrawlWork func(ctx context.Context, c *client.Client, crawl string) error

// Run makes the RunE of a command that does all its work with a coordinator.
func Run(
	via Connector, need connect.Need, work func(ctx context.Context, c *client.Client, args []string) error,
) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return via.Connect(need, func(c *client.Client) error { return work(cmd.Context(), c, args) })
	}
}

// OnCrawl completes a command that works on one crawl: the one that its --crawl names if it has that flag,
// and otherwise its argument. The name may be left out if there is only one crawl.
func (e *Env) OnCrawl(cmd *cobra.Command, via Connector, work CrawlWork) *cobra.Command {
	flag := cmd.Flags().Lookup("crawl")
	if flag == nil {
		cmd.ValidArgsFunction = e.CompleteCrawl
	}
	if flag == nil && cmd.Args == nil {
		cmd.Args = cobra.MaximumNArgs(1)
	}
	cmd.RunE = Run(via, connect.Stored, func(ctx context.Context, c *client.Client, args []string) error {
		if flag != nil {
			args = []string{flag.Value.String()}
		}
		name, err := calls.CrawlName(ctx, c, args...)
		if err != nil {
			return err
		}
		return work(ctx, c, name)
	})
	return cmd
}

// OnFlaggedCrawl is OnCrawl with a --crawl flag.
func (e *Env) OnFlaggedCrawl(cmd *cobra.Command, via Connector, work CrawlWork) *cobra.Command {
	e.AddCrawlFlag(cmd, new(string), "the crawl (default: the only one)")
	return e.OnCrawl(cmd, via, work)
}

// AddCrawlFlag adds --crawl.
func (e *Env) AddCrawlFlag(cmd *cobra.Command, name *string, usage string) *string {
	cmd.Flags().StringVar(name, "crawl", "", usage)
	_ = cmd.RegisterFlagCompletionFunc("crawl", e.CompleteCrawl)
	return name
}

// CompleteCrawl offers the names of the crawls to the shell.
func (e *Env) CompleteCrawl(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	_ = e.Connect(connect.Stored, func(c *client.Client) (err error) {
		names, err = calls.CrawlNames(cmd.Context(), c)
		return err
	})
	return names, cobra.ShellCompDirectiveNoFileComp
}
