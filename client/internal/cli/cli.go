// Package cli is the furrow command. Every subcommand is a gRPC client of a coordinator.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// errInterrupted ends a command that has already said what it had to.
var errInterrupted = errors.New("interrupted")

// app holds the flags that every command shares.
type app struct {
	db, server   string
	format       string
	token, tlsCA string
	tls          bool
	operator     operatorFlags
	stdout       io.Writer
	stderr       io.Writer
	// args are the command's own, for saying how to run it again.
	args []string
	// interrupt is closed by Ctrl-C.
	interrupt <-chan struct{}
}

// Main runs a command line and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	a := &app{stdout: os.Stdout, stderr: os.Stderr, args: args, interrupt: ctx.Done()}
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errInterrupted) || ctx.Err() != nil:
		return 130
	}
	a.say("furrow: %s", a.explain(cmd, err))
	return 1
}

func (a *app) rootCommand() *cobra.Command {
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
  furrow crawl --max-pages 200
  furrow crawl --keywords "solar power, wind turbine" --seed example.com
  furrow articles --category livestock --format csv > livestock.csv`,
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: a.checkFlags,
	}
	root.SetFlagErrorFunc(explainFlagError)
	flags := root.PersistentFlags()
	flags.StringVar(&a.db, "db", "furrow.db", "SQLite `file` that holds the crawls")
	flags.StringVar(&a.server, "server", "",
		"`address` of a running furrowd (HOST:PORT or unix:PATH), in place of --db")
	flags.StringVar(&a.token, "token", "", "with --server: a bearer `token`, which is safer in FURROW_TOKEN")
	flags.BoolVar(&a.tls, "tls", false, "with --server: connect over TLS")
	flags.StringVar(&a.tlsCA, "tls-ca", "",
		"with --server: connect over TLS, trusting the authority in this PEM `file`")
	flags.StringVar(&a.format, "format", "", "text, json, jsonl or csv (default: text on a terminal, otherwise jsonl)")
	completeWith(root, "format", "text", "json", "jsonl", "csv")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Crawling", a.crawlCommand(), a.resumeCommand(), a.updateCommand(), a.pauseCommand(), a.cancelCommand(),
		a.deleteCommand(), a.crawlsCommand(), a.statusCommand(), a.sourcesCommand(), a.explainCommand(),
		a.importCommand(), a.demoCommand())
	group("Articles", a.articlesCommand(), a.streamCommand(), a.searchCommand(), a.similarCommand(),
		a.clustersCommand(), a.reclassifyCommand(), a.digestCommand(), a.reportCommand(), a.exportCommand())
	group("Other systems", a.forwardCommand(), a.consumersCommand())
	group("Topics and plugins", a.topicCommand(), a.reviewCommand(), a.markCommand(), a.marksCommand(),
		a.evalCommand(), a.compareCommand(), a.extractCommand(), a.classifyCommand(), a.pluginsCommand(),
		a.modelCommand())
	group("The database", a.backupCommand(), a.restoreCommand())
	root.AddCommand(a.versionCommand())
	return root
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show Furrow's version, and with --server the coordinator's",
		Example: "  furrow version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := fmt.Fprintln(a.stdout, "furrow", furrowv1.Release); err != nil || a.server == "" {
				return err
			}
			return a.withClient(needStored, func(c *client.Client) error {
				server, err := c.GetServer(cmd.Context(), &furrowv1.GetServerRequest{})
				if err == nil {
					_, err = fmt.Fprintln(a.stdout, "furrowd", output.Safe(server.GetVersion()))
				}
				return err
			})
		},
	}
}

func completeWith(cmd *cobra.Command, flag string, choices ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

func (a *app) checkFlags(cmd *cobra.Command, _ []string) error {
	flags := cmd.Flags()
	placeGiven := flags.Changed("db") || flags.Changed("server") || cmd.Name() == "demo"
	for _, name := range []string{"db", "server", "token", "tls", "tls-ca"} {
		variable := "FURROW_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		value := strings.TrimSpace(os.Getenv(variable))
		isOverridden := flags.Changed(name) || placeGiven && (name == "db" || name == "server")
		if value != "" && !isOverridden {
			if err := flags.Lookup(name).Value.Set(value); err != nil {
				return fmt.Errorf("%s: %w", variable, err)
			}
		}
	}
	formats := []output.Format{"", output.Text, output.JSON, output.JSONL, output.CSV, output.Parquet}
	switch format := output.Format(a.format); {
	case format == output.Parquet && cmd.Name() != "export":
		return errors.New("--format: only `furrow export` writes parquet")
	case !slices.Contains(formats, format):
		return fmt.Errorf("--format: %q is not one of text, json, jsonl and csv", a.format)
	case a.server != "" && cmd.Flags().Changed("db"):
		return errors.New("give either --db or --server")
	case a.db == "":
		return errors.New("--db: give the path of a file")
	}
	return nil
}

// say writes one line to standard error.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, output.Safe(fmt.Sprintf(format, args...)))
}

func (a *app) notify(notices []string) {
	for _, notice := range notices {
		a.say("note: %s", notice)
	}
}

func (a *app) writer(example proto.Message) *output.Writer {
	return output.NewWriter(a.stdout, a.outputFormat(), example)
}

func (a *app) outputFormat() output.Format {
	switch {
	case a.format != "":
		return output.Format(a.format)
	case isTerminal(os.Stdout):
		return output.Text
	default:
		return output.JSONL
	}
}

// writeAll writes a whole list of results.
func writeAll[T proto.Message](a *app, results ...T) error {
	var example T
	w := a.writer(example)
	for _, result := range results {
		if err := w.Write(result); err != nil {
			return err
		}
	}
	return w.Close()
}

// writeSome writes up to limit results, or all for zero. If there are none, a person is told so.
func writeSome[T proto.Message](a *app, results iter.Seq2[T, error], limit uint, none string) error {
	var example T
	w, shown := a.writer(example), uint(0)
	for result, err := range results {
		if err == nil {
			err = w.Write(result)
		}
		if err != nil {
			return err
		}
		shown++
		if shown == limit {
			break
		}
	}
	if shown == 0 && a.outputFormat() == output.Text {
		a.say("%s", none)
	}
	return w.Close()
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}
