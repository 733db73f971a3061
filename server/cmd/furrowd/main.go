// Command furrowd is Furrow's coordinator: it runs crawls and serves furrow.v1.CrawlerService.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/plugins/sdk/conformance"
	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/daemon"
)

// gcPercent trades CPU for memory, so that a crawl's processes fit in 250 MB. docs/measurements.md gives the price.
const gcPercent = 40

// maxTempDirBytes leaves room for a socket's name in the 103 bytes that every system allows its path.
const maxTempDirBytes = 56

func main() {
	if len(os.TempDir()) > maxTempDirBytes { // furrowd, its plugins and the browser all put sockets there
		_ = os.Setenv("TMPDIR", "/tmp")
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	pluginv1.UseFinerBuffers()
	signal.Ignore(syscall.SIGPIPE) // a closed log must not end the process before it has cleaned up
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := command().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "furrowd:", explain(err))
		os.Exit(1)
	}
}

func command() *cobra.Command {
	f := &flags{}
	cmd := &cobra.Command{
		Use:   "furrowd",
		Short: "Run crawls, and serve their articles over gRPC",
		Long: "Run crawls, and serve their articles over gRPC.\n\n" +
			"Each flag can also be set in the environment, as in FURROWD_RETAIN_AGE=90d, " +
			"or in the --config file, as in\n" +
			"`retain-age: 90d`. A flag goes before the environment, and that before the file.",
		Example: `  furrowd --db farm.db --http localhost:7480
  furrowd --config /etc/furrow/furrowd.yaml`,
		Version:       furrowv1.Release,
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return f.coordinate(cmd) },
	}
	f.addCoordinator(cmd.Flags())
	f.addShared(cmd.Flags())
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return f.report(err) })
	cmd.AddCommand(workerCommand(), backupCommand(), restoreCommand(), checkCommand())
	return cmd
}

func (f *flags) coordinate(cmd *cobra.Command) error {
	f.Reload = hangups()
	log, err := f.complete(cmd)
	switch {
	case err != nil:
	case f.private == "":
		err = daemon.Run(cmd.Context(), f.Config, log)
	default:
		command := daemon.Private{Use: daemon.Use(f.private), Lifeline: os.Stdin, Reply: os.Stdout}
		err = daemon.RunPrivate(cmd.Context(), f.Config, command, log)
	}
	return f.report(err)
}

// hangups keeps SIGHUP from ending the process. Ignoring it would do so for the plugins too.
func hangups() <-chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGHUP)
	return signals
}

// report hands a private coordinator's error to its command, which shows it as its own.
func (f *flags) report(err error) error {
	if err == nil || f.private == "" {
		return err
	}
	fmt.Println("error:", explain(err))
	return nil
}

func workerCommand() *cobra.Command {
	f := &flags{}
	cmd := &cobra.Command{
		Use:     "worker --nats URL",
		Short:   "Fetch, extract and classify pages for a coordinator on another machine",
		Example: "  furrowd worker --nats nats://localhost:4222",
		Args:    cobra.NoArgs,
	}
	f.addShared(cmd.Flags())
	concurrency := cmd.Flags().Int("concurrency", 64, "how many pages it works on at once; at least 8")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		hangups()
		log, err := f.complete(cmd)
		if err != nil || f.NATS.URL == "" {
			return cmp.Or(err, errors.New("a worker needs the coordinator's NATS, as --nats URL"))
		}
		return daemon.Work(cmd.Context(), f.Config, *concurrency, log)
	}
	return cmd
}

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check-plugin PATH",
		Short: "Run the conformance suite against a plugin",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			failures := 0
			for rule, err := range conformance.Check(cmd.Context(), args[0]) {
				if err == nil {
					fmt.Println("ok   ", rule)
				} else {
					failures++
					fmt.Printf("FAIL  %s: %v\n", rule, err)
				}
			}
			if failures > 0 {
				return fmt.Errorf("%s breaks %d of the rules", args[0], failures)
			}
			return nil
		},
	}
}
