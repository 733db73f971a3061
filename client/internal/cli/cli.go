// Package cli is the furrow command. Every subcommand is a gRPC client of a coordinator.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/articlecmd"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/cli/crawlcmd"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/cli/forwardcmd"
	"github.com/furrow/furrow/client/internal/cli/mcpcmd"
	"github.com/furrow/furrow/client/internal/cli/plugincmd"
	"github.com/furrow/furrow/client/internal/cli/readcmd"
	"github.com/furrow/furrow/client/internal/cli/topiccmd"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Main runs a command line and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	env := &command.Env{
		Console: &console.Console{Stdout: os.Stdout, Stderr: os.Stderr},
		Target:  &connect.Target{Log: os.Stderr, Interrupt: ctx.Done()},
	}
	root := rootCommand(env)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, command.ErrInterrupted) || ctx.Err() != nil:
		return 130
	}
	env.Say("furrow: %s", env.Explain(cmd, err))
	return 1
}

func rootCommand(env *command.Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "furrow",
		Short: "Find the articles on a topic, and little else",
		Long: "Furrow is a focused web crawler. Give it a topic and a few URLs: " +
			"it follows the most promising links,\n" +
			"and hands you each clean article. " +
			"Results go to standard output, as JSON Lines if that is no terminal.\n\n" +
			"FURROW_DB, FURROW_SERVER, FURROW_TOKEN, FURROW_TLS and FURROW_TLS_CA stand in for those flags.",
		Version: furrowv1.Release,
		Example: `  furrow demo
  furrow crawl --keywords "solar power, wind turbine" --seed example.com --max-pages 200
  furrow crawl --about "Bees, beekeeping and the trade in honey" --seed example.com --since 7d
  furrow digest -o briefing.html
  furrow articles --format csv > articles.csv`,
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return checkFlags(env, cmd) },
	}
	root.SetFlagErrorFunc(command.ExplainFlagError)
	set := root.PersistentFlags()
	set.StringVar(&env.DB, "db", "furrow.db", "SQLite `file` that holds the crawls")
	set.StringVar(&env.Server, "server", "",
		"`address` of a running furrowd (HOST:PORT or unix:PATH), in place of --db")
	set.StringVar(&env.Token, "token", "", "with --server: a bearer `token`, which is safer in FURROW_TOKEN")
	set.BoolVar(&env.TLS, "tls", false, "with --server: connect over TLS")
	set.StringVar(&env.TLSCA, "tls-ca", "",
		"with --server: connect over TLS, trusting the authority in this PEM `file`")
	set.StringVar((*string)(&env.Format), "format", "",
		"text, json, jsonl or csv (default: text on a terminal, otherwise jsonl)")
	flags.CompleteWith(root, "format", "text", "json", "jsonl", "csv")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Crawling", append(crawlcmd.Commands(env), readcmd.Command(env))...)
	group("Articles", articlecmd.Commands(env)...)
	group("Other systems", append(forwardcmd.Commands(env), mcpcmd.Command(env))...)
	group("Topics and plugins", append(topiccmd.Commands(env), plugincmd.Commands(env)...)...)
	group("The database", backupCommand(env), restoreCommand(env))
	root.AddCommand(versionCommand(env))
	return root
}

func versionCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show Furrow's version, and with --server the coordinator's",
		Example: "  furrow version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := fmt.Fprintln(env.Stdout, "furrow", furrowv1.Release); err != nil || env.Server == "" {
				return err
			}
			return env.Connect(connect.Stored, func(c *client.Client) error {
				server, err := c.GetServer(cmd.Context(), &furrowv1.GetServerRequest{})
				if err == nil {
					_, err = fmt.Fprintln(env.Stdout, "furrowd", output.Safe(server.GetVersion()))
				}
				return err
			})
		},
	}
}

func checkFlags(env *command.Env, cmd *cobra.Command) error {
	set := cmd.Flags()
	placeGiven := set.Changed("db") || set.Changed("server") || cmd.Name() == "demo"
	for _, name := range []string{"db", "server", "token", "tls", "tls-ca"} {
		variable := "FURROW_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		value := strings.TrimSpace(os.Getenv(variable))
		isOverridden := set.Changed(name) || placeGiven && (name == "db" || name == "server")
		if value != "" && !isOverridden {
			if err := set.Lookup(name).Value.Set(value); err != nil {
				return fmt.Errorf("%s: %w", variable, err)
			}
		}
	}
	formats := []output.Format{"", output.Text, output.JSON, output.JSONL, output.CSV, output.Parquet, output.YAML}
	switch format := env.Format; {
	case format == output.Parquet && cmd.Name() != "export":
		return errors.New("--format: only `furrow export` writes parquet")
	case format == output.YAML && cmd.Name() != "crawls":
		return errors.New("--format: only `furrow crawls` writes yaml")
	case !slices.Contains(formats, format):
		return fmt.Errorf("--format: %q is not one of text, json, jsonl and csv", env.Format)
	case env.Server != "" && cmd.Flags().Changed("db"):
		return errors.New("give either --db or --server")
	case env.DB == "":
		return errors.New("--db: give the path of a file")
	}
	return nil
}
