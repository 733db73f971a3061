// Command furrowd is Furrow's coordinator: it runs crawls and serves furrow.v1.CrawlerService.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl"
	"github.com/furrow/furrow/server/internal/daemon"
	"github.com/furrow/furrow/server/internal/fetch"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/version"
)

// proxiesEnv holds proxies separated by spaces. Unlike a flag, it does not show in the process list.
const proxiesEnv = "FURROW_PROXIES"

// heapFloor is in bytes. Little outlives a page, so without it the collector would run every few pages.
const heapFloor = 32 << 20

func main() {
	ballast := make([]byte, heapFloor) // never touched, so it takes no memory itself
	signal.Ignore(syscall.SIGPIPE)     // a closed log must not end the process before it has cleaned up
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := command().ExecuteContext(ctx)
	stop()
	runtime.KeepAlive(ballast)
	if err != nil {
		fmt.Fprintln(os.Stderr, "furrowd:", err)
		os.Exit(1)
	}
}

type flags struct {
	daemon.Config
	proxies       []string
	plugins       map[furrowv1.PluginKind]*string
	maxRequestMiB int
	private       string
}

func command() *cobra.Command {
	f := flags{plugins: map[furrowv1.PluginKind]*string{}}
	cmd := &cobra.Command{
		Use:   "furrowd",
		Short: "Run crawls, and serve their articles over gRPC",
		Example: `  furrowd --db farm.db
  furrowd --db farm.db --listen unix:/run/furrow.sock --plugin-dir /etc/furrow/plugins`,
		Version:       version.Number,
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context()) },
	}
	set := cmd.Flags()
	set.StringVar(&f.Listen, "listen", "127.0.0.1:7433", "`address` to serve on: HOST:PORT or unix:PATH")
	cmd.PersistentFlags().StringVar(&f.DB, "db", "furrow.db", "SQLite `file`, created if it is missing")
	set.StringArrayVar(&f.proxies, "proxy", nil, "HTTP or SOCKS5 proxy `URL`; repeat it to use several in rotation (or set "+proxiesEnv+")")
	set.BoolVar(&f.AllowPrivate, "allow-private", false, "let crawls reach loopback and private addresses")
	set.StringVar(&f.Plugins.Dir, "plugin-dir", "", "`folder` of the plugins that clients may name (default: those beside furrowd)")
	set.DurationVar(&f.Plugins.CallTimeout, "plugin-timeout", 30*time.Second, "how long a plugin may take over one page")
	for _, kind := range pluginhost.Kinds() {
		name := pluginhost.KindName(kind)
		f.plugins[kind] = set.String(name, "", "`path` of the "+name+" for crawls that name none")
	}
	set.StringVar(&f.Browser.Path, "browser", "", "`path` of Chromium or Chrome, for crawls that render (default: found on PATH)")
	set.IntVar(&f.Browser.Tabs, "browser-tabs", 4, "how many pages are rendered at once")
	addRetentionFlags(set, &f.Retention)
	set.IntVar(&f.maxRequestMiB, "max-request-mib", 32, "largest request that the API takes, in MiB")
	set.StringVar(&f.private, "private", "", "serve one furrow command: crawl or read")
	_ = set.MarkHidden("private")
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return f.report(err) })
	cmd.AddCommand(restoreCommand(&f.DB))
	return cmd
}

func (f *flags) run(ctx context.Context) error {
	err := f.complete()
	if f.private == "" {
		if err != nil {
			return err
		}
		return daemon.Run(ctx, f.Config, slog.New(slog.NewTextHandler(os.Stderr, nil)))
	}
	if err == nil {
		quiet := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
		err = daemon.RunPrivate(ctx, f.Config, daemon.Private{Crawling: f.private == "crawl", Lifeline: os.Stdin, Reply: os.Stdout}, quiet)
	}
	return f.report(err)
}

// report hands a private coordinator's error to its command, which shows it as its own.
func (f *flags) report(err error) error {
	if err == nil || f.private == "" {
		return err
	}
	fmt.Println("error:", err)
	return nil
}

// complete checks the flags and fills in the rest of the configuration.
func (f *flags) complete() error {
	if len(f.proxies) == 0 {
		f.proxies = strings.Fields(os.Getenv(proxiesEnv))
	}
	for i, raw := range f.proxies {
		proxy, err := fetch.ParseProxy(raw)
		if err != nil {
			return fmt.Errorf("--proxy: number %d is malformed: %w", i+1, err)
		}
		f.Proxies = append(f.Proxies, proxy)
	}
	f.Plugins.Defaults = map[furrowv1.PluginKind]string{}
	for kind, path := range f.plugins {
		f.Plugins.Defaults[kind] = *path
	}
	if f.MaxRequestBytes = f.maxRequestMiB << 20; f.maxRequestMiB < 1 || f.maxRequestMiB > crawl.MaxBodyBytes>>20 {
		return fmt.Errorf("--max-request-mib must be from 1 to %d", crawl.MaxBodyBytes>>20)
	}
	if f.Plugins.CallTimeout <= 0 {
		return errors.New("--plugin-timeout must be above zero")
	}
	return nil
}
